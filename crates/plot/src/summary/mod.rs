//! Everything that a report needs from a file of games.

pub(crate) mod openings;
mod overlap;
mod read;
mod setup;

use std::collections::BTreeMap;

use loa_records::Termination;
use loa_stats::{GameResult, Results, Tally};
use openings::OpeningResults;
use setup::Setups;

/// The counts behind a [`Report`](crate::Report), gathered in one pass over a file of games.
#[derive(Clone, Debug, Default)]
pub struct Summary {
    /// In order of first appearance.
    pub(crate) agents: Vec<Agent>,
    pub(crate) results: Results,
    /// Keyed by Black's and White's indices, and counted from Black's side.
    pub(crate) by_seats: BTreeMap<(usize, usize), Wdl>,
    /// Every game, from Black's side.
    pub(crate) black: Wdl,
    pub(crate) lengths: BTreeMap<usize, u64>,
    /// With whether the game was drawn.
    pub(crate) endings: BTreeMap<(Termination, bool), u64>,
    pub(crate) setups: Setups,
    pub(crate) openings: OpeningResults,
    pub(crate) games_without_moves: u64,
    /// Those that have neither an opening on record nor a partner.
    pub(crate) lone_games: u64,
    pub(crate) self_play_games: u64,
    /// What the reader left out of the file, or doubted.
    pub(crate) file_warnings: Vec<String>,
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

    /// The games as the statistics see them, with the agents numbered as in [`agents`](Self::agents).
    #[doc(hidden)]
    pub fn results(&self) -> &Results {
        &self.results
    }

    pub(crate) fn index_of(&self, name: &str) -> Option<usize> {
        self.agents().position(|agent| agent == name)
    }

    pub(crate) fn pairing(&self, agent: usize, opponent: usize) -> Option<Pairing> {
        let found = self.results.pairing(agent, opponent)?;
        let seats = |black, white| self.by_seats.get(&(black, white)).copied().unwrap_or_default();
        Some(Pairing {
            agent,
            opponent,
            by_color: [seats(agent, opponent), seats(opponent, agent).reversed()],
            distinct_games: found.distinct_games,
            tally: if agent < opponent { found.tally } else { found.tally.reversed() },
        })
    }

    /// Each pairing once.
    pub(crate) fn pairings(&self) -> impl Iterator<Item = Pairing> {
        let players = self.results.pairings().iter().filter_map(|pairing| pairing.players);
        players.filter_map(|[agent, opponent]| self.pairing(agent, opponent))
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
    /// As Black, then as White.
    pub(crate) by_color: [Wdl; 2],
    pub(crate) forfeits: u64,
}

/// A pairing from `agent`'s side.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pairing {
    pub(crate) agent: usize,
    pub(crate) opponent: usize,
    /// As Black, then as White.
    pub(crate) by_color: [Wdl; 2],
    pub(crate) distinct_games: u64,
    pub(crate) tally: Tally,
}

/// One side's wins, draws and losses.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Wdl {
    pub(crate) wins: u64,
    pub(crate) draws: u64,
    pub(crate) losses: u64,
}

impl Wdl {
    pub(crate) fn total([a, b]: [Self; 2]) -> Self {
        Self { wins: a.wins + b.wins, draws: a.draws + b.draws, losses: a.losses + b.losses }
    }

    pub(crate) fn games(self) -> u64 {
        self.wins + self.draws + self.losses
    }

    fn reversed(self) -> Self {
        Self { wins: self.losses, losses: self.wins, ..self }
    }

    fn add(&mut self, result: GameResult) {
        *match result {
            GameResult::Win => &mut self.wins,
            GameResult::Draw => &mut self.draws,
            GameResult::Loss => &mut self.losses,
        } += 1;
    }
}
