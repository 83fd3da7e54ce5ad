//! Two agents against each other, in memory.

use std::ops::{ControlFlow, Range};

use loa_agents::PreparedAgent;
use loa_stats::{Pair, PairCounter, Tally};

use loa_files::derive_seed;

use super::score::pair_of;
use crate::{Error, Openings, PlayedGame, Workers};

/// A match that writes no files: each opening is played twice, with colours swapped.
///
/// The result is the same at any thread count.
#[derive(Clone, Debug)]
#[must_use]
pub struct Match<'a> {
    agents: [&'a PreparedAgent; 2],
    openings: &'a Openings,
    range: Range<u64>,
    seed: u64,
    workers: Option<&'a Workers>,
}

impl<'a> Match<'a> {
    /// A pair of games from each of `openings`, with seed 0, on every core.
    pub fn new(
        first: &'a PreparedAgent,
        second: &'a PreparedAgent,
        openings: &'a Openings,
    ) -> Self {
        Self {
            agents: [first, second],
            openings,
            range: 0..openings.count(),
            seed: 0,
            workers: None,
        }
    }

    /// Plays only the openings with these numbers.
    pub fn with_range(self, range: Range<u64>) -> Self {
        Self { range, ..self }
    }

    /// Sets the seed that the agents' own come from.
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Sets the threads and the stop flag.
    pub fn with_workers(self, workers: &'a Workers) -> Self {
        Self { workers: Some(workers), ..self }
    }

    /// Plays it, and returns the first agent's results.
    pub fn play(&self) -> Result<Tally, Error> {
        self.play_with_progress(|_| {})
    }

    /// As [`play`](Self::play), and shows `report` the results so far about ten times a second.
    pub fn play_with_progress(&self, report: impl FnMut(&Tally)) -> Result<Tally, Error> {
        Ok(self.play_as(|pair| pair, report)?.0)
    }

    /// As a tune stores a match: the counts of its distinct pairs, and the games forfeited.
    #[doc(hidden)]
    pub fn play_for_tune(
        &self,
        report: impl FnMut(&Tally),
    ) -> Result<(Tally, Vec<PlayedGame>), Error> {
        self.play_as(Pair::without_opening, report)
    }

    fn play_as(
        &self,
        count_as: fn(Pair) -> Pair,
        mut report: impl FnMut(&Tally),
    ) -> Result<(Tally, Vec<PlayedGame>), Error> {
        let mut counts = (PairCounter::default(), Vec::new());
        self.workers.cloned().unwrap_or_default().for_agents(self.agents)?.in_order_with_ticks(
            self.range.clone(),
            |opening, cancel| {
                let play = |half: usize| {
                    let game = 2 * opening + half as u64;
                    cancel
                        .referee(self.agents[half], self.agents[1 - half])
                        .play(self.openings.game(opening), derive_seed(self.seed, &["match"], game))
                        .map_err(|error| error.within(format!("game {game}")))
                };
                let games = [play(0)?, play(1)?];
                let pair = count_as(pair_of(self.openings.get(opening), &games));
                Ok((
                    pair,
                    Vec::from_iter(games.into_iter().filter(|game| game.complaint.is_some())),
                ))
            },
            &mut counts,
            |(score, forfeits), (pair, forfeited)| {
                score.add(&pair);
                forfeits.extend(forfeited);
                Ok(ControlFlow::Continue(()))
            },
            |(score, _)| {
                report(&score.tally());
                Ok(())
            },
        )?;
        Ok((counts.0.tally(), counts.1))
    }
}
