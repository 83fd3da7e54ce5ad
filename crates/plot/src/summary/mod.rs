//! Everything that a report needs from a file of games.

mod history;
mod read;

use std::collections::BTreeMap;

pub(crate) use history::History;
use loa_records::Termination;
use loa_stats::{GameResult, Tally};

/// The counts behind a [`Report`](crate::Report), gathered in one pass over a file of games.
#[derive(Clone, Debug, Default)]
pub struct Summary {
    /// In order of first appearance.
    pub(crate) agents: Vec<Agent>,
    /// Keyed by the two agents' places, lower first, and counted from the first one's side.
    pub(crate) pairings: BTreeMap<(usize, usize), Wdl>,
    /// Every game, from Black's side.
    pub(crate) black: Wdl,
    pub(crate) lengths: BTreeMap<usize, u64>,
    /// With whether the game was drawn.
    pub(crate) endings: BTreeMap<(Termination, bool), u64>,
    pub(crate) games_without_moves: u64,
    pub(crate) self_play_games: u64,
    pub(crate) torn_line: Option<u64>,
    /// HTML that steps through a sample of the games, if their moves are on record.
    pub(crate) viewer: Option<String>,
}

impl Summary {
    /// How many games the file holds.
    pub fn games(&self) -> u64 {
        self.black.games()
    }

    /// The names of those who met an opponent, in order of first appearance.
    pub fn agents(&self) -> impl Iterator<Item = &str> {
        self.agents.iter().map(|agent| agent.name.as_str())
    }

    pub(crate) fn index_of(&self, name: &str) -> Option<usize> {
        self.agents().position(|agent| agent == name)
    }

    pub(crate) fn record(&self, agent: usize, opponent: usize) -> Option<Wdl> {
        let record = *self.pairings.get(&(agent.min(opponent), agent.max(opponent)))?;
        Some(if agent < opponent { record } else { record.reversed() })
    }

    pub(crate) fn mean_length(&self) -> Option<f64> {
        let games: u64 = self.lengths.values().sum();
        let plies: f64 = self.lengths.iter().map(|(&plies, &n)| plies as f64 * n as f64).sum();
        (games > 0).then(|| plies / games as f64)
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Agent {
    pub(crate) name: String,
    pub(crate) record: Wdl,
    /// As Black, then as White.
    pub(crate) by_color: [Tally; 2],
    pub(crate) forfeits: u64,
    pub(crate) history: History,
}

/// One side's results.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Wdl {
    pub(crate) wins: u64,
    pub(crate) draws: u64,
    pub(crate) losses: u64,
    /// Games that are move for move an earlier one, between the same agents in the same colours.
    pub(crate) repeats: u64,
    pub(crate) tally: Tally,
}

impl Wdl {
    pub(crate) fn games(&self) -> u64 {
        self.wins + self.draws + self.losses
    }

    pub(crate) fn distinct_games(&self) -> u64 {
        self.games() - self.repeats
    }

    fn reversed(self) -> Self {
        Self { wins: self.losses, losses: self.wins, tally: self.tally.reversed(), ..self }
    }

    /// Adds a single game or a pair, each with whether it repeats an earlier game.
    fn add(&mut self, games: impl Iterator<Item = (GameResult, bool)> + Clone, is_new: bool) {
        for (result, is_repeat) in games.clone() {
            *match result {
                GameResult::Win => &mut self.wins,
                GameResult::Draw => &mut self.draws,
                GameResult::Loss => &mut self.losses,
            } += 1;
            self.repeats += u64::from(is_repeat);
        }
        count(&mut self.tally, games.map(|(result, _)| result), is_new);
    }
}

/// Adds a single game or a pair to `tally`, as evidence if it is new.
fn count(tally: &mut Tally, mut results: impl Iterator<Item = GameResult>, is_new: bool) {
    if !is_new {
        return results.for_each(|result| tally.add_repeat(result));
    }
    match (results.next(), results.next()) {
        (Some(first), Some(second)) => tally.add_pair(first, second),
        (Some(only), None) => tally.add_game(only),
        (None, _) => {}
    }
}
