//! Sets of squares.

use std::{
    fmt,
    ops::{BitAnd, BitOr, BitXor, Not},
};

use crate::Square;

pub(crate) const FILE_A: u64 = 0x0101_0101_0101_0101;
pub(crate) const FILE_H: u64 = FILE_A << 7;

/// A set of squares: bit [`Square::index`] stands for that square.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Bitboard(pub u64);

impl Bitboard {
    /// No squares.
    pub const EMPTY: Self = Self(0);

    /// The number of squares.
    #[inline(always)]
    pub const fn len(self) -> u32 {
        self.0.count_ones()
    }

    /// Whether there are no squares.
    #[inline(always)]
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Whether `square` is in the set.
    #[inline(always)]
    pub const fn contains(self, square: Square) -> bool {
        self.0 & square.bit() != 0
    }

    /// The squares of the 8×8 board that touch one of these by an edge or a corner.
    #[inline(always)]
    pub const fn neighbours(self) -> Self {
        let beside = self.beside();
        let row = beside | self.0;
        Self(beside | row << 8 | row >> 8)
    }

    /// These squares and their neighbours.
    #[inline(always)]
    pub const fn grown(self) -> Self {
        let row = self.beside() | self.0;
        Self(row | row << 8 | row >> 8)
    }

    #[inline(always)]
    const fn beside(self) -> u64 {
        (self.0 & !FILE_H) << 1 | (self.0 & !FILE_A) >> 1
    }

    /// The squares that touch no other square of the set.
    #[inline(always)]
    pub const fn isolated(self) -> Self {
        Self(self.0 & !self.neighbours().0)
    }

    /// The set's groups: its parts that hang together by edges and corners.
    #[inline(always)]
    pub fn groups(self) -> impl Iterator<Item = Self> {
        Groups(self)
    }

    /// Whether the set is exactly one group.
    #[inline(always)]
    pub fn is_connected(self) -> bool {
        // Holes are rare, so this nearly always saves the flood fill and its unpredictable branches.
        self.groups_less_holes() <= 1 && !self.is_empty() && self.lowest_group() == self
    }

    /// The Euler number: the outer corners that point to a1, less the notches that open to a1.
    #[inline(always)]
    fn groups_less_holes(self) -> i32 {
        let (west, south) = (self.0 << 1 & !FILE_A, self.0 << 8);
        let outer = self.0 & !(west | south | west << 8);
        let inner = west & south & !(west << 8);
        outer.count_ones() as i32 - inner.count_ones() as i32
    }

    #[inline(always)]
    fn lowest_group(self) -> Self {
        let mut group = Self(self.0 & self.0.wrapping_neg());
        loop {
            // Two steps a turn halve the number of branches that cannot be predicted.
            let nearer = group.grown() & self;
            group = nearer.grown() & self;
            if group == nearer {
                return group;
            }
        }
    }
}

struct Groups(Bitboard);

impl Iterator for Groups {
    type Item = Bitboard;

    #[inline(always)]
    fn next(&mut self) -> Option<Bitboard> {
        if self.0.is_empty() {
            return None;
        }
        let group = self.0.lowest_group();
        self.0 = self.0 ^ group;
        Some(group)
    }
}

/// The squares of a [`Bitboard`], from a1 to h8.
#[derive(Clone, Debug)]
pub struct Squares(u64);

impl Iterator for Squares {
    type Item = Square;

    #[inline(always)]
    fn next(&mut self) -> Option<Square> {
        if self.0 == 0 {
            return None;
        }
        let square = Square::from_index(self.0.trailing_zeros());
        self.0 &= self.0 - 1;
        Some(square)
    }
}

impl IntoIterator for Bitboard {
    type Item = Square;
    type IntoIter = Squares;

    #[inline(always)]
    fn into_iter(self) -> Squares {
        Squares(self.0)
    }
}

impl From<Square> for Bitboard {
    #[inline(always)]
    fn from(square: Square) -> Self {
        Self(square.bit())
    }
}

impl FromIterator<Square> for Bitboard {
    fn from_iter<I: IntoIterator<Item = Square>>(squares: I) -> Self {
        Self(squares.into_iter().fold(0, |set, square| set | square.bit()))
    }
}

macro_rules! set_operator {
    ($($operator:ident $method:ident),*) => {$(
        impl $operator for Bitboard {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0))
            }
        }
    )*};
}

set_operator!(BitAnd bitand, BitOr bitor, BitXor bitxor);

impl Not for Bitboard {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(!self.0)
    }
}

impl fmt::Debug for Bitboard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(*self).finish()
    }
}
