//! A new statistic for formulas: a mean that forgets, so that later simulations count for more.
//!
//! `select=recent_q + c * sqrt(ln(parent_n) / n)` then selects by it.

use loa_agents::{
    Param,
    mcts::{Descent, Nodes, Simulation, Statistic},
    parameters,
};

parameters! {
    pub struct Recent {
        /// What is left of an earlier result's weight after each new one
        decay: f32 = Param::number(0.99, 0.0..=1.0).step(0.01),
    }
}

/// What each node keeps.
#[derive(Default)]
pub struct Sums {
    results: f32,
    weight: f32,
}

impl Statistic for Recent {
    type Data = Sums;

    const NAMES: &'static [(&'static str, &'static str)] =
        &[("recent_q", "The child's mean result, weighted toward the latest")];

    fn back_up(&mut self, simulation: &Simulation, nodes: &mut Nodes<Sums>) {
        for (node, result) in simulation.results() {
            let sums = &mut nodes[node];
            sums.results = self.decay * sums.results + result;
            sums.weight = self.decay * sums.weight + 1.0;
        }
    }

    fn values(&self, _name: &str, descent: &Descent, nodes: &Nodes<Sums>, values: &mut [f32]) {
        for (value, child) in values.iter_mut().zip(nodes.children(descent.node())) {
            let Sums { results, weight } = nodes[child];
            *value = if weight > 0.0 { results / weight } else { 0.5 };
        }
    }
}
