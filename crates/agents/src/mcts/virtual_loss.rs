//! Making a path look lost for a while, so that the next descent goes elsewhere.

use super::{
    node::{Node, NodeId},
    tree::Tree,
};

/// The nodes that have virtual losses, each as it was before one was added.
#[derive(Default)]
pub(super) struct VirtualLosses(Vec<Saved>);

struct Saved {
    index: usize,
    visits: u32,
    mean: f32,
    minimax: f32,
}

impl VirtualLosses {
    /// Counts one more visit of each node, which the side that plays its move has lost.
    pub(super) fn add(&mut self, tree: &mut Tree, path: &[NodeId]) {
        for &NodeId(index) in path {
            let node = &mut tree.nodes[index];
            let Node { visits, mean, minimax, .. } = *node;
            self.0.push(Saved { index, visits, mean, minimax });
            node.visits = visits.saturating_add(1);
            let kept = visits as f32 / node.visits as f32;
            (node.mean, node.minimax) = (mean * kept, minimax * kept);
        }
    }

    /// Puts the saved values back, since undoing the arithmetic would not give the same bits.
    pub(super) fn remove_all(&mut self, tree: &mut Tree) {
        for Saved { index, visits, mean, minimax } in self.0.drain(..).rev() {
            let node = &mut tree.nodes[index];
            (node.visits, node.mean, node.minimax) = (visits, mean, minimax);
        }
    }
}
