//! The improved policy, by which Gumbel's search selects below the root.

use super::interface::{Nodes, Statistic};
use crate::mcts::{Descent, Simulation, improved_policy::Sigma};

#[derive(Clone)]
pub(in crate::mcts) struct ImprovedPolicy(pub(in crate::mcts) Sigma);

impl Statistic for ImprovedPolicy {
    type Data = ();

    const NAMES: &'static [(&'static str, &'static str)] =
        &[("improved_policy", "The child's prior, as Gumbel's search improves it by the values")];

    const NEEDS_EVALUATIONS: bool = true;

    fn back_up(&mut self, _: &Simulation, _: &mut Nodes<()>) {}

    fn values(&self, _: &str, descent: &Descent, nodes: &Nodes<()>, values: &mut [f32]) {
        let evaluation = 1.0 - nodes.node(descent.node()).static_q();
        self.0.improve(evaluation, nodes.child_nodes(descent.node()), values);
    }
}
