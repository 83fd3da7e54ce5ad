//! What the network is told of a position and of a move: the numbers of the inputs that are on.
//!
//! Connection is a hard thing to learn from bare squares, so pieces come with their groups.
//! Stored networks depend on every number here.

use loa_core::{Bitboard, Move, Position, Square, fast::Cpu};

use crate::{
    Architecture,
    shape::{AROUND, Shape},
    view::{Numbering, OFFSETS, View},
};

/// A piece is alone, in a lesser group, at a tip of the largest or within it, and safe or attacked.
const STATES: usize = 8;
/// With its square, `loa-2` is told whether a piece is a stray, whether it touches an enemy, and
/// whether it is safe, attacked, or attacked and defended.
const SAFETY_STATES: usize = 12;
/// With its offset, it is told the piece's state, and of a stray whether it can join at once.
const JOINING_STATES: usize = 12;

// Each side's inputs begin with its pieces by square, its pieces by offset, and the squares on
// which a stray can join. These counts follow.
const PIECES_AND_STRAYS: usize = 0;
const STRAYS_GROUPS_AND_JOINS: usize = PIECES_AND_STRAYS + 13 * 8;
const MOVES: usize = STRAYS_GROUPS_AND_JOINS + 8 * 6 * 4;
const STRAYS_AND_THEIR_MOVES: usize = MOVES + 24;
const COUNTS: usize = STRAYS_AND_THEIR_MOVES + 8 * 12;
// The mover's inputs and the other side's are followed by these.
const CENTRES: usize = 0;
const SMALL_BOARD: usize = CENTRES + OFFSETS;
const AFTER_SIDES: usize = SMALL_BOARD + 4;
/// No architecture has more inputs.
pub(crate) const MOST_INPUTS: usize = Architecture::Loa2.inputs();
/// No more are on at once: two for each piece, two for each empty square, and the counts.
pub(crate) const MOST_ACTIVE: usize = 2 * 64 + 64 + 10;

const ORIGIN_BY_SQUARE: usize = 0;
const TARGET_BY_SQUARE: usize = ORIGIN_BY_SQUARE + STATES * 64;
const ORIGIN_BY_OFFSET: usize = TARGET_BY_SQUARE + 4 * 64;
const TARGET_BY_OFFSET: usize = ORIGIN_BY_OFFSET + 2 * OFFSETS;
const TARGET_BY_ENEMY_OFFSET: usize = TARGET_BY_OFFSET + 2 * OFFSETS;
const KIND_OF_MOVE: usize = TARGET_BY_ENEMY_OFFSET + 2 * OFFSETS;
const NEIGHBOURS: usize = KIND_OF_MOVE + STATES * 5 * 8;
/// The number of a move's inputs.
pub const MOVE_INPUTS: usize = NEIGHBOURS + 4 * 4 * 4 * 4;
/// How many of them are on.
pub const ACTIVE_IN_MOVE: usize = 7;

impl Architecture {
    /// The number of a position's inputs.
    pub const fn inputs(self) -> usize {
        2 * (self.square_inputs() + COUNTS) + AFTER_SIDES
    }

    const fn square_inputs(self) -> usize {
        match self {
            Self::Loa1 => STATES * 64 + STATES * OFFSETS + 64,
            Self::Loa2 => SAFETY_STATES * 64 + JOINING_STATES * OFFSETS + 2 * 64,
        }
    }
}

#[inline(always)]
fn bit(squares: Bitboard, square: Square) -> usize {
    (squares.0 >> square.index() & 1) as usize
}

#[inline(always)]
fn at_most(count: u32, most: u32) -> usize {
    count.min(most) as usize
}

#[derive(Clone, Copy)]
struct Side {
    shape: Shape,
    offsets: &'static Numbering,
    /// Where any piece can land, or could if a friend that stands there were taken.
    reach: Bitboard,
    moves: u32,
    /// Where the strays can land, which are the pieces outside the largest group.
    stray_reach: Bitboard,
    stray_moves: u32,
    /// The strays that can join the largest group in one move. Only `loa-2` looks for them.
    joiners: Bitboard,
}

