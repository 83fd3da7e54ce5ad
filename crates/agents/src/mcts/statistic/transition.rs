//! A move's transition probability, which is MC-LOA's progressive bias.

use super::interface::{Nodes, Statistic};
use crate::mcts::{Descent, Simulation, categories::Classifier};

#[derive(Clone)]
pub(in crate::mcts) struct Transition;

impl Statistic for Transition {
    type Data = ();

    const NAMES: &'static [(&'static str, &'static str)] =
        &[("transition", "How often a move of this category is played where one can be")];

    fn back_up(&mut self, _: &Simulation, _: &mut Nodes<()>) {}

    fn values(&self, _: &str, descent: &Descent, nodes: &Nodes<()>, values: &mut [f32]) {
        let classifier = Classifier::new(descent.position());
        for (value, child) in values.iter_mut().zip(nodes.child_nodes(descent.node())) {
            *value = classifier.transition_probability(child.mv());
        }
    }
}
