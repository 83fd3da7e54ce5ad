//! All moves as first, for RAVE (Gelly and Silver 2011).

use super::interface::{Nodes, Statistic};
use crate::mcts::{
    Descent, Simulation,
    move_table::{Mean, MovesSince, code},
};

#[derive(Clone)]
pub(in crate::mcts) struct Amaf;

impl Statistic for Amaf {
    type Data = Mean;

    const NAMES: &'static [(&'static str, &'static str)] = &[
        (
            "amaf",
            "The mean result of the parent's simulations in which this side played the move at any time, or 0.5",
        ),
        ("amaf_n", "The number of those simulations"),
    ];

    fn back_up(&mut self, simulation: &Simulation, nodes: &mut Nodes<Mean>) {
        let mut played = MovesSince::end_of(simulation);
        for (ply, &parent) in simulation.path().iter().enumerate().rev() {
            played.extend_back_to(ply);
            for child in nodes.children(parent) {
                if played.contains(code(simulation.mover(ply), nodes.node(child).mv())) {
                    nodes[child].add(simulation.result(ply));
                }
            }
        }
    }

    fn values(&self, name: &str, descent: &Descent, nodes: &Nodes<Mean>, values: &mut [f32]) {
        let read = Mean::reader(name);
        for (value, child) in values.iter_mut().zip(nodes.children(descent.node())) {
            *value = read(&nodes[child]);
        }
    }
}
