//! Keeping the closing match's openings apart from those that a tune learns from.

use std::collections::{BTreeSet, HashMap, HashSet};

use loa_core::{Game, Position, Symmetry};
use loa_files::derive_seed;
use loa_runner::{Error, OpeningSource, Openings};

use super::{Imported, Method, Plan};
use crate::{Result, samples::digest};

/// Beyond this many, training goes round its openings again.
const MOST_FOR_TRAINING: u64 = 1_000_000;

pub(crate) struct Split {
    all: Openings,
    /// Openings from here on are for training.
    pub(crate) first_training: u64,
    pub(crate) closing: Openings,
    /// For the match after each round of fitting.
    pub(crate) rounds: Openings,
}

/// The openings that matches may draw on, before any that imported records have seen are dropped.
pub(crate) fn stream(plan: &Plan) -> Result<(Openings, u64)> {
    let for_rounds = plan.round_games() / 2;
    let for_training = match &plan.method {
        Method::Fit(fit) => fit.rounds * fit.games,
        Method::Spsa(spsa) => spsa.pairs,
        Method::Train(train) => train.first_game(plan.last_step() + 1),
    };
    // Twice what the matches need leaves some to spare for those that records have seen.
    let for_matches = 2 * (plan.closing.games / 2 + for_rounds);
    let wanted = for_matches + for_training.min(MOST_FOR_TRAINING);
    let seed = derive_seed(plan.seed, &["tune"], 0);
    let shuffled = plan.is_shuffled.then(|| plan.openings.clone().shuffled(seed));
    let all = shuffled.as_ref().unwrap_or(&plan.openings).openings(
        plan.layout,
        plan.rules,
        seed,
        wanted,
    )?;
    let held = if all.count() >= wanted { for_matches } else { for_matches.min(all.count() / 2) };
    Ok((all, held))
}

/// Finds the openings held back for matches that imported games pass through.
pub(crate) struct Sightings {
    held_back: HashMap<u64, u64>,
    seen: BTreeSet<u64>,
}

impl Sightings {
    pub(crate) fn new(plan: &Plan) -> Result<Self> {
        let ((stream, held), mut held_back) = (stream(plan)?, HashMap::new());
        for number in 0..held {
            let position = *stream.game(number).position();
            held_back
                .extend(Symmetry::ALL.map(|image| (position.transformed(image).key(), number)));
        }
        Ok(Self { held_back, seen: BTreeSet::new() })
    }

    pub(crate) fn note(&mut self, position: &Position) {
        self.seen.extend(self.held_back.get(&position.key()));
    }

    /// What the manifest keeps of an import whose positions are these `bytes`.
    pub(crate) fn of_import(self, bytes: &[u8]) -> Imported {
        Imported { sha256: digest(bytes), seen_openings: self.seen.into_iter().collect() }
    }
}

impl Split {
    pub(crate) fn new(plan: &Plan) -> Result<Self> {
        let (all, held) = stream(plan)?;
        let seen = plan.imported().map_or(&[][..], |data| &data.seen_openings);
        let round_pairs = plan.round_games() / 2;
        let unseen = unseen(&all, held, seen, matches!(plan.openings, OpeningSource::Book(_)));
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

    /// Which of the training openings game `number` has. They go round when they run out.
    pub(crate) fn training_index(&self, number: u64) -> u64 {
        number % (self.all.count() - self.first_training)
    }

    pub(crate) fn training(&self, number: u64) -> Game {
        self.all.game(self.first_training + self.training_index(number))
    }
}

/// Those of the first `held` openings that neither records have `seen` nor training can reach.
///
/// A book may list one position twice, or an opening that is the start of another.
fn unseen(all: &Openings, held: u64, seen: &[u64], is_book: bool) -> Vec<u64> {
    let identity = |number| all.game(number).position().canonical();
    let training: HashSet<_> = (held..all.count()).filter(|_| is_book).map(identity).collect();
    let passes_through_training = |number| {
        let mut game = all.game(number);
        while !training.contains(&game.position().canonical()) {
            if game.undo().is_none() {
                return false;
            }
        }
        true
    };
    let mut taken: HashSet<_> = seen.iter().copied().map(identity).collect();
    (0..held).filter(|&n| !passes_through_training(n) && taken.insert(identity(n))).collect()
}

#[cfg(test)]
mod tests {
    use loa_core::Rules;

    use super::*;

    #[test]
    fn no_closing_opening_was_seen_or_can_be_reached_in_training() {
        let held = ["c1-c3", "c1-c3", "b1-b3 h3xf1", "g1-g3", "d1-d3", "d8-d6", "c1xa3"];
        let games = held.into_iter().chain(["b1-b3"]).map(|moves| {
            let mut game = Game::default();
            moves.split(' ').for_each(|mv| game.play(game.parse_move(mv).unwrap()).unwrap());
            game
        });
        let book = Openings::book(Rules::STANDARD, games).unwrap();
        assert_eq!(unseen(&book, 7, &[1], true), [4, 6]);
    }
}
