//! Moves and lists of them.

use std::{
    fmt,
    ops::{Deref, DerefMut},
};

use arrayvec::ArrayVec;

use crate::Square;

/// A move or a pass. Moves come from a position, which knows whether they capture.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Move(u16);

impl Move {
    /// The move of a side that has no other.
    pub const PASS: Self = Self(0);

    #[inline(always)]
    pub(crate) const fn new(from: Square, to: Square, captures: bool) -> Self {
        Self(from.index() as u16 | (to.index() as u16) << 6 | (captures as u16) << 12)
    }

    /// The squares that the piece leaves and lands on, or `None` for a pass.
    #[inline(always)]
    pub const fn squares(self) -> Option<(Square, Square)> {
        if self.is_pass() { None } else { Some((self.origin(), self.target())) }
    }

    /// The square that the piece leaves; a1 for a pass.
    #[doc(hidden)]
    #[inline(always)]
    pub const fn origin(self) -> Square {
        Square::from_index(self.0 as u32)
    }

    /// The square that the piece lands on; a1 for a pass.
    #[doc(hidden)]
    #[inline(always)]
    pub const fn target(self) -> Square {
        Square::from_index(self.0 as u32 >> 6)
    }

    /// The move as a transposition table keeps it.
    #[doc(hidden)]
    #[inline(always)]
    pub const fn to_bits(self) -> u16 {
        self.0
    }

    /// The inverse of [`to_bits`](Self::to_bits). The move must be checked before it is played.
    #[doc(hidden)]
    #[inline(always)]
    pub const fn from_bits(bits: u16) -> Self {
        Self(bits)
    }

    /// Whether this is a pass.
    #[inline(always)]
    pub const fn is_pass(self) -> bool {
        self.0 == 0
    }

    /// Whether this removes an enemy piece.
    #[inline(always)]
    pub const fn is_capture(self) -> bool {
        self.0 >> 12 != 0
    }

    /// The move as UGI and UCI write it: `b1b3`, or `0000` for a pass.
    pub fn ugi(self) -> String {
        self.squares().map_or_else(|| "0000".to_owned(), |(from, to)| format!("{from}{to}"))
    }
}

/// Writes `b1-b3`, `c1xa3` or `pass`.
impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some((from, to)) = self.squares() else { return f.pad("pass") };
        let mark = if self.is_capture() { b'x' } else { b'-' };
        let text =
            [b'a' + from.file(), b'1' + from.rank(), mark, b'a' + to.file(), b'1' + to.rank()];
        f.pad(str::from_utf8(&text).map_err(|_| fmt::Error)?)
    }
}

impl fmt::Debug for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// A position's moves, on the stack. It dereferences to a slice.
// A direction has at most one move for each piece and one for each other square: 32 in all.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct MoveList(pub(crate) ArrayVec<Move, { 8 * 32 }>);

impl Deref for MoveList {
    type Target = [Move];

    #[inline(always)]
    fn deref(&self) -> &[Move] {
        &self.0
    }
}

impl DerefMut for MoveList {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [Move] {
        &mut self.0
    }
}

impl<'a> IntoIterator for &'a MoveList {
    type Item = &'a Move;
    type IntoIter = std::slice::Iter<'a, Move>;

    #[inline(always)]
    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}
