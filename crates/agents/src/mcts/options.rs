//! The switches and constants of Monte Carlo tree search.

use crate::{Param, parameters};

/// The numbers come from experiments/studies/spsa-mcts-network.toml.
pub(super) const STRONGEST: &str =
    "mcts:network=default,exploration=0.37,prior_temperature=122,minimax=0.84,sharpness=1.02";

parameters! {
    pub(super) struct Options {
        /// The most memory for the tree, in MB; a full tree stops growing
        memory: usize = Param::integer(256, 1..=16_384),
        /// The exploration constant, for results from 0 to 1
        exploration: f32 = Param::number(0.44, 0.0..=10.0).step(0.15).textbook(1.414),
        /// Explore by PUCT, with priors from the evaluation, and not by UCT
        priors: bool = Param::switch(true).textbook(false),
        /// The loss in points that makes a move's prior e times smaller
        prior_temperature: f32 = Param::number(87.0, 1.0..=1000.0).step(25.0),
        /// Implicit minimax backups: the share α of a move's value that is minimaxed evaluation
        minimax: f32 = Param::number(0.75, 0.0..=1.0).step(0.1).textbook(0.0),
        /// Evaluations become results as if they were this many times as large
        sharpness: f32 = Param::number(1.37, 0.05..=10.0).step(0.3),
        /// MCTS-Solver: back up proven wins and losses
        solver: bool = Param::switch(true).textbook(false),
        /// Decisive moves: see a win in one, in the tree and in playouts
        decisive: bool = Param::switch(true).textbook(false),
        /// Keep the subtree of the moves played
        reuse: bool = Param::switch(true).textbook(false),
        /// End a playout after this many plies and evaluate; 10000 plays every game out
        cutoff: u32 = Param::integer(0, 0..=10_000).step(2.0).textbook(10_000),
        /// ε-greedy playouts: the chance of a random move, and not the best by evaluation
        epsilon: f32 = Param::number(0.1, 0.0..=1.0).step(0.1).textbook(1.0),
        /// Evaluate a leaf alone and take its priors from the policy, as AlphaZero does; without a network they are even
        policy: bool = Param::switch(false),
        /// The policy's logits are divided by this
        policy_temperature: f32 = Param::number(1.0, 0.05..=10.0).step(0.2),
        /// First-play urgency: under `policy`, an untried move counts as this much worse than its position
        fpu_reduction: f32 = Param::number(0.1, -1.0..=1.0).step(0.05),
        /// Draw the move by its visits to the power 1 / temperature; 0 plays the most visited
        temperature: f32 = Param::number(0.0, 0.0..=10.0).step(0.2),
        /// The temperature holds for this many plies of a game, and is then 0
        temperature_plies: usize = Param::integer(100_000, 0..=100_000),
        /// The share of Dirichlet noise in the root's priors
        noise: f32 = Param::number(0.0, 0.0..=1.0).step(0.1),
        /// That noise's α: the smaller, the fewer moves it falls on
        noise_alpha: f32 = Param::number(0.3, 0.01..=100.0).step(0.1),
    }
}

impl Options {
    /// Whether every child is evaluated when its parent is expanded.
    pub(super) fn evaluates_children(&self) -> bool {
        !self.policy && self.expands_at_once()
    }

    /// Whether a node gets its children at its first visit. Plain UCT waits for the second.
    pub(super) fn expands_at_once(&self) -> bool {
        self.priors || self.minimax > 0.0 || self.policy
    }
}
