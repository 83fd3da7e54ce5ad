//! Root policies that leave the visits to the selection rule.

use super::interface::{Root, RootPolicy};
use crate::mcts::{Node, node::most_robust};

/// The robust child.
#[derive(Clone)]
pub(in crate::mcts) struct MostVisited;

impl RootPolicy for MostVisited {
    fn choose(&self, root: &Root) -> usize {
        most_robust(root.children()).unwrap_or(0)
    }

    fn is_deterministic(&self) -> bool {
        true
    }
}

/// The max child, by its minimax value or else by its mean.
#[derive(Clone)]
pub(in crate::mcts) struct Highest<const BY_MINIMAX: bool>;

impl<const BY_MINIMAX: bool> RootPolicy for Highest<BY_MINIMAX> {
    const NEEDS_EVALUATIONS: bool = BY_MINIMAX;

    fn choose(&self, root: &Root) -> usize {
        let merit = |child: &Node| match BY_MINIMAX {
            true => (true, child.minimax_q()),
            false => (child.visits() > 0, child.q()),
        };
        let (children, mut best) = (root.children(), 0);
        for (index, child) in children.iter().enumerate() {
            if merit(child) > merit(&children[best]) {
                best = index;
            }
        }
        best
    }

    fn is_deterministic(&self) -> bool {
        true
    }
}
