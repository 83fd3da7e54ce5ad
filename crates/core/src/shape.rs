//! Where a side's pieces gather, which every evaluation asks.

use crate::{Bitboard, Square, bitboard::FILE_A};

impl Bitboard {
    /// The sum of these squares' files, and of their ranks.
    #[doc(hidden)]
    #[inline(always)]
    pub fn coordinate_sums(self) -> [u32; 2] {
        let sum = |ones: u64, twos: u64, fours: u64| {
            let on = |mask| (self & Self(mask)).len();
            on(ones) + 2 * on(twos) + 4 * on(fours)
        };
        let files = sum(FILE_A * 0xaa, FILE_A * 0xcc, FILE_A * 0xf0);
        let ranks = sum(0xff00_ff00_ff00_ff00, 0xffff_0000_ffff_0000, 0xffff_ffff_0000_0000);
        [files, ranks]
    }

    /// The square nearest to the mean of these.
    #[doc(hidden)]
    #[inline(always)]
    pub fn centre_of_mass(self) -> Square {
        let [files, ranks] = self.coordinate_sums();
        let pieces = self.len().max(1);
        let nearest = |sum: u32| ((2 * sum + pieces) / (2 * pieces)) & 7;
        Square::from_index(nearest(files) + 8 * nearest(ranks))
    }

    /// The largest group, among equals the one most in `middle`, and the number of groups.
    #[doc(hidden)]
    #[inline(always)]
    pub fn largest_group(self, middle: Self) -> (Self, u32) {
        let lone = self.isolated();
        let mut groups = lone.len();
        let central = if (lone & middle).is_empty() { lone } else { lone & middle };
        let (mut largest, mut best) = (Self(central.0 & central.0.wrapping_neg()), 0);
        for group in (self ^ lone).groups() {
            let rank = 16 * group.len() + (group & middle).len();
            largest = if rank > best { group } else { largest };
            best = best.max(rank);
            groups += 1;
        }
        (largest, groups)
    }
}
