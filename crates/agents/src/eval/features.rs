//! The evaluation's features. To add one, add an entry to the list at the end.
//!
//! A feature measures one side, in integers. Playing, fitting and explaining all call this code.

use loa_core::{Bitboard, Position, fast::Cpu};

use super::{
    geometry::{FILE_A, FILE_H, around},
    side::{Groups, Moves, ONE, Shape, count, inverse},
};

pub(super) struct Feature {
    pub(super) name: &'static str,
    pub(super) doc: &'static str,
    /// The measurement that counts as 1.
    pub(super) unit: i32,
    pub(super) stage: Stage,
}

/// Features come in stages by what they need, so that weights of zero cost no time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Stage {
    Spread,
    Shape,
    Moves,
    Groups,
}

/// Receives each feature's index with its measurements of the mover and of the other side.
pub(super) trait Sink {
    fn take(&mut self, index: usize, mover: i32, other: i32);
}

macro_rules! features {
    (
        |$side:ident, $moves:ident, $groups:ident, $enemy_groups:ident|
        $($stage:ident { $(#[doc = $doc:literal] $name:ident / $unit:tt => $measure:expr,)* })*
    ) => {
        pub(super) const FEATURES: &[Feature] = &[$($(
            Feature { name: stringify!($name), doc: $doc.trim_ascii(), unit: $unit, stage: Stage::$stage },
        )*)*];

        #[allow(non_camel_case_types)]
        enum Index { $($($name,)*)* }

        /// Measures the features of every stage up to `last`.
        #[inline(always)]
        #[allow(unused_variables, reason = "a feature reads only what it needs")]
        pub(super) fn measure<C: Cpu>(cpu: C, position: &Position, last: Stage, sink: &mut impl Sink) {
            let (us, them) = (position.us(), position.them());
            let sides = [Shape::new(position, us, them), Shape::new(position, them, us)];
            let (moves, groups) = ([(), ()], [(), ()]);
            $(
                if last < Stage::$stage {
                    return;
                }
                features!(@prepare $stage, cpu, position, sides, moves, groups);
                $(
                    let mover = {
                        let ($side, $moves) = (&sides[0], &moves[0]);
                        let ($groups, $enemy_groups) = (&groups[0], &groups[1]);
                        $measure
                    };
                    let other = {
                        let ($side, $moves) = (&sides[1], &moves[1]);
                        let ($groups, $enemy_groups) = (&groups[1], &groups[0]);
                        $measure
                    };
                    sink.take(Index::$name as usize, mover, other);
                )*
            )*
        }
    };
    (@prepare Moves, $cpu:ident, $position:ident, $sides:ident, $moves:ident, $groups:ident) => {
        let $moves = [
            Moves::of($cpu, $position, &$sides[0], $sides[0].own),
            Moves::of($cpu, $position, &$sides[1], $sides[1].own),
        ];
    };
    (@prepare Groups, $cpu:ident, $position:ident, $sides:ident, $moves:ident, $groups:ident) => {
        let $groups = [Groups::new($cpu, $position, &$sides[0]), Groups::new($cpu, $position, &$sides[1])];
    };
    (@prepare $($rest:tt)*) => {};
}

features! {
    |side, moves, groups, enemy_groups|

    Spread {
        /// 1 / (1 + spread)
        concentration / ONE => inverse(1 + side.spread),
        /// The sum of king-move distances to the centre of mass, less the least possible
        spread / 1 => side.spread,
    }
    Shape {
        /// 2×2 windows with three or four pieces, within two squares of the centre of mass
        quads / 1 => quads(side.own & around(side.centre)[2]),
        /// The mean square value, from −0.8 in a corner to 0.5 in the centre
        centralisation / (100 * ONE) => side.mean(square_values(side)),
        /// The area of the smallest rectangle around the pieces
        uniformity / 1 => bounding_area(side.own),
        /// The mean number of own neighbours
        connectedness / ONE => side.mean(2 * touching_pairs(side.own)),
        /// Enemy edge pieces blocked toward the centre: 1 for two directions, 2 for three
        walls / 1 => walls(side),
        /// The king-move distance of the centre of mass from the board's centre
        centre_of_mass / 2 => off_centre(side),
        /// The number of pieces
        pieces / 1 => side.pieces,
        /// 1 / pieces
        scarcity / ONE => inverse(side.pieces),
    }
    Moves {
        /// Moves: a capture counts double, a move to an edge half, one along it half again
        mobility / 4 => mobility(side, moves, !Bitboard::EMPTY) + mobility(side, moves, side.enemy),
        /// Moves that land beside a square that the side now holds
        joining_moves / 1 => moves.onto(side.own.neighbours()),
        /// Enemy pieces with just two own neighbours that touch this side and can be captured
        cutting_captures / 1 => count(moves.squares() & side.own.grown() & links(side.enemy)),
        /// Squares within one step of the centre of mass that a move lands on
        home_squares / 1 => count(moves.squares() & around(side.centre)[1]),
    }
    Groups {
        /// The number of groups
        groups / 1 => groups.count,
        /// 1 / groups
        wholeness / ONE => inverse(groups.count),
        /// Pieces outside the largest group
        strays / 1 => count(groups.strays),
        /// 1 / (1 + strays)
        unity / ONE => inverse(1 + count(groups.strays)),
        /// 1 / (1 + the squares between each stray and the largest group, round enemies, up to 4)
        closeness / ONE => inverse(1 + stray_gaps(side, groups)),
        /// The mean number of a stray's moves
        stray_mobility / ONE => groups.stray_moves.onto(!Bitboard::EMPTY) * inverse(count(groups.strays)),
        /// The mean number of a stray's moves that land beside the largest group
        stray_joins / ONE => groups.stray_moves.onto(groups.main.grown()) * inverse(count(groups.strays)),
        /// Squares beside the largest group that a stray can land on
        stray_entries / 1 => count(groups.stray_moves.squares() & groups.main.grown()),
        /// Pieces of the enemy's largest group that can be captured, over 1 + the enemy's strays
        urgent_targets / ONE => count(moves.squares() & enemy_groups.main) * inverse(1 + count(enemy_groups.strays)),
        /// Squares that a move lands on and that touch both a stray and the largest group, over groups
        bridges / ONE => count(groups.main.grown() & groups.strays.grown() & moves.squares()) * inverse(groups.count),
        /// Captures by a stray that land beside the largest group
        joining_captures / 1 => count(groups.stray_moves.squares() & groups.main.grown() & side.enemy),
    }
}

/// The squares whose neighbour to the east is in `pieces`.
#[inline(always)]
fn west_of(pieces: Bitboard) -> u64 {
    (pieces.0 & !FILE_A) >> 1
}

#[inline(always)]
fn quads(pieces: Bitboard) -> i32 {
    let (both, either) = (pieces.0 & west_of(pieces), pieces.0 & !FILE_H | west_of(pieces));
    count(Bitboard(both & either >> 8 | either & both >> 8))
}

#[inline(always)]
fn square_values(side: &Shape) -> i32 {
    let (board, on) = (side.board, |area| count(side.own & area));
    let inside = 30 * on(board.inner[0]) + 15 * on(board.inner[1]) + 25 * on(board.inner[2]);
    inside - 20 * side.pieces - 5 * on(board.beside_corners) - 60 * on(board.corners)
}

#[inline(always)]
fn bounding_area(pieces: Bitboard) -> i32 {
    let halves = pieces.0 | pieces.0 >> 32;
    let quarters = halves | halves >> 16;
    let files = (quarters | quarters >> 8) as u8;
    let width = 8 - files.leading_zeros() as i32 - files.trailing_zeros() as i32;
    let height = 8 - pieces.0.leading_zeros() as i32 / 8 - pieces.0.trailing_zeros() as i32 / 8;
    width * height
}

#[inline(always)]
fn touching_pairs(pieces: Bitboard) -> i32 {
    let (beside, with) = (west_of(pieces), |others| count(pieces & Bitboard(others)));
    with(beside) + with(pieces.0 >> 8) + with(beside >> 8) + with(beside << 8)
}

#[inline(always)]
fn walls(side: &Shape) -> i32 {
    let (own, board) = (side.own.0, side.board);
    // Each is the set of squares that have one of our pieces in that direction.
    let (north, south, east, west) = (own >> 8, own << 8, west_of(side.own), (own & !FILE_H) << 1);
    let (on_files, on_ranks) = (board.west.0 | board.east.0, board.south.0 | board.north.0);
    let across = east & board.west.0 | west & board.east.0;
    let along = north & board.south.0 | south & board.north.0;
    let ahead = across | along & !on_files;
    let left = across >> 8 | (along & !FILE_A) >> 1 & !on_files;
    let right = across << 8 | (along & !FILE_H) << 1 & !on_files;
    // From a corner the way in is ahead, along the other edge, and the one diagonal.
    let corners = on_files & on_ranks;
    let (left, right) = (left | right & corners, right & !corners | along & corners);
    let blocked = |squares| count(side.enemy & Bitboard(squares));
    blocked(ahead & (left | right) | left & right) + blocked(ahead & left & right)
}

#[inline(always)]
fn off_centre(side: &Shape) -> i32 {
    let doubled = |coordinate: u8| (2 * i32::from(coordinate) + 1 - side.board.size).abs();
    doubled(side.centre.file()).max(doubled(side.centre.rank()))
}

/// Quarters of a move, over the moves into `area`.
#[inline(always)]
fn mobility(side: &Shape, moves: &Moves, area: Bitboard) -> i32 {
    4 * moves.onto(area)
        - 2 * moves.onto(area & side.board.edge)
        - moves.along_edges(side.board, area)
}

#[inline(always)]
fn stray_gaps(side: &Shape, groups: &Groups) -> i32 {
    let open = (side.board.edge | side.board.inner[0]) & !side.enemy;
    let (mut reached, mut gaps) = (groups.main.grown() & open, count(groups.strays));
    for _ in 0..3 {
        reached = reached.grown() & open;
        gaps += count(groups.strays & !reached);
    }
    gaps
}

/// The pieces with exactly two own neighbours, whose loss is likely to split a group.
#[inline(always)]
fn links(pieces: Bitboard) -> Bitboard {
    let (own, east, west) = (pieces.0, west_of(pieces), (pieces.0 & !FILE_H) << 1);
    let (mut one, mut two, mut three) = (east | west, east & west, 0);
    for others in [own >> 8, own << 8, east >> 8, east << 8, west >> 8, west << 8] {
        three |= two & others;
        two |= one & others;
        one |= others;
    }
    Bitboard(own & two & !three)
}
