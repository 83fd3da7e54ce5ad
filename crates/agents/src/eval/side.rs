//! What several features need to know about one side, worked out once.

use loa_core::{
    Bitboard, Position, Square,
    fast::{Cpu, Landings},
};

use super::geometry::{Geometry, around};

/// The fixed-point 1 of a feature that is a ratio.
pub(super) const ONE: i32 = 1 << 12;

#[inline(always)]
pub(super) fn count(squares: Bitboard) -> i32 {
    squares.len() as i32
}

/// `ONE / n`, from a table, since division is slow.
#[inline(always)]
pub(super) fn inverse(n: i32) -> i32 {
    static INVERSES: [i16; 256] = {
        let (mut table, mut n) = ([0; 256], 1);
        while n < 256 {
            table[n as usize] = ((ONE + n / 2) / n) as i16;
            n += 1;
        }
        table
    };
    INVERSES[n as usize & 255].into()
}

/// Where a side's pieces stand.
pub(super) struct Shape {
    pub(super) own: Bitboard,
    pub(super) enemy: Bitboard,
    pub(super) board: &'static Geometry,
    pub(super) pieces: i32,
    pub(super) centre: Square,
    /// The sum of the distances to the centre, less the least that so many pieces can have.
    pub(super) spread: i32,
}

impl Shape {
    #[inline(always)]
    pub(super) fn new(position: &Position, own: Bitboard, enemy: Bitboard) -> Self {
        let (pieces, centre) = (count(own), own.centre_of_mass());
        let mut distances = 0;
        for &near in &around(centre)[..7] {
            distances += count(own & !near);
        }
        let beyond = |packed: i32| (pieces - packed).max(0);
        let spread = distances - beyond(1) - beyond(9) - beyond(25) - beyond(49);
        Self { own, enemy, board: Geometry::of(position.size()), pieces, centre, spread }
    }

    /// `total` for each piece, in fixed point.
    #[inline(always)]
    pub(super) fn mean(&self, total: i32) -> i32 {
        total * inverse(self.pieces)
    }
}

/// Where a side can move, were it its turn.
pub(super) struct Moves(Landings);

impl Moves {
    #[inline(always)]
    pub(super) fn of<C: Cpu>(cpu: C, position: &Position, side: &Shape, movers: Bitboard) -> Self {
        Self(position.landings_of(cpu, movers, side.own, side.enemy))
    }

    #[inline(always)]
    pub(super) fn onto(&self, area: Bitboard) -> i32 {
        self.0.count_onto(area) as i32
    }

    /// The moves into `area` that run along an edge.
    #[inline(always)]
    pub(super) fn along_edges(&self, board: &Geometry, area: Bitboard) -> i32 {
        let (ranks, files) = (board.south | board.north, board.west | board.east);
        self.0.count_straight(ranks & area, files & area) as i32
    }

    #[inline(always)]
    pub(super) fn squares(&self) -> Bitboard {
        self.0.squares()
    }
}

/// How a side's pieces hang together.
pub(super) struct Groups {
    pub(super) count: i32,
    /// The largest group; among equals, the one most at the centre of mass.
    pub(super) main: Bitboard,
    /// The pieces outside it.
    pub(super) strays: Bitboard,
    pub(super) stray_moves: Moves,
}

impl Groups {
    #[inline(always)]
    pub(super) fn new<C: Cpu>(cpu: C, position: &Position, side: &Shape) -> Self {
        let (main, groups) = side.own.largest_group(around(side.centre)[1]);
        let strays = side.own ^ main;
        Self {
            count: groups as i32,
            main,
            strays,
            stray_moves: Moves::of(cpu, position, side, strays),
        }
    }
}
