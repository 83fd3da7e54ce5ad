//! How far a tune has come: the content of `state.toml`.

use loa_runner::PlayedGame;
use loa_stats::{Elo, Tally};
use serde::{Deserialize, Serialize};

pub(crate) const STATE: &str = "state.toml";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct State {
    /// Never empty: the first is the starting point.
    pub(crate) steps: Vec<Step>,
    #[serde(default)]
    pub(crate) matches: Vec<ClosingMatch>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) forfeits: Vec<Forfeit>,
}

/// What the loser did in a game that it forfeited.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Forfeit {
    pub(crate) stage: String,
    termination: String,
    pub(crate) reason: String,
}

impl Forfeit {
    pub(crate) fn of(stage: &str, game: &PlayedGame) -> Option<Self> {
        Some(Self {
            reason: game.forfeit_reason()?.to_owned(),
            stage: stage.to_owned(),
            termination: game.verdict().termination().name().to_owned(),
        })
    }
}

/// The tuned values after a round of fitting, or after some pairs of SPSA.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Step {
    /// The round, or the pairs played. 0 is the starting point.
    pub(crate) number: u64,
    /// The values, in the order of the method's names.
    pub(crate) values: Vec<f64>,
    /// The positions fitted in this round.
    pub(crate) positions: Option<u64>,
    /// Their mean cross-entropy, in nats.
    pub(crate) training_loss: Option<f64>,
    /// The same over games that were held out.
    pub(crate) validation_loss: Option<f64>,
    /// The same two for a network's policy.
    pub(crate) training_policy_loss: Option<f64>,
    pub(crate) validation_policy_loss: Option<f64>,
    /// The SHA-256 of the network that this round made.
    pub(crate) network: Option<String>,
    /// The SHA-256 of the positions that it added.
    pub(crate) new_positions: Option<String>,
    /// The counts of pairs by their points, in the match after this round.
    pub(crate) pairs: Option<[u64; 5]>,
    /// The nodes searched so far in the games that were learnt from. Revision 1 does not count them.
    pub(crate) nodes: Option<u64>,
    /// Of SPSA's pairs so far, those whose two games were the same, move for move.
    #[serde(default)]
    pub(crate) idle_pairs: u64,
    /// Of SPSA's games so far, those that an outside engine forfeited.
    #[serde(default)]
    pub(crate) forfeits: u64,
    /// Of the games of self-play so far, those that were forfeited, and so not learnt from.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub(crate) left_out: u64,
}

fn is_zero(count: &u64) -> bool {
    *count == 0
}

impl Step {
    /// The result of the match after this round, if it had one.
    pub(crate) fn elo(&self) -> Option<Elo> {
        self.pairs.map(|pairs| Tally::from_pairs(pairs).elo())
    }
}

/// A match of the result, on openings that the tune never saw.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ClosingMatch {
    pub(crate) opponent: String,
    pub(crate) pairs: [u64; 5],
    /// The games that an outside engine forfeited, on either side.
    #[serde(default)]
    pub(crate) forfeits: u64,
}

impl ClosingMatch {
    /// `the starting point`, a baseline's name, or a training's opponent.
    pub fn opponent(&self) -> &str {
        &self.opponent
    }

    /// The results, from the tuned agent's side.
    pub fn tally(&self) -> Tally {
        Tally::from_pairs(self.pairs)
    }
}

impl State {
    pub(crate) fn start(values: Vec<f64>) -> Self {
        let steps = vec![Step { values, ..Step::default() }];
        Self { steps, matches: Vec::new(), forfeits: Vec::new() }
    }

    /// Forgets the closing matches, whose player further rounds will replace.
    pub(crate) fn reopen(&mut self) {
        let forfeits: u64 = self.matches.drain(..).map(|closing| closing.forfeits).sum();
        self.forfeits.truncate(self.forfeits.len().saturating_sub(forfeits as usize));
    }

    pub(crate) fn last(&self) -> &Step {
        self.steps.last().expect("the starting point is always there")
    }
}
