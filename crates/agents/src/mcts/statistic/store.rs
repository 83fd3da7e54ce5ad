//! Holding the statistics of one game, whatever their types.

use loa_core::Position;

use super::interface::{Nodes, Statistic};
use crate::mcts::{Descent, Node, Simulation};

pub(in crate::mcts) trait AnyStatistic: Send {
    fn bytes_per_node(&self) -> usize;
    fn resize(&mut self, nodes: usize);
    fn swap(&mut self, a: usize, b: usize);
    fn begin_search(&mut self, root: &Position);
    fn back_up(&mut self, simulation: &Simulation, nodes: &[Node]);
    fn values(&mut self, name: &str, descent: &Descent, nodes: &[Node], values: &mut [f32]);
}

/// A statistic, with its data in the order of the tree's arena.
pub(in crate::mcts) struct Store<S: Statistic> {
    statistic: S,
    data: Vec<S::Data>,
}

impl<S: Statistic> Store<S> {
    pub(in crate::mcts) fn boxed(statistic: S) -> Box<dyn AnyStatistic> {
        Box::new(Self { statistic, data: Vec::new() })
    }
}

impl<S: Statistic> AnyStatistic for Store<S> {
    fn bytes_per_node(&self) -> usize {
        size_of::<S::Data>()
    }

    fn resize(&mut self, nodes: usize) {
        self.data.resize_with(nodes, S::Data::default);
    }

    fn swap(&mut self, a: usize, b: usize) {
        self.data.swap(a, b);
    }

    fn begin_search(&mut self, root: &Position) {
        self.statistic.begin_search(root);
    }

    fn back_up(&mut self, simulation: &Simulation, nodes: &[Node]) {
        self.resize(nodes.len());
        self.statistic.back_up(simulation, &mut Nodes { nodes, data: &mut self.data });
    }

    fn values(&mut self, name: &str, descent: &Descent, nodes: &[Node], values: &mut [f32]) {
        self.resize(nodes.len());
        self.statistic.values(name, descent, &Nodes { nodes, data: &mut self.data }, values);
    }
}

/// The statistics that a formula names.
pub(in crate::mcts) struct Statistics(Vec<Box<dyn AnyStatistic>>);

impl Statistics {
    pub(in crate::mcts) fn new(stores: Vec<Box<dyn AnyStatistic>>) -> Self {
        Self(stores)
    }

    pub(in crate::mcts) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(in crate::mcts) fn bytes_per_node(&self) -> usize {
        self.0.iter().map(|store| store.bytes_per_node()).sum()
    }

    pub(in crate::mcts) fn resize(&mut self, nodes: usize) {
        self.0.iter_mut().for_each(|store| store.resize(nodes));
    }

    pub(in crate::mcts) fn swap(&mut self, a: usize, b: usize) {
        self.0.iter_mut().for_each(|store| store.swap(a, b));
    }

    pub(in crate::mcts) fn begin_search(&mut self, root: &Position) {
        self.0.iter_mut().for_each(|store| store.begin_search(root));
    }

    pub(in crate::mcts) fn back_up(&mut self, simulation: &Simulation, nodes: &[Node]) {
        self.0.iter_mut().for_each(|store| store.back_up(simulation, nodes));
    }

    pub(in crate::mcts) fn values(
        &mut self,
        index: usize,
        name: &str,
        descent: &Descent,
        nodes: &[Node],
        values: &mut [f32],
    ) {
        self.0[index].values(name, descent, nodes, values);
    }
}
