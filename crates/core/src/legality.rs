//! Reading one move, and saying why it is illegal.

use crate::{Bitboard, Color, Move, Outcome, Position, Square, lines};

/// Why a move cannot be read or played.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MoveError {
    /// The text is not a move.
    #[error("{0:?} is not a move such as b1-b3, c1xa3 or pass")]
    Syntax(String),
    /// A square lies outside a small board.
    #[error("{0} is off the board")]
    OffBoard(Square),
    /// The origin is empty.
    #[error("there is no piece on {0}")]
    NoPiece(Square),
    /// The origin holds a piece of this colour, which is not to move.
    #[error("the piece on {0} is {1}'s")]
    NotYours(Square, Color),
    /// The origin and the target are one square.
    #[error("the piece must leave {0}")]
    Stays(Square),
    /// The origin and the target share no line.
    #[error("{0} and {1} are not on one rank, file or diagonal")]
    NoLine(Square, Square),
    /// The distance differs from the number of pieces on the line.
    #[error("the line holds {}, so the piece must move {}, not {distance}", counted(*pieces, "piece"), counted(*pieces, "square"))]
    #[non_exhaustive]
    WrongDistance {
        /// The pieces on the line.
        pieces: u32,
        /// The squares that the move would travel.
        distance: u32,
    },
    /// An enemy stands in the way.
    #[error("it would pass over an enemy on {0}")]
    PassesEnemy(Square),
    /// The target holds one of the mover's pieces.
    #[error("it would land on its own side's piece on {0}")]
    LandsOnOwn(Square),
    /// The [`Move`] came from another position, where the target held something else.
    #[error("it was made for another position: here it would be {0}")]
    OtherPosition(Move),
    /// The side has a move, so it may not pass.
    #[error("a side may pass only when it has no move")]
    MayNotPass,
    /// The game has ended.
    #[error("the game is over: {0}")]
    GameOver(Outcome),
    /// An [`Action`](crate::Action) would take the piece on this square over the edge.
    #[error("the piece on {0} would leave the board")]
    LeavesBoard(Square),
}

fn counted(count: u32, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

impl Position {
    /// The line through two different squares, as far as it lies on the board.
    #[inline]
    pub fn line(&self, a: Square, b: Square) -> Option<Bitboard> {
        let mut shared = 0;
        for line in lines::through(a) {
            shared |= if line & b.bit() != 0 { *line } else { 0 };
        }
        (shared != 0 && a != b).then_some(Bitboard(shared) & self.squares())
    }

    /// The move between two squares, or why there is none.
    #[inline]
    pub fn find_move(&self, from: Square, to: Square) -> Result<Move, MoveError> {
        if let Some(square) = [from, to].into_iter().find(|&s| !self.squares().contains(s)) {
            return Err(MoveError::OffBoard(square));
        }
        self.check_origin(from)?;
        let Some(line) = self.line(from, to) else {
            return Err(if from == to {
                MoveError::Stays(to)
            } else {
                MoveError::NoLine(from, to)
            });
        };
        let (pieces, distance) = ((line & self.occupied()).len(), from.distance(to));
        if pieces != distance {
            return Err(MoveError::WrongDistance { pieces, distance });
        }
        let between = line & Bitboard((from.bit() - 1) ^ (to.bit() - 1)) & !Bitboard::from(to);
        if let Some(enemy) = (between & self.them()).into_iter().min_by_key(|s| s.distance(from)) {
            return Err(MoveError::PassesEnemy(enemy));
        }
        if self.us().contains(to) {
            return Err(MoveError::LandsOnOwn(to));
        }
        Ok(Move::new(from, to, self.them().contains(to)))
    }

    /// Reads a legal move in any case: `b1b3`, `b1 b3`, `b1-b3`, `c1xa3`, `c1×a3`, `c1:a3`,
    /// `pass` or `0000`. The mark between the squares need not agree with what the move does.
    pub fn parse_move(&self, text: &str) -> Result<Move, MoveError> {
        let text = text.trim();
        if text.eq_ignore_ascii_case("pass") || text == "0000" {
            return self.check(Move::PASS).map(|()| Move::PASS);
        }
        let (from, to) =
            read_squares(text).ok_or_else(|| MoveError::Syntax(text.chars().take(40).collect()))?;
        self.find_move(from, to)
    }

    #[inline]
    pub(crate) fn check_origin(&self, from: Square) -> Result<(), MoveError> {
        if self.us().contains(from) {
            return Ok(());
        }
        Err(match self.piece_at(from) {
            Some(color) => MoveError::NotYours(from, color),
            None if self.squares().contains(from) => MoveError::NoPiece(from),
            None => MoveError::OffBoard(from),
        })
    }

    #[inline]
    pub(crate) fn check(&self, mv: Move) -> Result<(), MoveError> {
        match mv.squares() {
            None if self.moves().is_empty() => Ok(()),
            None => Err(MoveError::MayNotPass),
            Some((from, to)) => match self.find_move(from, to)? {
                found if found == mv => Ok(()),
                found => Err(MoveError::OtherPosition(found)),
            },
        }
    }
}

fn read_squares(text: &str) -> Option<(Square, Square)> {
    let &[from_file, from_rank, .., to_file, to_rank] = text.as_bytes() else { return None };
    let mark = text.get(2..text.len() - 2)?.trim();
    matches!(mark, "" | "-" | "x" | "X" | ":" | "×" | "–" | "—" | "−" | "‑").then_some(())?;
    Some((Square::from_ascii(from_file, from_rank)?, Square::from_ascii(to_file, to_rank)?))
}
