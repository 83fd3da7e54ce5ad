//! The two sides.

use std::{fmt, ops::Not};

/// A side. Black moves first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Color {
    /// The first player.
    Black,
    /// The second player.
    White,
}

impl Color {
    /// Black, then White.
    pub const ALL: [Self; 2] = [Self::Black, Self::White];

    /// 0 for Black and 1 for White.
    #[inline]
    pub const fn index(self) -> usize {
        self as usize
    }

    /// Its result in a game with this winner: 1, 0, or ½ if there is none.
    #[inline]
    pub fn points(self, winner: Option<Self>) -> f64 {
        winner.map_or(0.5, |winner| f64::from(winner == self))
    }
}

impl Not for Color {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        match self {
            Self::Black => Self::White,
            Self::White => Self::Black,
        }
    }
}

/// Writes `Black` or `White`.
impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["Black", "White"][self.index()])
    }
}
