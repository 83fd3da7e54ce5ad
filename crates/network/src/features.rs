//! What the network is told of a position and of a move: the numbers of the inputs that are on.
//!
//! Connection is a hard thing to learn from bare squares, so pieces come with their groups.
//! Stored networks depend on every number here.

use loa_core::{Bitboard, Move, Position, Square, fast::Cpu};

use crate::shape::{AROUND, Shape};

/// A piece is alone, in a lesser group, at a tip of the largest or within it, and safe or attacked.
const STATES: usize = 8;
/// Offsets of up to five files and ranks either way.
const OFFSETS: usize = 11 * 11;

// Where each family of inputs starts among those of one side.
const PIECE_BY_SQUARE: usize = 0;
const PIECE_BY_OFFSET: usize = PIECE_BY_SQUARE + STATES * 64;
const JOINING_SQUARE: usize = PIECE_BY_OFFSET + STATES * OFFSETS;
const PIECES_AND_STRAYS: usize = JOINING_SQUARE + 64;
const STRAYS_GROUPS_AND_JOINS: usize = PIECES_AND_STRAYS + 13 * 8;
const MOVES: usize = STRAYS_GROUPS_AND_JOINS + 8 * 6 * 4;
const STRAYS_AND_THEIR_MOVES: usize = MOVES + 24;
const SIDE: usize = STRAYS_AND_THEIR_MOVES + 8 * 12;
// The mover's inputs and the other side's are followed by these.
const CENTRES: usize = 2 * SIDE;
const SMALL_BOARD: usize = CENTRES + OFFSETS;
/// The number of a position's inputs.
pub const INPUTS: usize = SMALL_BOARD + 4;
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

/// By board size, the 8×8 square as far from the nearer edges, so that all sizes share their inputs.
static SQUARES: [[u8; 64]; 9] = {
    const fn spread(line: usize, size: usize) -> usize {
        if 2 * line < size { line } else { (line + 8 - size) % 8 }
    }
    let (mut table, mut index) = ([[0; 64]; 9], 0);
    while index < 9 * 64 {
        let (size, square) = (index / 64, index % 64);
        table[size][square] = (spread(square % 8, size) + 8 * spread(square / 8, size)) as u8;
        index += 1;
    }
    table
};

/// By centre and square, the offset of one from the other.
static OFFSET: [[u8; 64]; 64] = {
    const fn along(centre: usize, line: usize) -> usize {
        let offset = (line + 5).saturating_sub(centre);
        if offset > 10 { 10 } else { offset }
    }
    let (mut table, mut index) = ([[0; 64]; 64], 0);
    while index < 64 * 64 {
        let (centre, square) = (index / 64, index % 64);
        table[centre][square] =
            (along(centre % 8, square % 8) + 11 * along(centre / 8, square / 8)) as u8;
        index += 1;
    }
    table
};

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
    /// Where any piece can land, and in how many moves.
    reach: Bitboard,
    moves: u32,
    /// The same for the strays, which are the pieces outside the largest group.
    stray_reach: Bitboard,
    stray_moves: u32,
}

impl Side {
    #[inline(always)]
    fn new<C: Cpu>(cpu: C, position: &Position, shape: Shape, enemy: Bitboard) -> Self {
        let Shape { own, main, .. } = shape;
        let all = position.landings_of(cpu, own, own, enemy);
        let strays = position.landings_of(cpu, own ^ main, own, enemy);
        Self {
            shape,
            reach: all.squares(),
            moves: all.count(),
            stray_reach: strays.squares(),
            stray_moves: strays.count(),
        }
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
    fn offset(&self, square: Square) -> usize {
        OFFSET[self.shape.centre.index()][square.index()].into()
    }
}

/// A position as the network sees it, from the side to move.
#[derive(Clone, Copy)]
pub struct Features {
    sides: [Side; 2],
    size: u8,
}

impl Features {
    /// Looks at a position.
    #[inline(always)]
    pub fn new<C: Cpu>(cpu: C, position: &Position) -> Self {
        Self::with_shapes(cpu, position, [Shape::new(position.us()), Shape::new(position.them())])
    }

    /// The same, given the shapes of the mover's pieces and of the other side's.
    #[inline(always)]
    pub(crate) fn with_shapes<C: Cpu>(cpu: C, position: &Position, [us, them]: [Shape; 2]) -> Self {
        let sides =
            [Side::new(cpu, position, us, them.own), Side::new(cpu, position, them, us.own)];
        Self { sides, size: position.size() }
    }

    #[inline(always)]
    pub(crate) fn are_of(&self, position: &Position) -> bool {
        (self.sides[0].shape.own, self.sides[1].shape.own, self.size)
            == (position.us(), position.them(), position.size())
    }

    /// Gives `on` each input that is on.
    #[inline(always)]
    pub fn each_input(&self, mut on: impl FnMut(usize)) {
        let ([us, them], squares) = (&self.sides, &SQUARES[usize::from(self.size)]);
        for (first, side, enemy) in [(0, us, them), (SIDE, them, us)] {
            for piece in side.shape.own {
                let state = side.state(piece, enemy);
                on(first + PIECE_BY_SQUARE + 64 * state + usize::from(squares[piece.index()]));
                on(first + PIECE_BY_OFFSET + OFFSETS * state + side.offset(piece));
            }
            for square in side.joining() {
                on(first + JOINING_SQUARE + usize::from(squares[square.index()]));
            }
            let strays = at_most((side.shape.own ^ side.shape.main).len(), 7);
            let (groups, joins) =
                (at_most(side.shape.groups - 1, 5), at_most(side.joining().len(), 3));
            on(first + PIECES_AND_STRAYS + 8 * at_most(side.shape.own.len(), 12) + strays);
            on(first + STRAYS_GROUPS_AND_JOINS + 24 * strays + 4 * groups + joins);
            on(first + MOVES + at_most(side.moves / 2, 23));
            on(first + STRAYS_AND_THEIR_MOVES + 12 * strays + at_most(side.stray_moves / 2, 11));
        }
        on(CENTRES + us.offset(them.shape.centre));
        if self.size < 8 {
            on(SMALL_BOARD + usize::from(self.size) - 4);
        }
    }

    /// The inputs that are on for a legal move that is not a pass.
    #[inline(always)]
    pub fn move_inputs(&self, mv: Move) -> [usize; ACTIVE_IN_MOVE] {
        let ([us, them], squares) = (&self.sides, &SQUARES[usize::from(self.size)]);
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
            ORIGIN_BY_SQUARE + 64 * state + usize::from(squares[origin.index()]),
            TARGET_BY_SQUARE + 64 * (joins + 2 * captures) + usize::from(squares[target.index()]),
            ORIGIN_BY_OFFSET + OFFSETS * bit(us.shape.main, origin) + us.offset(origin),
            TARGET_BY_OFFSET + OFFSETS * bit(us.shape.main, origin) + us.offset(target),
            TARGET_BY_ENEMY_OFFSET + OFFSETS * captures + them.offset(target),
            KIND_OF_MOVE + 40 * state + 8 * victim + landing,
            NEIGHBOURS + neighbours,
        ]
    }
}
