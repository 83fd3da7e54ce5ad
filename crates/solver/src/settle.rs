//! Sorting a position's moves into those that keep its value and those that do not.

use loa_agents::Limits;
use loa_core::{Game, Move};
use loa_proof::Value;

use crate::solver::Solver;

/// A position's legal moves, by what is proved of them.
#[derive(Clone, Debug, Default)]
pub struct SettledMoves {
    /// Those that keep the position's value. In a lost position, that is all of them.
    pub best: Vec<Move>,
    /// Those that give some of it away.
    pub worse: Vec<Move>,
    /// Those after which the value stayed unknown.
    pub unsettled: Vec<Move>,
    /// The nodes that they took together.
    pub nodes: u64,
}

impl Solver {
    /// Solves the position after each move of `game`, with `limits` on each. `value` is the game's
    /// own, and its proof may have shown already that `proved_move` keeps it.
    pub fn settle_moves(
        &self,
        game: &Game,
        value: Value,
        proved_move: Option<Move>,
        limits: &Limits,
    ) -> SettledMoves {
        let opponents_value = match value {
            Value::Win => Value::Loss,
            Value::Draw => Value::Draw,
            Value::Loss => Value::Win,
        };
        let mut settled = SettledMoves::default();
        for &mv in &game.legal_moves() {
            if value == Value::Loss || proved_move == Some(mv) {
                settled.best.push(mv);
                continue;
            }
            let mut next = game.clone();
            next.play(mv).expect("the move is legal");
            let solution = self.solve(&next, limits, &());
            settled.nodes += solution.nodes;
            match solution.proof {
                Ok(proof) if proof.value() == opponents_value => settled.best.push(mv),
                Ok(_) => settled.worse.push(mv),
                Err(_) => settled.unsettled.push(mv),
            }
        }
        settled
    }
}
