//! The switches and constants of Monte Carlo tree search.

use crate::{Param, ParamType, Settings, config::NO_FORMULA, parameters};

/// The numbers come from experiments/studies/spsa-mcts-network.toml.
pub(super) const STRONGEST: &str = "mcts:network=second,exploration=0.54,prior_temperature=179,minimax=0.68,sharpness=1,\
    lazy_margin=2.5,policy_points=21,static_share=0.26";

pub(super) const SELECT: &str = "select";
pub(super) const PLAYOUT: &str = "playout";
pub(super) const DEFAULT_PLAYOUT: &str = "greedy";
pub(super) const ROOT_POLICY: &str = "root";

parameters! {
    pub(super) struct Options {
        /// The most memory for the tree, in MB; a full tree stops growing
        memory: usize = Param::integer(256, 1..=16_384),
        /// The descent follows the child for which this is greatest, in place of UCT or PUCT; `const.NAME` sets a constant
        select: String = Param::optional(ParamType::Formula).with_default(NO_FORMULA),
        /// Whether unvisited children go `first`, or take their turn by the `formula`
        unvisited: String = Param::choice(&["first", "formula"]).idle_if(there_is_no_formula),
        /// The exploration constant, for results from 0 to 1
        exploration: f32 = Param::number(0.44, 0.0..=10.0).step(0.15).textbook(1.414)
            .idle_if(replaced_by("give the formula a constant, such as const.c")),
        /// Explore by PUCT, with priors from the evaluation, and not by UCT
        priors: bool = Param::switch(true).textbook(false),
        /// The loss in points that makes a move's prior e times smaller
        prior_temperature: f32 = Param::number(87.0, 1.0..=1000.0).step(25.0),
        /// Implicit minimax backups: the share α of a move's value that is minimaxed evaluation
        minimax: f32 = Param::number(0.75, 0.0..=1.0).step(0.1).textbook(0.0)
            .idle_if(replaced_by("name minimax_q in the formula")),
        /// Evaluations become results as if they were this many times as large
        sharpness: f32 = Param::number(1.37, 0.05..=10.0).step(0.3),
        /// The share of a newly expanded leaf's value that is its own evaluation, and not its best child's
        static_share: f32 = Param::number(0.0, 0.0..=1.0).step(0.2),
        /// Lazy evaluation: a child whose logit trails the best by more than this is evaluated only once it is selected; 0 for off
        lazy_margin: f32 = Param::number(0.0, 0.0..=16.0).step(0.6),
        /// Under lazy evaluation, the points that a unit of logit is worth, in estimates and in priors
        policy_points: f32 = Param::number(28.0, 0.0..=1000.0).step(12.0),
        /// MCTS-Solver: back up proven wins and losses
        solver: bool = Param::switch(true).textbook(false),
        /// Decisive moves: see a win in one, in the tree and in playouts
        decisive: bool = Param::switch(true).textbook(false),
        /// Keep the subtree of the moves played
        reuse: bool = Param::switch(true).textbook(false),
        /// Gather this many leaves, by virtual loss, for each call of the evaluator
        leaves: usize = Param::integer(1, 1..=1024),
        /// End a playout after this many plies and evaluate; 10000 plays every game out
        cutoff: u32 = Param::integer(0, 0..=10_000).step(2.0).textbook(10_000),
        /// MC-LOA's cut-off: a playout is won by a side that leads by this many points; 0 for never
        cutoff_points: i32 = Param::integer(0, 0..=10_000).step(50.0),
        /// ε-greedy playouts: the chance of a random move in place of `playout`'s. A playout other than `greedy` has its own default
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

/// This is not refused, since a sweep or a tune of `epsilon` may well reach 1.
pub(crate) fn warning_on_playout(settings: &Settings) -> Option<String> {
    let (playout, options) = (settings.get::<String>(PLAYOUT).ok()?, Options::read(settings).ok()?);
    (options.epsilon == 1.0 && playout != DEFAULT_PLAYOUT).then(|| {
        format!("playout={playout} has no effect, because epsilon=1 makes every move random")
    })
}

fn there_is_no_formula(settings: &Settings) -> Option<String> {
    let reason = "it belongs to a formula, and there is none under `select`";
    settings.formula(SELECT).is_none().then(|| reason.to_owned())
}

/// For a key of the built-in selection rule.
fn replaced_by(advice: &'static str) -> impl Fn(&Settings) -> Option<String> {
    move |settings| {
        settings
            .formula(SELECT)
            .map(|_| format!("`select` replaces the rule that it is in; {advice}"))
    }
}
