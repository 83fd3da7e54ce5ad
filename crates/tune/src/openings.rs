//! Keeping the closing match's openings apart from those that a tune learns from.

use loa_core::Game;
use loa_runner::{Error, Openings, support::derive_seed};

use crate::{
    Result,
    plan::{Method, Plan},
};

/// Beyond this many, training goes round its openings again.
const MOST_FOR_TRAINING: u64 = 1_000_000;

pub(crate) struct Split {
    all: Openings,
    /// Openings from here on are for training.
    first_training: u64,
    pub(crate) closing: Openings,
    /// For the match after each round of fitting.
    pub(crate) rounds: Openings,
}

/// The openings that matches may draw on, before any that imported records have seen are dropped.
pub(crate) fn stream(plan: &Plan) -> Result<(Openings, u64)> {
    let (for_rounds, for_training) = match &plan.method {
        Method::Fit(fit) => (fit.round_games / 2, fit.rounds * fit.games),
        Method::Spsa(spsa) => (0, spsa.pairs),
    };
    // Twice what the matches need leaves some to spare for those that records have seen.
    let for_matches = 2 * (plan.closing.games / 2 + for_rounds);
    let wanted = for_matches + for_training.min(MOST_FOR_TRAINING);
    let seed = derive_seed(plan.seed, &["tune"], 0);
    let all = plan.openings.openings(plan.layout, plan.rules, seed, wanted)?;
    let held = if all.count() >= wanted { for_matches } else { for_matches.min(all.count() / 2) };
    Ok((all, held))
}

impl Split {
    pub(crate) fn new(plan: &Plan) -> Result<Self> {
        let (all, held) = stream(plan)?;
        let (seen, round_pairs) = match &plan.method {
            Method::Fit(fit) => {
                (fit.data.as_ref().map_or(&[][..], |data| &data.seen_openings), fit.round_games / 2)
            }
            Method::Spsa(_) => (&[][..], 0),
        };
        // A book may list one position twice, on both sides of the split.
        let identity = |number| all.game(number).position().canonical();
        let mut taken = std::collections::HashSet::new();
        if matches!(plan.openings, loa_runner::support::OpeningSource::Book(_)) {
            taken.extend((held..all.count()).map(identity));
        }
        let unseen: Vec<u64> = (0..held)
            .filter(|number| seen.binary_search(number).is_err() && taken.insert(identity(*number)))
            .collect();
        let (closing, rest) = unseen.split_at(unseen.len().min(plan.closing.games as usize / 2));
        if closing.is_empty() {
            return Err(Error::bad_input(
                "there are too few openings to hold any back for the closing match; \
                 raise `plies` in [openings], or give a larger book",
            ));
        }
        let rounds: Vec<u64> = rest
            .iter()
            .copied()
            .chain(held..all.count())
            .take(round_pairs.max(1) as usize)
            .collect();
        let book =
            |numbers: &[u64]| Openings::book(plan.rules, numbers.iter().map(|&n| all.game(n)));
        Ok(Self { closing: book(closing)?, rounds: book(&rounds)?, first_training: held, all })
    }

    pub(crate) fn training(&self, number: u64) -> Game {
        self.all.game(self.first_training + number % (self.all.count() - self.first_training))
    }
}
