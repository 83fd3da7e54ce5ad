//! Which move to try first.

use arrayvec::ArrayVec;
use loa_core::{Bitboard, Color, Move, Position, fast::Landings};

use super::{MAX_PLY, options::Options};

const HISTORY_CAP: i32 = 16_384;
const KILLER_BONUS: i32 = 12_000;
const COUNTER_BONUS: i32 = 6_000;

/// Killer moves, counter-moves and the history table, kept through one game.
pub(super) struct MoveHistory {
    killers: [[Move; 2]; MAX_PLY],
    counters: [[Move; 64 * 64]; 2],
    history: [[i16; 64 * 64]; 2],
}

#[inline(always)]
fn index(mv: Move) -> usize {
    mv.origin().index() | mv.target().index() << 6
}

impl MoveHistory {
    pub(super) fn new() -> Box<Self> {
        Box::new(Self {
            killers: [[Move::PASS; 2]; MAX_PLY],
            counters: [[Move::PASS; 64 * 64]; 2],
            history: [[0; 64 * 64]; 2],
        })
    }

    pub(super) fn begin_search(&mut self) {
        self.killers.fill([Move::PASS; 2]);
    }

    #[inline(always)]
    pub(super) fn history(&self, side: Color, mv: Move) -> i32 {
        self.history[side.index()][index(mv)].into()
    }

    /// Rewards the move that cut off, and marks down those that were tried before it.
    #[inline(always)]
    pub(super) fn update(
        &mut self,
        options: &Options,
        at: Context,
        cutoff: Move,
        failed: &[Move],
        depth: i32,
    ) {
        let killers = &mut self.killers[at.ply];
        if options.killers && killers[0] != cutoff {
            *killers = [cutoff, killers[0]];
        }
        if options.counter_moves {
            self.counters[at.side.index()][index(at.previous)] = cutoff;
        }
        if options.history {
            let bonus = (60 * depth * depth + 100).min(2400);
            let mut adjust = |mv: Move, change: i32| {
                let score = &mut self.history[at.side.index()][index(mv)];
                // The nearer a score is to the cap, the less it moves that way.
                *score += (change - i32::from(*score) * bonus / HISTORY_CAP) as i16;
            };
            adjust(cutoff, bonus);
            failed.iter().for_each(|&mv| adjust(mv, -bonus));
        }
    }

    /// Gives the picker every move that lands in `area`, but for `skip`.
    #[inline(always)]
    pub(super) fn score_moves(
        &self,
        picker: &mut MovePicker,
        [approach_bonus, capture_bonus]: [i32; 2],
        at: Context,
        position: &Position,
        (landings, area): (&Landings, Bitboard),
        skip: Move,
    ) {
        let [first_killer, second_killer] = self.killers[at.ply];
        let counter = self.counters[at.side.index()][index(at.previous)];
        let distances = &DISTANCES[position.us().centre_of_mass().index()];
        position.each_move_onto(
            landings,
            area,
            #[inline(always)]
            |mv| {
                let approach = distances[mv.origin().index()] - distances[mv.target().index()];
                let priority = self.history(at.side, mv)
                    + approach_bonus * i32::from(approach) / 4
                    + capture_bonus * i32::from(mv.is_capture())
                    + KILLER_BONUS * i32::from(mv == first_killer)
                    + KILLER_BONUS / 2 * i32::from(mv == second_killer)
                    + COUNTER_BONUS * i32::from(mv == counter);
                if mv != skip {
                    picker.push(mv, priority);
                }
            },
        );
    }
}

/// Between squares, in quarters of a step: nearly the straight-line distance.
static DISTANCES: [[i8; 64]; 64] = {
    let mut table = [[0; 64]; 64];
    let mut pair = 0_usize;
    while pair < 64 * 64 {
        let (a, b) = (pair / 64, pair % 64);
        let (files, ranks) = ((a % 8).abs_diff(b % 8), (a / 8).abs_diff(b / 8));
        table[a][b] = if files > ranks { 4 * files + ranks } else { 4 * ranks + files } as i8;
        pair += 1;
    }
    table
};

/// Where in the search a move is being chosen.
#[derive(Clone, Copy)]
pub(super) struct Context {
    pub(super) side: Color,
    pub(super) ply: usize,
    pub(super) previous: Move,
}

/// Moves by falling priority, sorted only as far as they are taken.
#[derive(Default)]
pub(super) struct MovePicker {
    moves: ArrayVec<Move, 256>,
    /// A priority above a move's place in `moves`, so that the greatest key names its move.
    keys: ArrayVec<i32, 256>,
    last_place: usize,
}

impl MovePicker {
    #[inline(always)]
    pub(super) fn push(&mut self, mv: Move, priority: i32) {
        self.keys.push(priority << 8 | (255 - self.moves.len() as i32));
        self.moves.push(mv);
    }

    /// Adds to the priority of each move. Call it before any is taken.
    #[inline(always)]
    pub(super) fn boost(&mut self, mut bonus: impl FnMut(Move) -> i32) {
        for (key, &mv) in self.keys.iter_mut().zip(&self.moves) {
            *key += bonus(mv) << 8;
        }
    }

    /// Every move given, taken or not.
    #[inline(always)]
    pub(super) fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// Where among those the last one taken is.
    #[inline(always)]
    pub(super) fn last_place(&self) -> usize {
        self.last_place
    }

    #[inline(always)]
    pub(super) fn pop(&mut self) -> Option<Move> {
        let mut best = i32::MIN;
        for &key in &self.keys {
            best = best.max(key);
        }
        if best == i32::MIN {
            return None;
        }
        let place = 255 - (best & 255) as usize;
        (self.keys[place], self.last_place) = (i32::MIN, place);
        Some(self.moves[place])
    }
}
