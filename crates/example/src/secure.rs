//! A new choice at the root: the secure child, whose mean has the best lower bound.
//!
//! `root=secure` then plays it.

use loa_agents::{
    Param,
    mcts::{Node, Root, RootPolicy},
    parameters,
};

parameters! {
    pub struct Secure {
        /// How much a mean is marked down for having few visits
        caution: f32 = Param::number(0.5, 0.0..=10.0).step(0.2),
    }
}

impl RootPolicy for Secure {
    fn choose(&self, root: &Root) -> usize {
        let bound = |child: &Node| child.q() - self.caution / (child.visits() as f32).sqrt();
        let visited = root.children().iter().enumerate().filter(|(_, child)| child.visits() > 0);
        let best = visited.max_by(|(_, a), (_, b)| bound(a).total_cmp(&bound(b)));
        best.map_or(0, |(index, _)| index)
    }

    fn is_deterministic(&self) -> bool {
        true
    }
}
