//! How far a tune has come: the content of `state.toml`.

use std::path::Path;

use loa_files::refuse;
use loa_runner::PlayedGame;
use loa_stats::Tally;
use serde::{Deserialize, Serialize};

use crate::{Result, plan::Plan};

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

/// What an outside engine did in a game that it forfeited.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Forfeit {
    pub(crate) stage: String,
    termination: String,
    pub(crate) reason: String,
}

impl Forfeit {
    pub(crate) fn of(stage: &str, game: &PlayedGame) -> Option<Self> {
        let (reason, termination) =
            (game.forfeit_reason()?.into(), game.verdict().termination().name().into());
        Some(Self { stage: stage.to_owned(), termination, reason })
    }
}

/// The tuned values after a round of fitting, or after some pairs of SPSA.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Step {
    /// The round, or the pairs played. 0 is the starting point.
    pub(crate) number: u64,
    /// The values, in the order of [`Plan::names`].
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
    /// The SHA-256 of the network that this round made, and of the positions that it added.
    pub(crate) network: Option<String>,
    pub(crate) new_positions: Option<String>,
    pub(crate) pairs: Option<[u64; 5]>,
    /// Of SPSA's pairs so far, those whose two games were the same, move for move.
    #[serde(default)]
    pub(crate) idle_pairs: u64,
    /// Of SPSA's games so far, those that an outside engine forfeited.
    #[serde(default)]
    pub(crate) forfeits: u64,
}

impl Step {
    /// This round's match against the first baseline or the start, if it had one.
    pub(crate) fn tally(&self) -> Option<Tally> {
        self.pairs.map(Tally::from_pairs)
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
    pub(crate) fn start(plan: &Plan) -> Self {
        Self {
            steps: vec![Step { values: plan.starting_values(), ..Step::default() }],
            matches: Vec::new(),
            forfeits: Vec::new(),
        }
    }

    /// The state stored in `dir`, or the start if there is none yet.
    pub(crate) fn read(dir: &Path, plan: &Plan) -> Result<Self> {
        let path = dir.join(STATE);
        if !path.exists() {
            return Ok(Self::start(plan));
        }
        let state: Self =
            loa_files::read_toml(&path).map_err(|error| error.within("a damaged file"))?;
        if !state.could_come_from(plan) {
            refuse!("{} is damaged: its steps or matches do not fit the manifest", path.display());
        }
        Ok(state)
    }

    fn could_come_from(&self, plan: &Plan) -> bool {
        let (start, end) = (Self::start(plan), plan.last_step());
        let follows = |steps: &[Step]| {
            let (before, step) = (&steps[0], &steps[1]);
            before.number < end
                && step.number == end.min(before.number + plan.stride())
                && step.values.len() == before.values.len()
                && step.values.iter().all(|value| value.is_finite())
        };
        let opponents = plan.opponents().into_iter().map(|(name, _)| name);
        self.steps.starts_with(&start.steps)
            && self.steps.windows(2).all(follows)
            && (self.matches.is_empty() || self.last().number == end)
            && self
                .matches
                .iter()
                .map(ClosingMatch::opponent)
                .eq(opponents.take(self.matches.len()))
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
