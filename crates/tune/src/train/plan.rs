//! A training's settings, as its manifest keeps them.

use std::ops::{Range, RangeInclusive};

use loa_core::Position;
use loa_files::stored_forms;
use loa_network::{WIDTH_STEP, WIDTHS};
use serde::{Deserialize, Serialize};

use crate::plan::{Imported, MOST_GAMES};

pub(super) const ROUNDS: RangeInclusive<u64> = 1..=1000;
pub(super) const GAMES: RangeInclusive<u64> = 10..=MOST_GAMES;
pub(super) const BATCH: RangeInclusive<u64> = 16..=65_536;
pub(super) const PASSES: RangeInclusive<f64> = 0.01..=1000.0;
pub(super) const RATE: RangeInclusive<f64> = 1e-7..=0.1;
pub(super) const SHARE: RangeInclusive<f64> = 0.0..=1.0;
pub(super) const WEIGHT: RangeInclusive<f64> = 0.0..=10.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(Default))]
pub(crate) struct Train {
    pub(crate) width: usize,
    pub(crate) lambda: f64,
    pub(crate) blend: f64,
    pub(crate) discount: f64,
    pub(crate) weight_decay: f64,
    pub(crate) policy_weight: f64,
    pub(crate) validation: f64,
    pub(crate) other_layouts: Vec<Layout>,
    pub(crate) other_share: f64,
    pub(crate) round_games: u64,
    /// The name of the agent that every match is against, and the learner's nodes in them.
    pub(crate) opponent: String,
    pub(crate) match_nodes: Option<u64>,
    pub(crate) data: Option<Imported>,
    /// Each in full, so that no round depends on how many follow it.
    pub(crate) rounds: Vec<Round>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Layout(#[serde(with = "stored_forms::layout")] pub(crate) Position);

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Round {
    pub(crate) games: u64,
    /// In place of the agent's own.
    pub(crate) nodes: Option<u64>,
    pub(crate) random_moves: f64,
    pub(crate) window: u64,
    pub(crate) passes: f64,
    pub(crate) batch: u64,
    pub(crate) rate: f64,
}

impl Train {
    /// Rounds count from 1.
    pub(crate) fn round(&self, round: u64) -> &Round {
        &self.rounds[round as usize - 1]
    }

    /// The number of a round's first game.
    pub(crate) fn first_game(&self, round: u64) -> u64 {
        self.rounds[..round as usize - 1].iter().map(|round| round.games).sum()
    }

    /// The rounds whose games a round learns from.
    pub(crate) fn window(&self, round: u64) -> Range<u64> {
        (round + 1).saturating_sub(self.round(round).window).max(1)..round + 1
    }

    /// The first round whose positions are still wanted. The last window stays, for an extension.
    pub(crate) fn first_needed_after(&self, done: u64) -> u64 {
        let last = self.rounds.len() as u64;
        ((done + 1).min(last)..=last).map(|round| self.window(round).start).min().unwrap_or(1)
    }

    /// Whether a manifest, which may have been edited, keeps to the limits of a file.
    pub(crate) fn is_sound(&self) -> bool {
        let is_sound = |round: &Round| {
            GAMES.contains(&round.games)
                && SHARE.contains(&round.random_moves)
                && ROUNDS.contains(&round.window)
                && PASSES.contains(&round.passes)
                && BATCH.contains(&round.batch)
                && RATE.contains(&round.rate)
        };
        let shares = [self.lambda, self.blend, self.discount, self.validation, self.other_share];
        ROUNDS.contains(&(self.rounds.len() as u64))
            && self.rounds.iter().all(is_sound)
            && shares.iter().all(|share| SHARE.contains(share))
            && [self.weight_decay, self.policy_weight].iter().all(|weight| WEIGHT.contains(weight))
            && WIDTHS.contains(&self.width)
            && self.width.is_multiple_of(WIDTH_STEP)
            && self.round_games <= MOST_GAMES
    }
}
