//! How one side's pieces lie among themselves, whatever the other side's do.

use loa_core::{Bitboard, Square};

/// A larger cache would crowd out the weights.
const CACHE_BITS: u32 = 10;

pub(crate) static AROUND: [Bitboard; 64] = {
    let (mut table, mut square) = ([Bitboard::EMPTY; 64], 0);
    while square < 64 {
        table[square] = Bitboard(1 << square).neighbours();
        square += 1;
    }
    table
};

/// The squares that touch at least two of `pieces`.
#[inline(always)]
fn touching_two(pieces: Bitboard) -> Bitboard {
    const FILE_A: u64 = 0x0101_0101_0101_0101;
    let (own, east, west) = (pieces.0, pieces.0 << 1 & !FILE_A, (pieces.0 & !FILE_A) >> 1);
    let (beside, both) = (east | west, east & west);
    let (row, two_in_row) = (beside | own, both | beside & own);
    let (above, below) = (row << 8, row >> 8);
    Bitboard(both | two_in_row << 8 | two_in_row >> 8 | above & below | beside & (above | below))
}

/// Its fields are narrow, so that two shapes in the cache take 64 bytes.
#[derive(Clone, Copy)]
pub(crate) struct Shape {
    pub(crate) own: Bitboard,
    pub(crate) centre: Square,
    pub(crate) coordinate_sums: [u16; 2],
    pub(crate) main: Bitboard,
    pub(crate) groups: u8,
    /// The pieces that have company in their lesser group, or two neighbours in the largest.
    pub(crate) attached: Bitboard,
}

impl Shape {
    #[inline(always)]
    pub(crate) fn new(own: Bitboard) -> Self {
        let centre = own.centre_of_mass();
        let (main, groups) = own.largest_group(AROUND[centre.index()] | centre.into());
        let attached = main & touching_two(main) | !main & own.neighbours();
        let coordinate_sums = own.coordinate_sums().map(|sum| sum as u16);
        Self { own, centre, coordinate_sums, main, groups: groups as u8, attached }
    }
}

/// Recent shapes. Most moves change only one side's, so a search meets each many times.
#[derive(Clone)]
pub(crate) struct ShapeCache(Box<[Shape; 1 << CACHE_BITS]>);

impl ShapeCache {
    pub(crate) fn new() -> Self {
        Self(Box::new([Shape::new(Bitboard::EMPTY); _]))
    }

    #[inline(always)]
    pub(crate) fn of(&mut self, own: Bitboard) -> Shape {
        let hash = own.0.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (u64::BITS - CACHE_BITS);
        let cached = &mut self.0[hash as usize];
        if cached.own != own {
            *cached = Shape::new(own);
        }
        *cached
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn squares_that_touch_two_are_counted_right() {
        for position in crate::tests::positions(200) {
            let pieces = position.occupied();
            let touches_two = |square: &Square| (AROUND[square.index()] & pieces).len() >= 2;
            assert_eq!(
                touching_two(pieces),
                (!Bitboard::EMPTY).into_iter().filter(touches_two).collect()
            );
        }
    }
}
