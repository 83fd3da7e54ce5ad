//! Keeping the closing match's openings apart from those that a tune learns from.

use std::collections::{BTreeSet, HashMap, HashSet};

use loa_core::{Game, Position, Rules, Symmetry};
use loa_files::{Result, derive_seed, refuse};
use loa_runner::{OpeningSource, Openings};

use crate::{
    examples::digest,
    setup::{Imported, Setup},
};

/// Beyond this many, training goes round its openings again.
const MOST_FOR_TRAINING: u64 = 1_000_000;

/// How many openings each part of a tune wants.
#[derive(Clone, Copy)]
pub(crate) struct Demand {
    pub(crate) closing: u64,
    /// For the match after each round.
    pub(crate) rounds: u64,
    pub(crate) training: u64,
}

/// All of a tune's openings. The first are held back for its matches, and the rest are for training.
pub(crate) struct Stream {
    all: Openings,
    held_back: u64,
    demand: Demand,
    rules: Rules,
    is_book: bool,
}

impl Stream {
    pub(crate) fn new(setup: &Setup, demand: Demand) -> Result<Self> {
        // Twice what the matches need leaves some to spare for those that records have seen.
        let for_matches = 2 * (demand.closing + demand.rounds);
        let wanted = for_matches + demand.training.min(MOST_FOR_TRAINING);
        let seed = derive_seed(setup.seed, &["tune"], 0);
        let shuffled = setup.is_shuffled.then(|| setup.openings.clone().shuffled(seed));
        let source = shuffled.as_ref().unwrap_or(&setup.openings);
        let all = source.openings(setup.layout, setup.rules, seed, wanted)?;
        let has_enough = all.count() >= wanted;
        let held_back = if has_enough { for_matches } else { for_matches.min(all.count() / 2) };
        let is_book = matches!(source, OpeningSource::Book(_));
        Ok(Self { all, held_back, demand, rules: setup.rules, is_book })
    }

    pub(crate) fn held_back(&self) -> u64 {
        self.held_back
    }

    pub(crate) fn for_training(&self) -> u64 {
        self.all.count() - self.held_back
    }

    /// Deals the openings out. No match gets one that `imported` records pass through.
    pub(crate) fn split(self, imported: Option<&Imported>) -> Result<Split> {
        let seen = imported.map_or(&[][..], |imported| &imported.seen_openings);
        let unseen = unseen(&self.all, self.held_back, seen, self.is_book);
        let (closing, spare) = unseen.split_at(unseen.len().min(self.demand.closing as usize));
        if closing.is_empty() {
            refuse!(
                "there are too few openings to hold any back for the closing match; \
                 raise `plies` in [openings], or give a larger book"
            );
        }
        let for_rounds = spare.iter().copied().chain(self.held_back..self.all.count());
        let for_rounds = Vec::from_iter(for_rounds.take(self.demand.rounds.max(1) as usize));
        let book =
            |numbers: &[u64]| Openings::book(self.rules, numbers.iter().map(|&n| self.all.game(n)));
        Ok(Split { closing: book(closing)?, rounds: book(&for_rounds)?, stream: self })
    }
}

/// The openings of each part of a tune.
pub(crate) struct Split {
    stream: Stream,
    pub(crate) closing: Openings,
    /// For the match after each round.
    pub(crate) rounds: Openings,
}

impl Split {
    /// Which of the training openings game `number` has. They go round when they run out.
    pub(crate) fn training_index(&self, number: u64) -> u64 {
        number % self.stream.for_training()
    }

    pub(crate) fn training(&self, number: u64) -> Game {
        self.stream.all.game(self.stream.held_back + self.training_index(number))
    }
}

/// The openings that are held back for matches, and those of them that imported games pass through.
pub(crate) struct HeldBack {
    /// Each one's number, by the key of each of its symmetric images.
    numbers: HashMap<u64, u64>,
    seen: BTreeSet<u64>,
}

impl HeldBack {
    pub(crate) fn new(stream: &Stream) -> Self {
        let mut numbers = HashMap::new();
        for number in 0..stream.held_back {
            let position = *stream.all.game(number).position();
            numbers.extend(Symmetry::ALL.map(|image| (position.transformed(image).key(), number)));
        }
        Self { numbers, seen: BTreeSet::new() }
    }

    /// Notes that an imported game has this position.
    pub(crate) fn note(&mut self, position: &Position) {
        self.seen.extend(self.numbers.get(&position.key()));
    }

    /// What the manifest keeps of an import whose positions are these `bytes`.
    pub(crate) fn into_record_of(self, bytes: &[u8]) -> Imported {
        Imported { sha256: digest(bytes), seen_openings: self.seen.into_iter().collect() }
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
