//! What a statistic must do, and what it is shown.

use std::ops::{Index, IndexMut};

use loa_core::Position;

use crate::mcts::{Descent, Node, NodeId, Simulation};

/// Something that a search keeps about its nodes, and that a formula reads by name.
///
/// Each game gets its own clone, and only if the formula uses one of the names. What belongs to a
/// node goes in [`Data`](Self::Data), and stays with it when the tree is reused. What belongs to
/// the whole search goes in `self`.
pub trait Statistic: Clone + Send + Sync + 'static {
    /// What each node keeps. It counts toward the key `memory`.
    type Data: Default + Send + 'static;

    /// The names that it gives a formula, in lower case, each with a line that says what it means.
    const NAMES: &'static [(&'static str, &'static str)];

    /// Whether it reads priors or evaluations, so that the search must make them.
    const NEEDS_EVALUATIONS: bool = false;

    /// Whether a move that ends the game must be [proven](Node::proven) before it is visited.
    const NEEDS_ENDINGS: bool = false;

    /// A search starts from `root`.
    fn begin_search(&mut self, root: &Position) {
        let _ = root;
    }

    /// Learns from a simulation. The visits and means of its nodes include it already.
    fn back_up(&mut self, simulation: &Simulation, nodes: &mut Nodes<Self::Data>);

    /// Sets what `name` is for each child of the node that `descent` has reached, in order.
    fn values(&self, name: &str, descent: &Descent, nodes: &Nodes<Self::Data>, values: &mut [f32]);
}

/// A search's tree, with a statistic's data for each node. `nodes[id]` is that data.
#[derive(Debug)]
pub struct Nodes<'a, D> {
    pub(super) nodes: &'a [Node],
    pub(super) data: &'a mut [D],
}

impl<'a, D> Nodes<'a, D> {
    /// What the search itself keeps of a node.
    #[inline]
    pub fn node(&self, id: NodeId) -> &'a Node {
        &self.nodes[id.0]
    }

    /// A node's children, which are none until it is expanded.
    #[inline]
    pub fn children(&self, parent: NodeId) -> impl Iterator<Item = NodeId> + Clone + use<D> {
        self.nodes[parent.0].children().map(NodeId)
    }

    /// What the search keeps of each of them.
    #[inline]
    pub fn child_nodes(&self, parent: NodeId) -> &'a [Node] {
        &self.nodes[self.nodes[parent.0].children()]
    }
}

impl<D> Index<NodeId> for Nodes<'_, D> {
    type Output = D;

    #[inline]
    fn index(&self, id: NodeId) -> &D {
        &self.data[id.0]
    }
}

impl<D> IndexMut<NodeId> for Nodes<'_, D> {
    #[inline]
    fn index_mut(&mut self, id: NodeId) -> &mut D {
        &mut self.data[id.0]
    }
}
