//! The eight symmetries of a square board.

use crate::{Action, Bitboard, Move, Position, Square};

/// A rotation or reflection of the board. It keeps the colours and the turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Symmetry(u8);

impl Symmetry {
    /// All eight, the identity first.
    pub const ALL: [Self; 8] =
        [Self(0), Self(1), Self(2), Self(3), Self(4), Self(5), Self(6), Self(7)];

    fn square(self, square: Square, size: u8) -> Square {
        Square::from_index(self.apply(square.into(), size).0.trailing_zeros())
    }

    /// The image of squares on a board of this size.
    #[doc(hidden)]
    #[inline]
    pub fn apply(self, squares: Bitboard, size: u8) -> Bitboard {
        let (mut bits, margin) = (squares.0, 8 - size);
        if self.0 & 1 != 0 {
            bits = bits.reverse_bits().swap_bytes() >> margin;
        }
        if self.0 & 2 != 0 {
            bits = bits.swap_bytes() >> (8 * margin);
        }
        if self.0 & 4 != 0 {
            // Transposes by swapping the off-diagonal quarters of ever smaller blocks.
            for (quarters, offset) in [
                (0x0000_0000_f0f0_f0f0, 28),
                (0x0000_cccc_0000_cccc, 14),
                (0x00aa_00aa_00aa_00aa, 7),
            ] {
                let differing = (bits ^ bits >> offset) & quarters;
                bits ^= differing | differing << offset;
            }
        }
        Bitboard(bits)
    }
}

impl Action {
    /// The image of this action on a board of this size.
    ///
    /// An action from outside the board stays as it is, so a symmetry permutes all 513.
    #[must_use]
    pub fn transformed(self, symmetry: Symmetry, size: u8) -> Self {
        let size = size.min(8);
        let on_board = self.step().filter(|(origin, _)| origin.file().max(origin.rank()) < size);
        let Some((origin, (files, ranks))) = on_board else { return self };
        let files = if symmetry.0 & 1 != 0 { -files } else { files };
        let ranks = if symmetry.0 & 2 != 0 { -ranks } else { ranks };
        let step = if symmetry.0 & 4 != 0 { (ranks, files) } else { (files, ranks) };
        Self::from_step(symmetry.square(origin, size), step)
    }
}

impl Position {
    /// The image of this position.
    #[must_use]
    pub fn transformed(&self, symmetry: Symmetry) -> Self {
        let [us, them] = self.image(symmetry);
        self.with_pieces(us, them)
    }

    /// The image of one of this position's moves.
    pub fn transformed_move(&self, mv: Move, symmetry: Symmetry) -> Move {
        let image = |square| symmetry.square(square, self.size());
        mv.squares().map_or(mv, |(from, to)| Move::new(image(from), image(to), mv.is_capture()))
    }

    /// One image that stands for all eight: equal for two positions exactly if they are symmetric.
    #[must_use]
    pub fn canonical(&self) -> Self {
        let ([us, them], _) = self.least_image();
        self.with_pieces(us, them)
    }

    /// The mover's and the other side's pieces in the canonical image, and the symmetry that gives it.
    #[doc(hidden)]
    #[inline]
    pub fn least_image(&self) -> ([Bitboard; 2], Symmetry) {
        let images = Symmetry::ALL.map(|symmetry| (self.image(symmetry), symmetry));
        images.into_iter().fold(images[0], |least, it| if it.0 < least.0 { it } else { least })
    }

    #[inline]
    fn image(&self, symmetry: Symmetry) -> [Bitboard; 2] {
        [self.us(), self.them()].map(|pieces| symmetry.apply(pieces, self.size()))
    }
}