impl Side {
    #[inline(always)]
    fn new<C: Cpu>(cpu: C, position: &Position, view: View, shape: Shape, enemy: Bitboard) -> Self {
        let Shape { own, main, .. } = shape;
        let all = position.landings_of(cpu, own, Bitboard::EMPTY, enemy);
        let strays = position.landings_of(cpu, own ^ main, own, enemy);
        Self {
            shape,
            offsets: view.offsets(&shape),
            reach: all.squares(),
            moves: all.count_onto(!own),
            stray_reach: strays.squares(),
            stray_moves: strays.count(),
            joiners: Bitboard::EMPTY,
        }
    }

    /// A line's count is the same all along it, so a move back from its target finds its piece.
    #[inline(always)]
    fn find_joiners<C: Cpu>(&mut self, cpu: C, position: &Position, enemy: Bitboard) {
        let strays = self.shape.own ^ self.shape.main;
        let targets = self.shape.main.grown() & position.squares() & !self.shape.own;
        self.joiners = position.landings_of(cpu, targets, !strays, enemy).squares();
    }

    /// The squares on which a stray can join the largest group.
    #[inline(always)]
    fn joining(&self) -> Bitboard {
        self.stray_reach & self.shape.main.grown()
    }

    #[inline(always)]
    fn state(&self, piece: Square, enemy: &Self) -> usize {
        bit(self.shape.attached, piece)
            + 2 * bit(self.shape.main, piece)
            + 4 * bit(enemy.reach, piece)
    }

    #[inline(always)]
    fn safety_state(&self, piece: Square, enemy: &Self) -> usize {
        bit(self.shape.main, piece)
            + 2 * bit(enemy.shape.own.neighbours(), piece)
            + 4 * bit(enemy.reach & !self.reach, piece)
            + 8 * bit(enemy.reach & self.reach, piece)
    }

    #[inline(always)]
    fn joining_state(&self, piece: Square, enemy: &Self) -> usize {
        bit(self.shape.attached, piece)
            + 2 * bit(enemy.reach, piece)
            + 4 * bit(self.shape.main, piece)
            + 8 * bit(self.joiners, piece)
    }

    #[inline(always)]
    fn offset(&self, square: Square) -> usize {
        self.offsets[square.index()].into()
    }
}

/// A position as the network sees it, from the side to move.
#[derive(Clone, Copy)]
pub struct Features {
    architecture: Architecture,
    sides: [Side; 2],
    size: u8,
    squares: &'static Numbering,
}

impl Features {
    /// Looks at a position.
    #[inline(always)]
    pub fn new<C: Cpu>(cpu: C, architecture: Architecture, position: &Position) -> Self {
        let shapes = [Shape::new(position.us()), Shape::new(position.them())];
        Self::with_shapes(cpu, architecture, position, shapes)
    }

    /// The same, given the shapes of the mover's pieces and of the other side's.
    #[inline(always)]
    pub(crate) fn with_shapes<C: Cpu>(
        cpu: C,
        architecture: Architecture,
        position: &Position,
        [us, them]: [Shape; 2],
    ) -> Self {
        let view = match architecture {
            Architecture::Loa1 => View::AS_IT_LIES,
            Architecture::Loa2 => View::standard(&us, &them),
        };
        let mut sides = [
            Side::new(cpu, position, view, us, them.own),
            Side::new(cpu, position, view, them, us.own),
        ];
        if architecture == Architecture::Loa2 {
            sides[0].find_joiners(cpu, position, them.own);
            sides[1].find_joiners(cpu, position, us.own);
        }
        let size = position.size();
        Self { architecture, sides, size, squares: view.squares(size) }
    }

