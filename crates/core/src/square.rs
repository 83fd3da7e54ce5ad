//! Squares and their names.

use std::{fmt, str::FromStr};

/// A square of the 8×8 board. A smaller board is its lower left corner, from a1.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Square(u8);

impl Square {
    /// The square on this file and rank, both counted from 0, or `None` beyond h8.
    pub const fn new(file: u8, rank: u8) -> Option<Self> {
        if file < 8 && rank < 8 { Some(Self(rank * 8 + file)) } else { None }
    }

    #[inline(always)]
    pub(crate) const fn from_index(index: u32) -> Self {
        Self((index & 63) as u8)
    }

    /// 0 for a1, 1 for b1, and so on to 63 for h8.
    #[inline(always)]
    pub const fn index(self) -> usize {
        // The mask lets the compiler drop the bounds check from table look-ups.
        (self.0 & 63) as usize
    }

    /// The file, from 0 for a.
    #[inline]
    pub const fn file(self) -> u8 {
        self.0 % 8
    }

    /// The rank, from 0 for the first.
    #[inline]
    pub const fn rank(self) -> u8 {
        self.0 / 8
    }

    /// The number of king moves to `other`.
    #[inline]
    pub fn distance(self, other: Self) -> u32 {
        self.file().abs_diff(other.file()).max(self.rank().abs_diff(other.rank())).into()
    }

    #[inline(always)]
    pub(crate) const fn bit(self) -> u64 {
        1 << self.index()
    }

    pub(crate) fn from_ascii(file: u8, rank: u8) -> Option<Self> {
        Self::new(file.to_ascii_lowercase().wrapping_sub(b'a'), rank.wrapping_sub(b'1'))
    }
}

/// The text does not name a square.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not a square from a1 to h8")]
pub struct ParseSquareError(String);

/// Reads `c3` or `C3`.
impl FromStr for Square {
    type Err = ParseSquareError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match *text.as_bytes() {
            [file, rank] => Self::from_ascii(file, rank),
            _ => None,
        }
        .ok_or_else(|| ParseSquareError(text.to_owned()))
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", char::from(b'a' + self.file()), self.rank() + 1)
    }
}

impl fmt::Debug for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
