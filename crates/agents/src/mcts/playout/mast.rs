//! The move-average sampling technique (Finnsson and Björnsson 2008), in its ε-greedy form.

use arrayvec::ArrayVec;
use loa_core::{Move, Position};
use rand::Rng as _;

use super::{cursor::Cursor, interface::Playout};
use crate::mcts::{
    Simulation,
    move_table::{MoveTable, code},
};

#[derive(Clone, Default)]
pub(in crate::mcts) struct Mast(MoveTable);

impl Mast {
    /// A move that has never been played counts as a win, so that it will be.
    #[inline(always)]
    pub(super) fn score(&self, code: usize) -> f32 {
        if self.0[code].count == 0 { 1.0 } else { self.0[code].value }
    }
}

/// The move with the best score, drawn at random among equals.
#[inline(always)]
pub(super) fn best_move(cursor: &mut Cursor, score: impl Fn(Move) -> f32) -> Move {
    let (mut best, mut best_score) = (ArrayVec::<Move, 256>::new(), f32::NEG_INFINITY);
    for &mv in &cursor.legal_moves() {
        let score = score(mv);
        if score > best_score {
            best.clear();
            best_score = score;
        }
        if score == best_score {
            best.push(mv);
        }
    }
    best[cursor.rng().random_range(0..best.len() as u32) as usize]
}

impl Playout for Mast {
    const EPSILON: f64 = 0.4;

    fn begin_search(&mut self, _: &Position) {
        self.0 = MoveTable::default();
    }

    fn choose(&mut self, cursor: &mut Cursor) -> Move {
        let mover = cursor.position().turn();
        best_move(cursor, |mv| self.score(code(mover, mv)))
    }

    fn learn(&mut self, simulation: &Simulation) {
        for (ply, &mv) in simulation.moves().iter().enumerate() {
            self.0[code(simulation.mover(ply), mv)].add(simulation.result(ply));
        }
    }
}
