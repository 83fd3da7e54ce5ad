//! Regions of the board, for every size.

use loa_core::{Bitboard, Square};

pub(super) const FILE_A: u64 = 0x0101_0101_0101_0101;
pub(super) const FILE_H: u64 = FILE_A << 7;

pub(super) struct Geometry {
    pub(super) size: i32,
    pub(super) west: Bitboard,
    pub(super) east: Bitboard,
    pub(super) south: Bitboard,
    pub(super) north: Bitboard,
    pub(super) edge: Bitboard,
    pub(super) corners: Bitboard,
    pub(super) beside_corners: Bitboard,
    /// The squares at least one, two and three steps from the edge.
    pub(super) inner: [Bitboard; 3],
}

impl Geometry {
    #[inline(always)]
    pub(super) fn of(size: u8) -> &'static Self {
        static ALL: [Geometry; 5] = [
            Geometry::new(4),
            Geometry::new(5),
            Geometry::new(6),
            Geometry::new(7),
            Geometry::new(8),
        ];
        &ALL[usize::from(size) - 4]
    }

    const fn new(size: i32) -> Self {
        let last = size - 1;
        let (west, east) = (rectangle(0, 0, 0, last), rectangle(last, last, 0, last));
        let (south, north) = (rectangle(0, last, 0, 0), rectangle(0, last, last, last));
        let edge = west.0 | east.0 | south.0 | north.0;
        let corners = Bitboard((west.0 | east.0) & (south.0 | north.0));
        Self {
            size,
            west,
            east,
            south,
            north,
            edge: Bitboard(edge),
            corners,
            beside_corners: Bitboard(corners.neighbours().0 & edge),
            inner: [
                rectangle(1, last - 1, 1, last - 1),
                rectangle(2, last - 2, 2, last - 2),
                rectangle(3, last - 3, 3, last - 3),
            ],
        }
    }
}

const fn rectangle(first_file: i32, last_file: i32, first_rank: i32, last_rank: i32) -> Bitboard {
    let (mut squares, mut index) = (0, 0);
    while index < 64 {
        let (file, rank) = (index % 8, index / 8);
        let inside =
            first_file <= file && file <= last_file && first_rank <= rank && rank <= last_rank;
        squares |= (inside as u64) << index;
        index += 1;
    }
    Bitboard(squares)
}

/// The squares within 0 to 7 king moves of `centre`.
#[inline(always)]
pub(super) fn around(centre: Square) -> &'static [Bitboard; 8] {
    static AROUND: [[Bitboard; 8]; 64] = {
        let mut table = [[Bitboard::EMPTY; 8]; 64];
        let mut index = 0;
        while index < 64 * 8 {
            let (square, radius) = (index / 8, index % 8);
            table[square][radius] = match radius {
                0 => Bitboard(1 << square),
                _ => table[square][radius - 1].grown(),
            };
            index += 1;
        }
        table
    };
    &AROUND[centre.index()]
}
