//! Zobrist keys, which can be the same for a position's eight images.

use loa_core::{Bitboard, Color, Move, Position, Symmetry};

/// A position's key under each symmetry.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub(super) struct Images([u64; 8]);

impl Images {
    #[inline(always)]
    fn xor(&self, other: &Self) -> Self {
        Self(std::array::from_fn(|lane| self.0[lane] ^ other.0[lane]))
    }

    /// The least of the eight. It is scrambled, or else most keys would fall in the first buckets.
    #[inline(always)]
    pub(super) fn key(&self) -> u64 {
        self.0.into_iter().fold(u64::MAX, u64::min).wrapping_mul(GOLDEN)
    }
}

const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;

/// The `n`th output of SplitMix64.
#[inline(always)]
pub(super) fn scramble(n: u64) -> u64 {
    let bits = n.wrapping_add(1).wrapping_mul(GOLDEN);
    let bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}

pub(super) struct Zobrist {
    pieces: [[Images; 64]; 2],
    turn: Images,
}

impl Zobrist {
    /// For boards like `position`'s. Without `symmetry`, all eight keys are the same.
    pub(super) fn new(position: &Position, symmetry: bool) -> Box<Self> {
        let mut pieces = [[Images::default(); 64]; 2];
        let symmetries = if symmetry { Symmetry::ALL } else { [Symmetry::ALL[0]; 8] };
        for (color, keys) in (0..).zip(&mut pieces) {
            for square in position.squares() {
                keys[square.index()] = Images(symmetries.map(|symmetry| {
                    let Bitboard(image) = symmetry.apply(square.into(), position.size());
                    scramble(64 * color + u64::from(image.trailing_zeros()))
                }));
            }
        }
        Box::new(Self { pieces, turn: Images([scramble(128); 8]) })
    }

    #[inline(always)]
    pub(super) fn of(&self, position: &Position) -> Images {
        let mut images =
            if position.turn() == Color::White { self.turn } else { Images::default() };
        for color in Color::ALL {
            for square in position.pieces(color) {
                images = images.xor(&self.pieces[color.index()][square.index()]);
            }
        }
        images
    }

    #[inline(always)]
    pub(super) fn after(&self, images: &Images, mover: Color, mv: Move) -> Images {
        // A pass goes from a1 to a1, which cancels out.
        let (own, from, to) =
            (&self.pieces[mover.index()], mv.origin().index(), mv.target().index());
        let images = images.xor(&self.turn).xor(&own[from]).xor(&own[to]);
        if mv.is_capture() { images.xor(&self.pieces[(!mover).index()][to]) } else { images }
    }
}
