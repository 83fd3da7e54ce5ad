//! Where the pieces stand and whose turn it is.

use std::hash::{Hash, Hasher};

use crate::{
    Bitboard, Color, Move, MoveError, PositionError,
    bitboard::FILE_A,
    cpu::{Cpu, Portable},
    lines::LineCounts,
};

/// Black's and White's pieces, without the turn: what the repetition rules compare.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Board([Bitboard; 2]);

/// A board with its pieces and the side to move. [`Game`](crate::Game) adds rules and history.
///
/// It reads and writes FEN through `FromStr` and `Display`.
#[derive(Clone, Copy)]
pub struct Position {
    pub(crate) counts: LineCounts,
    us: Bitboard,
    them: Bitboard,
    squares: Bitboard,
    turn: Color,
    size: u8,
}

impl Position {
    /// A position on a `size`×`size` board. Each side needs a piece, on squares of its own.
    pub fn new(
        size: u8,
        black: Bitboard,
        white: Bitboard,
        turn: Color,
    ) -> Result<Self, PositionError> {
        if let Some(square) = ((black | white) & !board_squares(size)?).into_iter().next() {
            return Err(PositionError::OffBoard(square));
        }
        if let Some(square) = (black & white).into_iter().next() {
            return Err(PositionError::SharedSquare(square));
        }
        if let Some(color) = Color::ALL.into_iter().find(|c| [black, white][c.index()].is_empty()) {
            return Err(PositionError::NoPieces(color));
        }
        let (us, them) = if turn == Color::Black { (black, white) } else { (white, black) };
        let empty = Self {
            counts: LineCounts::EMPTY,
            us: Bitboard::EMPTY,
            them: Bitboard::EMPTY,
            squares: board_squares(size)?,
            turn,
            size,
        };
        Ok(empty.with_pieces(us, them))
    }

    pub(crate) fn with_pieces(&self, us: Bitboard, them: Bitboard) -> Self {
        let counts = (us | them)
            .into_iter()
            .fold(LineCounts::EMPTY, |counts, square| counts.place(Portable, square, false));
        Self { counts, us, them, ..*self }
    }

    /// The standard start on the 8×8 board.
    pub fn start() -> Self {
        Self::standard(8).expect("8 is a board size")
    }

    /// The standard pattern on a board from 4×4 to 8×8.
    pub fn standard(size: u8) -> Result<Self, PositionError> {
        let squares = board_squares(size)?;
        let end_ranks = squares & Bitboard(0xff | 0xff << (8 * (size - 1)));
        let end_files = squares & Bitboard(FILE_A | FILE_A << (size - 1));
        Self::new(size, end_ranks & !end_files, end_files & !end_ranks, Color::Black)
    }

    /// The Scrambled Eggs start, where the colours alternate around the edge.
    pub fn scrambled_eggs() -> Self {
        "1lLlLlL1/L6l/l6L/L6l/l6L/L6l/l6L/1LlLlLl1 w".parse().expect("the FEN is valid")
    }

    /// The number of files, and of ranks.
    #[inline(always)]
    pub fn size(&self) -> u8 {
        self.size
    }

    /// All squares of the board.
    #[inline(always)]
    pub fn squares(&self) -> Bitboard {
        self.squares
    }

    /// The side to move.
    #[inline(always)]
    pub fn turn(&self) -> Color {
        self.turn
    }

    /// The pieces of the side to move.
    #[inline(always)]
    pub fn us(&self) -> Bitboard {
        self.us
    }

    /// The pieces of the side that has just moved.
    #[inline(always)]
    pub fn them(&self) -> Bitboard {
        self.them
    }

    /// The pieces of one side.
    #[inline(always)]
    pub fn pieces(&self, color: Color) -> Bitboard {
        if color == self.turn { self.us } else { self.them }
    }

    /// The pieces of both sides.
    #[inline(always)]
    pub fn occupied(&self) -> Bitboard {
        self.us | self.them
    }

    /// The side whose piece stands on `square`.
    pub fn piece_at(&self, square: crate::Square) -> Option<Color> {
        Color::ALL.into_iter().find(|&color| self.pieces(color).contains(square))
    }

    #[doc(hidden)]
    #[inline(always)]
    pub fn board(&self) -> Board {
        Board([self.pieces(Color::Black), self.pieces(Color::White)])
    }

    /// A 64-bit hash of the pieces and the turn, the same on every platform.
    #[inline(always)]
    pub fn key(&self) -> u64 {
        #[inline(always)]
        fn stir(bits: u64) -> u64 {
            let bits = (bits ^ bits >> 32).wrapping_mul(0xbf58_476d_1ce4_e5b9);
            (bits ^ bits >> 29).wrapping_mul(0x94d0_49bb_1331_11eb)
        }
        // White's pieces go in complemented, which no set of Black's beside the same enemy equals.
        let us = self.us.0 ^ (self.turn as u64).wrapping_neg();
        let key = stir(stir(us) ^ self.them.0);
        key ^ key >> 32
    }

    /// The position after `mv`, or why the move is illegal. A pass needs a side with no move.
    pub fn play(&self, mv: Move) -> Result<Self, MoveError> {
        self.check(mv)?;
        Ok(self.play_unchecked(mv))
    }

    /// The position after `mv`, which must be one of [`moves`](Self::moves) or a pass.
    /// Any other gives a meaningless position.
    #[must_use]
    #[inline]
    pub fn play_unchecked(&self, mv: Move) -> Self {
        if mv.is_pass() { self.passed() } else { self.moved(Portable, mv) }
    }

    /// The same board with the other side to move.
    #[must_use]
    #[inline(always)]
    pub fn passed(&self) -> Self {
        Self { us: self.them, them: self.us, turn: !self.turn, ..*self }
    }

    /// The position after a legal move that is not a pass.
    #[doc(hidden)]
    #[inline(always)]
    pub fn moved<C: Cpu>(&self, cpu: C, mv: Move) -> Self {
        let (from, to) = (mv.origin(), mv.target());
        Self {
            // A playout knows `to` some cycles before `from`, and the counts wrap, so either order works.
            counts: self.counts.place(cpu, to, mv.is_capture()).lift(cpu, from),
            us: self.them & !Bitboard::from(to),
            them: self.us ^ from.into() ^ to.into(),
            turn: !self.turn,
            ..*self
        }
    }

    /// The position after a legal move or a pass.
    #[doc(hidden)]
    #[inline(always)]
    pub fn after<C: Cpu>(&self, cpu: C, mv: Move) -> Self {
        if mv.is_pass() { self.passed() } else { self.moved(cpu, mv) }
    }
}

fn board_squares(size: u8) -> Result<Bitboard, PositionError> {
    if !(4..=8).contains(&size) {
        return Err(PositionError::Size(size.into()));
    }
    let rank = (1_u64 << size) - 1;
    Ok(Bitboard((rank * FILE_A) >> (8 * (8 - size))))
}

impl Default for Position {
    fn default() -> Self {
        Self::start()
    }
}

impl PartialEq for Position {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        (self.us, self.them, self.turn, self.size) == (other.us, other.them, other.turn, other.size)
    }
}

impl Eq for Position {}

impl Hash for Position {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.key());
    }
}
