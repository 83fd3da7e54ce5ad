//! How a training's time divides among its parts, for the progress bar.

use super::plan::Train;
use crate::plan::Plan;

/// Learning from one position takes about as long as searching this many nodes.
const NODES_IN_SAMPLE: f64 = 8.0;
/// For an agent whose limit is not in nodes.
const UNKNOWN_NODES: u64 = 1000;

/// For each round and then the closing match, the cost of its self-play, its learning and its match.
pub(super) struct Effort(Vec<[f64; 3]>);

impl Effort {
    pub(super) fn new(plan: &Plan, train: &Train) -> Self {
        let play =
            |games: u64, nodes: Option<u64>| games as f64 * nodes.unwrap_or(UNKNOWN_NODES) as f64;
        let round = |number: u64| {
            let (round, window) = (train.round(number), train.window(number));
            let played = plan.training_games(number) - plan.training_games(number - 1);
            let learnt = train.first_game(window.end) - train.first_game(window.start);
            let learning = learnt as f64 * round.passes * NODES_IN_SAMPLE;
            [play(played, round.nodes), learning, play(train.round_games, train.match_nodes)]
        };
        let closing = [0.0, 0.0, play(plan.closing.games, train.match_nodes)];
        Self((1..=plan.last_step()).map(round).chain([closing]).collect())
    }

    /// The share of the whole that is done, when this `share` of a round's self-play is.
    pub(super) fn in_self_play(&self, round: u64, share: f64) -> f64 {
        self.done(3 * (round as usize - 1), share)
    }

    pub(super) fn in_learning(&self, round: u64, share: f64) -> f64 {
        self.done(3 * (round as usize - 1) + 1, share)
    }

    fn done(&self, part: usize, share: f64) -> f64 {
        let parts = self.0.as_flattened();
        (parts[..part].iter().sum::<f64>() + share * parts[part]) / parts.iter().sum::<f64>()
    }
}
