//! The search tree, in one arena.

use std::{cmp::Reverse, collections::BinaryHeap, ops::Range};

use loa_core::Move;

use crate::{Child, budget::Budget};

pub(super) const ROOT: usize = 0;

/// What is certain about a node, for the side that moved into it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Proof {
    Open,
    /// Within this many further plies.
    Win(u8),
    Loss(u8),
    Draw,
}

impl Proof {
    #[inline(always)]
    pub(super) fn result(self) -> Option<f32> {
        match self {
            Self::Open => None,
            Self::Win(_) => Some(1.0),
            Self::Loss(_) => Some(0.0),
            Self::Draw => Some(0.5),
        }
    }
}

/// Results run from 0 to 1, for the side that played `mv`.
#[derive(Clone, Copy)]
pub(super) struct Node {
    pub(super) mv: Move,
    pub(super) proof: Proof,
    pub(super) visits: u32,
    pub(super) mean: f32,
    pub(super) minimax: f32,
    pub(super) prior: f32,
    first_child: u32,
    children: u16,
}

impl Node {
    #[inline(always)]
    pub(super) fn new(mv: Move) -> Self {
        let proof = Proof::Open;
        Self {
            mv,
            proof,
            visits: 0,
            mean: 0.5,
            minimax: 0.5,
            prior: 0.0,
            first_child: 0,
            children: 0,
        }
    }

    #[inline(always)]
    pub(super) fn children(&self) -> Range<usize> {
        self.first_child as usize..self.first_child as usize + usize::from(self.children)
    }

    #[inline(always)]
    pub(super) fn is_expanded(&self) -> bool {
        self.children > 0
    }

    #[inline(always)]
    pub(super) fn prove(&mut self, proof: Proof) {
        if let Some(result) = proof.result() {
            (self.proof, self.mean, self.minimax) = (proof, result, result);
        }
    }
}

/// A node's children lie side by side, after it.
pub(super) struct Tree {
    pub(super) nodes: Vec<Node>,
    most_nodes: usize,
    /// Whether the system has refused memory that `most_nodes` allows.
    pub(super) is_starved: bool,
}

impl Tree {
    pub(super) fn new(megabytes: usize) -> Self {
        let most_nodes = (megabytes << 20) / size_of::<Node>();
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
        // If the system refuses, the arena grows as it is needed.
        let _ = self.nodes.try_reserve_exact(wanted.min(room as u64) as usize);
    }

    /// Makes room for any position's children, unless the tree is full.
    #[inline(always)]
    pub(super) fn make_room(&mut self) -> bool {
        let is_allowed = self.nodes.len() + 256 <= self.most_nodes;
        self.is_starved |= is_allowed && self.nodes.try_reserve(256).is_err();
        is_allowed && !self.is_starved
    }

    /// Makes the nodes from `first` to the end of the arena the children of `parent`.
    #[inline(always)]
    pub(super) fn adopt(&mut self, parent: usize, first: usize) {
        let children = (self.nodes.len() - first) as u16;
        let parent = &mut self.nodes[parent];
        (parent.first_child, parent.children) = (first as u32, children);
    }

    #[inline(always)]
    pub(super) fn add_children(&mut self, parent: usize, moves: &[Move]) {
        let first = self.nodes.len();
        self.nodes.extend(moves.iter().map(|&mv| Node::new(mv)));
        self.adopt(parent, first);
    }

    /// Keeps only the subtree that `moves` lead to, or nothing if they leave the tree.
    pub(super) fn advance(&mut self, moves: &[Move], budget: &Budget) {
        let child = |parent: usize, &mv: &Move| {
            self.nodes[parent].children().find(|&child| self.nodes[child].mv == mv)
        };
        match moves.iter().try_fold(ROOT, child) {
            Some(ROOT) => {}
            Some(root) if self.nodes[root].is_expanded() => self.compact(root, budget),
            _ => self.clear(),
        }
    }

    /// Slides the subtree to the front of the arena. Families keep their order, so none is
    /// overwritten before it has moved, and no second arena is needed.
    fn compact(&mut self, root: usize, budget: &Budget) {
        self.nodes[ROOT] = self.nodes[root];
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
        let family = self.nodes[parent].children();
        let has_priors = self.nodes[family.clone()].iter().any(|node| node.prior > 0.0);
        let even = 1.0 / family.len() as f32;
        let describe = |index: usize| {
            let Node { mv, visits, mean, prior, .. } = self.nodes[index];
            let prior = if has_priors { prior } else { even };
            Child { mv, visits, q: mean, prior, children: self.describe(index, depth - 1) }
        };
        family.map(describe).collect()
    }

    /// The child to play: the quickest win, else the most visited that is not lost.
    pub(super) fn best_child(&self, parent: usize) -> Option<usize> {
        let merit = |&child: &usize| {
            let node = &self.nodes[child];
            let (class, order) = match node.proof {
                Proof::Win(plies) => (2, -i64::from(plies)),
                Proof::Open | Proof::Draw => (1, node.visits.into()),
                Proof::Loss(plies) => (0, plies.into()),
            };
            // The bits of floats from 0 to 1 order as the floats do.
            (class, order, node.mean.max(0.0).to_bits())
        };
        self.nodes[parent].children().max_by_key(merit)
    }
}