    #[inline(always)]
    pub(crate) fn are_of(&self, position: &Position) -> bool {
        (self.sides[0].shape.own, self.sides[1].shape.own, self.size)
            == (position.us(), position.them(), position.size())
    }

    /// Gives `on` each input that is on.
    #[inline(always)]
    pub fn each_input(&self, mut on: impl FnMut(usize)) {
        let [us, them] = &self.sides;
        let square_inputs = self.architecture.square_inputs();
        let side_inputs = square_inputs + COUNTS;
        for (first, side, enemy) in [(0, us, them), (side_inputs, them, us)] {
            match self.architecture {
                Architecture::Loa1 => self.each_square_input_1(side, enemy, first, &mut on),
                Architecture::Loa2 => self.each_square_input_2(side, enemy, first, &mut on),
            }
            let first = first + square_inputs;
            let strays = at_most((side.shape.own ^ side.shape.main).len(), 7);
            let (groups, joins) =
                (at_most(u32::from(side.shape.groups) - 1, 5), at_most(side.joining().len(), 3));
            on(first + PIECES_AND_STRAYS + 8 * at_most(side.shape.own.len(), 12) + strays);
            on(first + STRAYS_GROUPS_AND_JOINS + 24 * strays + 4 * groups + joins);
            on(first + MOVES + at_most(side.moves / 2, 23));
            on(first + STRAYS_AND_THEIR_MOVES + 12 * strays + at_most(side.stray_moves / 2, 11));
        }
        let first = 2 * side_inputs;
        on(first + CENTRES + us.offset(them.shape.centre));
        if self.size < 8 {
            on(first + SMALL_BOARD + usize::from(self.size) - 4);
        }
    }

    /// What `loa-1` is told of one side's squares, numbered from `first`.
    #[inline(always)]
    fn each_square_input_1(
        &self,
        side: &Side,
        enemy: &Side,
        first: usize,
        on: &mut impl FnMut(usize),
    ) {
        let by_offset = first + 64 * STATES;
        for piece in side.shape.own {
            let state = side.state(piece, enemy);
            on(first + 64 * state + self.square(piece));
            on(by_offset + OFFSETS * state + side.offset(piece));
        }
        let joining = by_offset + OFFSETS * STATES;
        for square in side.joining() {
            on(joining + self.square(square));
        }
    }

    /// The same for `loa-2`, which also hears whether the enemy can reach a joining square.
    #[inline(always)]
    fn each_square_input_2(
        &self,
        side: &Side,
        enemy: &Side,
        first: usize,
        on: &mut impl FnMut(usize),
    ) {
        let by_offset = first + 64 * SAFETY_STATES;
        for piece in side.shape.own {
            on(first + 64 * side.safety_state(piece, enemy) + self.square(piece));
            on(by_offset + OFFSETS * side.joining_state(piece, enemy) + side.offset(piece));
        }
        let joining = by_offset + OFFSETS * JOINING_STATES;
        for square in side.joining() {
            on(joining + 64 * bit(enemy.reach, square) + self.square(square));
        }
    }

    #[inline(always)]
    fn square(&self, square: Square) -> usize {
        self.squares[square.index()].into()
    }

