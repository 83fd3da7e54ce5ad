//! Positions as text: FEN and the names of layouts.

use std::{fmt, str::FromStr};

use crate::{Bitboard, Color, Position, Square, did_you_mean};

/// Why a position cannot be set up.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PositionError {
    /// The board is too small or too large.
    #[error("a board has 4 to 8 ranks, not {0}")]
    Size(usize),
    /// A piece stands outside the board.
    #[error("{0} is off the board")]
    OffBoard(Square),
    /// Both sides have a piece on one square.
    #[error("both sides have a piece on {0}")]
    SharedSquare(Square),
    /// A side has no pieces.
    #[error("{0} has no pieces")]
    NoPieces(Color),
    /// The text is not a FEN or a layout.
    #[error("{0}")]
    Syntax(String),
}

fn syntax<T>(problem: String) -> Result<T, PositionError> {
    Err(PositionError::Syntax(problem))
}

/// The letters of one way to write FEN, each for Black and then for White.
struct Dialect {
    pieces: [char; 2],
    turns: [&'static str; 2],
}

const PLAYSTRATEGY: Dialect = Dialect { pieces: ['L', 'l'], turns: ["w", "b"] };
const CUTECHESS: Dialect = Dialect { pieces: ['p', 'P'], turns: ["b", "w"] };

impl Position {
    /// Reads `standard`, `scrambled-eggs`, a size from `4x4` to `8x8`, or a FEN.
    pub fn from_layout(text: &str) -> Result<Self, PositionError> {
        if text.contains('/') {
            return text.parse();
        }
        let name = text.trim().to_lowercase().replace([' ', '_'], "-").replace('×', "x");
        match name.as_bytes() {
            b"standard" => Ok(Self::start()),
            b"scrambled-eggs" => Ok(Self::scrambled_eggs()),
            &[size @ b'0'..=b'9', b'x', ranks] if size == ranks => Self::standard(size - b'0'),
            _ => {
                let layouts = ["standard", "scrambled-eggs", "4x4", "5x5", "6x6", "7x7", "8x8"];
                syntax(format!("{text:?} is not a layout or a FEN{}", did_you_mean(&name, layouts)))
            }
        }
    }

    /// The first two fields of the FEN: the pieces and the side to move.
    pub fn short_fen(&self) -> String {
        let mut fen = String::new();
        for rank in (0..self.size()).rev() {
            let mut gap = 0;
            for square in (0..self.size()).filter_map(|file| Square::new(file, rank)) {
                match self.piece_at(square) {
                    None => gap += 1,
                    Some(color) => {
                        fen.extend(char::from_digit(gap, 10).filter(|_| gap > 0));
                        fen.push(PLAYSTRATEGY.pieces[color.index()]);
                        gap = 0;
                    }
                }
            }
            fen.extend(char::from_digit(gap, 10).filter(|_| gap > 0));
            fen.push(if rank > 0 { '/' } else { ' ' });
        }
        fen + PLAYSTRATEGY.turns[self.turn().index()]
    }
}

/// Reads PlayStrategy's FEN (`L` and `w` are Black) or cutechess's (`p` and `b` are Black).
/// The fields after the side to move may be left out, and their counters are not kept.
impl FromStr for Position {
    type Err = PositionError;

    fn from_str(text: &str) -> Result<Self, PositionError> {
        let mut fields = text.split_whitespace();
        let Some(placement) = fields.next() else { return syntax("the FEN is empty".to_owned()) };
        let is_cutechess = placement.contains(CUTECHESS.pieces);
        let dialect = if is_cutechess { CUTECHESS } else { PLAYSTRATEGY };
        let size = placement.split('/').count();
        if !(4..=8).contains(&size) {
            return Err(PositionError::Size(size));
        }
        let mut pieces = [Bitboard::EMPTY; 2];
        for (rank, row) in placement.rsplit('/').enumerate() {
            read_rank(row, rank, size, &dialect, &mut pieces)?;
        }
        let turn = fields.next().unwrap_or_default();
        let Some(turn) = dialect.turns.iter().position(|t| t.eq_ignore_ascii_case(turn)) else {
            let [black, white] = dialect.turns;
            return syntax(format!(
                "the FEN's second field must be {black} (Black to move) or {white} (White)"
            ));
        };
        let is_counter = |field: &str| field == "-" || field.bytes().all(|b| b.is_ascii_digit());
        if let Some((_, extra)) = fields.enumerate().find(|&(i, f)| i >= 4 || !is_counter(f)) {
            return syntax(format!("unexpected {extra:?} at the end of the FEN"));
        }
        Self::new(size as u8, pieces[0], pieces[1], Color::ALL[turn])
    }
}

fn read_rank(
    row: &str,
    rank: usize,
    size: usize,
    dialect: &Dialect,
    pieces: &mut [Bitboard; 2],
) -> Result<(), PositionError> {
    let mut width = 0;
    for letter in row.chars() {
        if let Some(side) = dialect.pieces.iter().position(|&piece| piece == letter) {
            if width < size {
                pieces[side].0 |= 1 << (8 * rank + width);
            }
            width += 1;
        } else if let Some(gap @ 1..) = letter.to_digit(10) {
            width += gap as usize;
        } else {
            let [black, white] = dialect.pieces;
            return syntax(format!(
                "{letter:?} in the FEN is not {black} (Black), {white} (White) or a digit from 1"
            ));
        }
    }
    if width != size {
        return syntax(format!("rank {} of the FEN has {width} squares, not {size}", rank + 1));
    }
    Ok(())
}

/// Writes PlayStrategy's FEN, with the counters of a game's first position.
impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} - - 0 1", self.short_fen())
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.short_fen())
    }
}
