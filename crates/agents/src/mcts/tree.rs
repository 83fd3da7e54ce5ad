//! The search tree, in one arena.

use std::{cmp::Reverse, collections::BinaryHeap};

use loa_core::Move;

use super::node::{Node, most_robust};
use crate::{Child, budget::Budget};

pub(super) const ROOT: usize = 0;

/// A node's children lie side by side, after it.
pub(super) struct Tree {
    pub(super) nodes: Vec<Node>,
    most_nodes: usize,
    /// Whether the system has refused memory that `most_nodes` allows.
    pub(super) is_starved: bool,
}

impl Tree {
    /// A tree within `megabytes`, where each node has `extra_bytes` of statistics elsewhere.
    pub(super) fn new(megabytes: usize, extra_bytes: usize) -> Self {
        // There is always room for the root's children.
        let most_nodes = ((megabytes << 20) / (size_of::<Node>() + extra_bytes)).max(257);
        Self { nodes: vec![Node::new(Move::PASS)], most_nodes, is_starved: false }
    }

    pub(super) fn clear(&mut self) {
        self.nodes.clear();
        self.nodes.push(Node::new(Move::PASS));
    }

    /// Makes room at once for the nodes that a search may add, so that it never stops to copy.
    pub(super) fn reserve(&mut self, expansions: u64) {
        let wanted = expansions.saturating_mul(48).saturating_add(256);
        let room = self.most_nodes - self.nodes.len();
        let spare = self.nodes.capacity() - self.nodes.len();
        if (spare as u64) < wanted {
            // Twice as much spares the next moves a copy. If the system refuses, the arena grows
            // as it is needed.
            let ample = wanted.saturating_mul(2).min(room as u64);
            let _ = self.nodes.try_reserve_exact(ample as usize);
        }
    }

    /// Makes room for any position's children, unless the tree is full.
    #[inline(always)]
    pub(super) fn make_room(&mut self) -> bool {
        let is_allowed = self.nodes.len() + 256 <= self.most_nodes;
        self.is_starved |= is_allowed && self.nodes.try_reserve(256).is_err();
        is_allowed && !self.is_starved
    }

    #[inline(always)]
    pub(super) fn children(&self, parent: usize) -> &[Node] {
        &self.nodes[self.nodes[parent].children()]
    }

    #[inline(always)]
    pub(super) fn children_mut(&mut self, parent: usize) -> &mut [Node] {
        let family = self.nodes[parent].children();
        &mut self.nodes[family]
    }

    /// Makes the nodes from `first` to the end of the arena the children of `parent`.
    #[inline(always)]
    pub(super) fn adopt(&mut self, parent: usize, first: usize) {
        let children = (self.nodes.len() - first) as u16;
        let parent = &mut self.nodes[parent];
        (parent.first_child, parent.child_count) = (first as u32, children);
    }

    #[inline(always)]
    pub(super) fn add_children(&mut self, parent: usize, moves: &[Move]) {
        let first = self.nodes.len();
        self.nodes.extend(moves.iter().map(|&mv| Node::new(mv)));
        self.adopt(parent, first);
    }

    /// Scales the priors of its children so that they sum to 1.
    #[inline(always)]
    pub(super) fn normalise_priors(&mut self, parent: usize) {
        let children = self.children_mut(parent);
        let scale = 1.0 / children.iter().map(|child| child.prior).sum::<f32>();
        children.iter_mut().for_each(|child| child.prior *= scale);
    }

    /// Keeps only the subtree that `moves` lead to, or nothing if they leave the tree.
    /// `relocate` is told the old and the new index of each node that moves.
    pub(super) fn advance(
        &mut self,
        moves: &[Move],
        budget: &Budget,
        relocate: impl FnMut(usize, usize),
    ) {
        let child = |parent: usize, &mv: &Move| {
            self.nodes[parent].children().find(|&child| self.nodes[child].mv == mv)
        };
        match moves.iter().try_fold(ROOT, child) {
            Some(ROOT) => {}
            Some(root) if self.nodes[root].is_expanded() => self.compact(root, budget, relocate),
            _ => self.clear(),
        }
    }

    /// Slides the subtree to the front of the arena. Families keep their order, so none is
    /// overwritten before it has moved, and no second arena is needed.
    fn compact(&mut self, root: usize, budget: &Budget, mut relocate: impl FnMut(usize, usize)) {
        self.nodes[ROOT] = self.nodes[root];
        relocate(root, ROOT);
        let mut end = 1;
        let mut parents = BinaryHeap::from([Reverse((self.nodes[ROOT].first_child, ROOT))]);
        for moved in 1_u64.. {
            let Some(Reverse((_, parent))) = parents.pop() else { break };
            // A large tree is not worth overrunning a short clock for.
            if moved.is_multiple_of(256) && budget.must_stop() {
                return self.clear();
            }
            let family = self.nodes[parent].children();
            self.nodes[parent].first_child = end as u32;
            for child in family {
                let node = self.nodes[child];
                self.nodes[end] = node;
                relocate(child, end);
                if node.is_expanded() {
                    parents.push(Reverse((node.first_child, end)));
                }
                end += 1;
            }
        }
        self.nodes.truncate(end);
    }

    /// The tree below `parent`, to `depth` plies.
    pub(super) fn describe(&self, parent: usize, depth: u32) -> Vec<Child> {
        if depth == 0 {
            return Vec::new();
        }
        let has_priors = self.children(parent).iter().any(|node| node.prior > 0.0);
        let even = 1.0 / self.children(parent).len() as f32;
        let describe = |index: usize| {
            let Node { mv, visits, mean, prior, .. } = self.nodes[index];
            let prior = if has_priors { prior } else { even };
            Child { mv, visits, q: mean, prior, children: self.describe(index, depth - 1) }
        };
        self.nodes[parent].children().map(describe).collect()
    }

    pub(super) fn best_child(&self, parent: usize) -> Option<usize> {
        Some(self.nodes[parent].children().start + most_robust(self.children(parent))?)
    }
}
