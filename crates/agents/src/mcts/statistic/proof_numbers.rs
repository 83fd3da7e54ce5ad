//! Proof and disproof numbers, for PN-MCTS (Kowalski et al. 2024).
//!
//! The side to move at the root tries to prove a win, and the other side to disprove it, so a draw
//! counts as a disproof. A reused tree may change sides, so a node keeps the numbers for both.

use loa_core::{Color, Position};

use super::interface::{Nodes, Statistic};
use crate::mcts::{Descent, NodeId, Simulation};

const INFINITE: u32 = u32::MAX;

#[derive(Clone, Default)]
pub(in crate::mcts) struct ProofNumbers {
    /// The index of the side to move at the root.
    prover: usize,
}

/// How many leaves must be settled for the side that played a node's move to reach its aim, and
/// how many for it to miss it.
#[derive(Clone, Copy)]
pub(in crate::mcts) struct Numbers {
    to_succeed: u32,
    to_fail: u32,
}

impl Default for Numbers {
    fn default() -> Self {
        Self { to_succeed: 1, to_fail: 1 }
    }
}

/// The numbers of a node whose move `mover` played.
fn numbers(nodes: &Nodes<[Numbers; 2]>, node: NodeId, mover: Color, prover: usize) -> Numbers {
    let is_content = |result: f32| result == 1.0 || result == 0.5 && mover.index() != prover;
    match nodes.node(node).proven() {
        None => nodes[node][prover],
        Some(result) if is_content(result) => Numbers { to_succeed: 0, to_fail: INFINITE },
        Some(_) => Numbers { to_succeed: INFINITE, to_fail: 0 },
    }
}

impl Statistic for ProofNumbers {
    type Data = [Numbers; 2];

    const NAMES: &'static [(&'static str, &'static str)] = &[(
        "pn_rank",
        "The child's rank by proof number, from 1; by disproof number where the root's opponent chooses",
    )];

    const NEEDS_ENDINGS: bool = true;

    fn begin_search(&mut self, root: &Position) {
        self.prover = root.turn().index();
    }

    fn back_up(&mut self, simulation: &Simulation, nodes: &mut Nodes<Self::Data>) {
        for (ply, &parent) in simulation.path().iter().enumerate().rev() {
            if nodes.child_nodes(parent).is_empty() {
                continue;
            }
            for prover in 0..2 {
                // A move succeeds if every reply fails, and fails if any reply succeeds.
                let mut whole = Numbers { to_succeed: 0, to_fail: INFINITE };
                for child in nodes.children(parent) {
                    let reply = numbers(nodes, child, simulation.mover(ply), prover);
                    whole.to_succeed = whole.to_succeed.saturating_add(reply.to_fail);
                    whole.to_fail = whole.to_fail.min(reply.to_succeed);
                }
                nodes[parent][prover] = whole;
            }
        }
    }

    fn values(&self, _: &str, descent: &Descent, nodes: &Nodes<Self::Data>, values: &mut [f32]) {
        let mover = descent.position().turn();
        let needed = |child| numbers(nodes, child, mover, self.prover).to_succeed;
        let needed = Vec::from_iter(nodes.children(descent.node()).map(needed));
        // Equal numbers share the best of their ranks.
        for (rank, &own) in values.iter_mut().zip(&needed) {
            *rank = (1 + needed.iter().map(|&other| u32::from(other < own)).sum::<u32>()) as f32;
        }
    }
}
