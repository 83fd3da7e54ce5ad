//! Finding the move at which a game was really lost.

use loa_agents::Limits;
use loa_core::Game;
use loa_proof::Value;
use serde::Serialize;

use crate::{Row, Solver};

/// Going back, the positions only get harder, so it stops after this many unknown in a row.
const PATIENCE: usize = 2;

/// The proved values of a game's last positions.
#[derive(Clone, Debug, Serialize)]
pub struct Postmortem {
    /// In the game's order.
    pub positions: Vec<Row>,
    /// The ply, counted from 1, after which one side is proved lost for the rest of the game.
    /// It is 0 if that side was lost from the start.
    pub lost_at: Option<u64>,
    /// Whether that side was proved not to be lost before it. If not, it may have been lost earlier.
    pub exact: bool,
}

impl Solver {
    /// Solves a game's positions from the last one back, with `limits` on each, and tells `report`
    /// how many are done.
    pub fn postmortem(
        &self,
        game: &Game,
        limits: &Limits,
        mut report: impl FnMut(usize),
    ) -> Postmortem {
        let (mut game, mut positions, mut winners) = (game.clone(), Vec::new(), Vec::new());
        loop {
            let solution = self.solve(&game, limits, &());
            positions.push(Row::new(game.moves().len() as u64 + 1, &game, &solution));
            winners.push(solution.proof.ok().map(|proof| match proof.value() {
                Value::Win => Some(game.turn()),
                Value::Loss => Some(!game.turn()),
                Value::Draw => None,
            }));
            report(positions.len());
            if winners.ends_with(&[None; PATIENCE]) || game.undo().is_none() {
                break;
            }
        }
        let winner = winners.iter().flatten().next().copied().flatten();
        let is_other = |it: &Option<_>| it.is_some_and(|it| it != winner);
        // An unknown value breaks the run: the game may have changed hands there.
        let run = (0..winners.len()).skip_while(|&at| winners[at].is_none());
        let run = run.take_while(|&at| winners[at] == Some(winner));
        let first = run.last().filter(|_| winner.is_some());
        let exact = first.is_some_and(|first| winners.get(first + 1).is_none_or(is_other));
        let lost_at = first.map(|first| positions[first].played);
        positions.reverse();
        Postmortem { positions, lost_at, exact }
    }
}
