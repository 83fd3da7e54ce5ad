//! The variance of a child's results, for UCB1-Tuned.

use super::interface::{Nodes, Statistic};
use crate::mcts::{Descent, Simulation, move_table::Mean};

#[derive(Clone)]
pub(in crate::mcts) struct Variance;

#[derive(Default)]
pub(in crate::mcts) struct Moments {
    mean: Mean,
    squared_deviations: f32,
}

impl Statistic for Variance {
    type Data = Moments;

    const NAMES: &'static [(&'static str, &'static str)] =
        &[("variance", "The variance of the child's results, or 0 before any")];

    fn back_up(&mut self, simulation: &Simulation, nodes: &mut Nodes<Moments>) {
        for (node, result) in simulation.results() {
            // This is Welford's update, which loses nothing to cancellation.
            let Moments { mean, squared_deviations } = &mut nodes[node];
            let deviation = result - mean.value;
            mean.add(result);
            *squared_deviations += deviation * (result - mean.value);
        }
    }

    fn values(&self, _: &str, descent: &Descent, nodes: &Nodes<Moments>, values: &mut [f32]) {
        for (value, child) in values.iter_mut().zip(nodes.children(descent.node())) {
            let Moments { mean, squared_deviations } = nodes[child];
            *value = squared_deviations.max(0.0) / mean.count.max(1) as f32;
        }
    }
}