    /// The inputs that are on for a legal move that is not a pass.
    #[inline(always)]
    pub fn move_inputs(&self, mv: Move) -> [usize; ACTIVE_IN_MOVE] {
        let [us, them] = &self.sides;
        let (origin, target, captures) = (mv.origin(), mv.target(), usize::from(mv.is_capture()));
        let (state, left, met) =
            (us.state(origin, them), AROUND[origin.index()], AROUND[target.index()]);
        let friends = met & us.shape.own & !Bitboard::from(origin);
        let joins = usize::from(!(friends & us.shape.main).is_empty());
        let meets_stray = usize::from(!(friends & !us.shape.main).is_empty());
        let victim = captures * (1 + them.state(target, us) % 4);
        let landing = joins + 2 * meets_stray + 4 * bit(them.stray_reach, target);
        let count = |squares: Bitboard| at_most(squares.len(), 3);
        let neighbours = count(left & us.shape.own)
            + 4 * count(left & them.shape.own)
            + 16 * count(friends)
            + 64 * count(met & them.shape.own);
        [
            ORIGIN_BY_SQUARE + 64 * state + self.square(origin),
            TARGET_BY_SQUARE + 64 * (joins + 2 * captures) + self.square(target),
            ORIGIN_BY_OFFSET + OFFSETS * bit(us.shape.main, origin) + us.offset(origin),
            TARGET_BY_OFFSET + OFFSETS * bit(us.shape.main, origin) + us.offset(target),
            TARGET_BY_ENEMY_OFFSET + OFFSETS * captures + them.offset(target),
            KIND_OF_MOVE + 40 * state + 8 * victim + landing,
            NEIGHBOURS + neighbours,
        ]
    }
}

#[cfg(test)]
mod tests {
    use loa_core::{Color, Symmetry, fast::Portable};

    use super::*;
    use crate::tests::positions;

    fn sorted_inputs(position: &Position) -> Vec<usize> {
        let mut inputs = Vec::new();
        Features::new(Portable, Architecture::Loa2, position).each_input(|it| inputs.push(it));
        inputs.sort();
        inputs
    }

    #[test]
    fn joiners_and_defended_pieces_are_those_that_the_move_lists_show() {
        let (mut joiners_seen, mut defended_seen) = (0, 0);
        for position in positions(600) {
            let [us, _] = Features::new(Portable, Architecture::Loa2, &position).sides;
            let Shape { own, main, .. } = us.shape;
            let joins =
                |mv: &&Move| !main.contains(mv.origin()) && main.grown().contains(mv.target());
            let joiners: Bitboard =
                position.moves().iter().filter(joins).map(|mv| mv.origin()).collect();
            assert_eq!(us.joiners, joiners, "{position}");
            joiners_seen += joiners.len();

            for piece in own {
                // An enemy in its place leaves the count of every line through it as it was.
                let (rest, enemies) = (own ^ piece.into(), position.them() | piece.into());
                let Ok(taken) = Position::new(position.size(), rest, enemies, Color::Black) else {
                    continue;
                };
                let is_defended = taken.moves().iter().any(|mv| mv.target() == piece);
                assert_eq!(us.reach.contains(piece), is_defended, "{piece} in {position}");
                defended_seen += u32::from(is_defended);
            }
        }
        assert!(joiners_seen > 500 && defended_seen > 500);
    }

    #[test]
    fn loa_2_sees_all_eight_images_alike_unless_a_tie_must_be_broken() {
        let mut compared = [0; 9];
        for position in positions(3000) {
            let images = Symmetry::ALL.map(|symmetry| position.transformed(symmetry));
            // Rounding a centre and choosing among equal groups both depend on the orientation.
            let has_the_same_shapes = Symmetry::ALL.iter().all(|symmetry| {
                [position.us(), position.them()].into_iter().all(|own| {
                    let turn = |squares| symmetry.apply(squares, position.size());
                    let (shape, turned) = (Shape::new(own), Shape::new(turn(own)));
                    turn(shape.main) == turned.main
                        && turn(shape.centre.into()) == turned.centre.into()
                })
            });
            let [east, north] =
                View::displacement(&Shape::new(position.us()), &Shape::new(position.them()));
            if has_the_same_shapes && east != 0 && north != 0 && east.abs() != north.abs() {
                assert!(
                    images.iter().all(|image| sorted_inputs(image) == sorted_inputs(&position)),
                    "{position}"
                );
                compared[usize::from(position.size())] += 1;
            }
        }
        assert!(compared[4..].iter().all(|&count| count > 20), "{compared:?}");
    }
}
