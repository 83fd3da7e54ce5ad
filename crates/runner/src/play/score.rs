//! The running score of one pairing.

use std::{
    collections::HashSet,
    hash::{DefaultHasher, Hash, Hasher},
};

use loa_core::Color;
use loa_records::Verdict;
use loa_stats::{GameResult, Sprt, SprtDecision, Tally};

use crate::PlayedGame;

/// What a pair of games means for one side.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PairResult {
    results: [GameResult; 2],
    fingerprint: u64,
}

impl PairResult {
    /// Pairs with the same `identity` are repeats of each other.
    pub(crate) fn new(results: [GameResult; 2], identity: impl Hash) -> Self {
        let mut hasher = DefaultHasher::new();
        (results, identity).hash(&mut hasher);
        Self { results, fingerprint: hasher.finish() }
    }

    /// For the agent that had Black in the first game.
    pub(crate) fn of(games: &[PlayedGame; 2]) -> Self {
        let results = Color::ALL.map(|color| result_for(color, games[color.index()].verdict()));
        Self::new(
            results,
            games.each_ref().map(|played| (played.game.start(), played.game.moves())),
        )
    }
}

pub(crate) fn result_for(color: Color, verdict: Verdict) -> GameResult {
    match verdict.winner() {
        None => GameResult::Draw,
        Some(winner) if winner == color => GameResult::Win,
        Some(_) => GameResult::Loss,
    }
}

/// Counts pairs in schedule order. A pair that repeats an earlier one is no new evidence.
#[derive(Debug, Default)]
pub(crate) struct PairCounter {
    pub(crate) tally: Tally,
    pub(crate) llr: f64,
    sprt: Option<Sprt>,
    seen: HashSet<u64>,
}

impl PairCounter {
    pub(crate) fn new(sprt: Option<Sprt>) -> Self {
        Self { sprt, ..Self::default() }
    }

    pub(crate) fn add(&mut self, PairResult { results, fingerprint }: PairResult) {
        if self.seen.insert(fingerprint) {
            self.tally.add_pair(results[0], results[1]);
            self.llr = self.sprt.map_or(0.0, |sprt| sprt.llr(&self.tally));
        } else {
            results.into_iter().for_each(|result| self.tally.add_repeat(result));
        }
    }

    pub(crate) fn decision(&self) -> Option<SprtDecision> {
        self.sprt?.decide(self.llr)
    }
}
