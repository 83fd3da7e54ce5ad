//! The proved value of each move in a position.

use loa_core::Game;
use loa_solver::{Solver, Value};
use serde_json::{Map, json};

use super::of_nodes;
use crate::{Result, jobs::Job};

/// Every open move gets each of these in turn, so that the easy ones are marked first.
const NODES: [u64; 4] = [10_000, 100_000, 1_000_000, 10_000_000];
const MEMORY_BYTES: usize = 256 << 20;

pub(super) fn run(game: &Game, job: &Job) -> Result<()> {
    let mut solver = Solver::new("").map_err(|error| error.to_string())?;
    solver.memory = MEMORY_BYTES;
    let mut proved = Map::new();
    for nodes in NODES {
        for &mv in &game.legal_moves() {
            if job.is_stopped() {
                return Ok(());
            }
            if proved.contains_key(&mv.to_string()) {
                continue;
            }
            let mut after = game.clone();
            after.play(mv).map_err(|error| error.to_string())?;
            let solution = solver.solve(&after, &job.stopping(&of_nodes(nodes)), &());
            let Ok(proof) = solution.proof else { continue };
            // The proof's value is the opponent's.
            let value = match proof.value() {
                Value::Loss => "won",
                Value::Draw => "drawn",
                Value::Win => "lost",
            };
            let plies = proof.plies().map(|plies| plies + 1);
            proved.insert(mv.to_string(), json!({ "value": value, "plies": plies }));
            job.publish(proved.clone().into());
        }
    }
    Ok(())
}
