//! What a root policy must do, and what it is shown.

use loa_core::{Game, Position};

use crate::{
    AgentError, Rng,
    mcts::{
        Node,
        tree::{ROOT, Tree},
    },
};

/// The choice at the root. Each game gets its own clone.
///
/// A child is named by its index in [`Root::children`], whose order holds throughout a search.
pub trait RootPolicy: Clone + Send + Sync + 'static {
    /// Whether it reads priors or evaluations, so that the search must make them.
    const NEEDS_EVALUATIONS: bool = false;

    /// The root has its children, and `simulations` are left to run if the limits say how many.
    fn begin_search(&mut self, root: &Root, simulations: Option<u64>, rng: &mut Rng) {
        let _ = (root, simulations, rng);
    }

    /// The children through which the next simulations go, up to `most` of them. Those of the last
    /// call have all been backed up. With none, the selection rule chooses, as it does elsewhere.
    fn next_visits(&mut self, root: &Root, most: usize) -> Vec<usize> {
        let _ = (root, most);
        Vec::new()
    }

    /// The child to play. The search still plays a proven win, and avoids a proven loss.
    fn choose(&self, root: &Root) -> usize;

    /// A probability for each child, if a network should learn that and not the visits.
    fn policy(&self, root: &Root) -> Vec<f32> {
        let _ = root;
        Vec::new()
    }

    /// Whether it takes nothing from the generator.
    fn is_deterministic(&self) -> bool {
        false
    }
}

/// The root of a search.
#[derive(Clone, Copy, Debug)]
pub struct Root<'a> {
    position: &'a Position,
    node: &'a Node,
    children: &'a [Node],
}

impl<'a> Root<'a> {
    /// The position in which a move is wanted.
    pub fn position(&self) -> &'a Position {
        self.position
    }

    /// Its evaluation, from 0 to 1, for the side that is choosing.
    pub fn evaluation(&self) -> f32 {
        1.0 - self.node.static_q()
    }

    /// A node for each legal move. In a reused tree they have visits from the start.
    pub fn children(&self) -> &'a [Node] {
        self.children
    }

    #[inline(always)]
    pub(in crate::mcts) fn of(tree: &'a Tree, game: &'a Game) -> Self {
        Self { position: game.position(), node: &tree.nodes[ROOT], children: tree.children(ROOT) }
    }

    pub(in crate::mcts) fn checked(&self, child: usize) -> Result<usize, AgentError> {
        match self.children.len() {
            count if child < count => Ok(child),
            count => Err(AgentError::Failed(format!(
                "the root policy named child {child}, and {} has {count}",
                self.position
            ))),
        }
    }
}

/// A [`RootPolicy`] of any type.
pub(in crate::mcts) trait AnyRootPolicy: Send {
    fn begin_search(&mut self, root: &Root, simulations: Option<u64>, rng: &mut Rng);
    fn next_visits(&mut self, root: &Root, most: usize) -> Vec<usize>;
    fn choose(&self, root: &Root) -> usize;
    fn policy(&self, root: &Root) -> Vec<f32>;
    fn is_deterministic(&self) -> bool;
}

impl<R: RootPolicy> AnyRootPolicy for R {
    fn begin_search(&mut self, root: &Root, simulations: Option<u64>, rng: &mut Rng) {
        RootPolicy::begin_search(self, root, simulations, rng);
    }

    fn next_visits(&mut self, root: &Root, most: usize) -> Vec<usize> {
        RootPolicy::next_visits(self, root, most)
    }

    fn choose(&self, root: &Root) -> usize {
        RootPolicy::choose(self, root)
    }

    fn policy(&self, root: &Root) -> Vec<f32> {
        RootPolicy::policy(self, root)
    }

    fn is_deterministic(&self) -> bool {
        RootPolicy::is_deterministic(self)
    }
}
