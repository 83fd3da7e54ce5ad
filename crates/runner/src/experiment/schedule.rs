//! Who plays whom, from which opening, in what order.

use std::{fmt, ops::Range, str::FromStr};

use serde::{Deserialize, Serialize};

use loa_files::refuse;

use super::adaptive::Adaptive;
use crate::{Error, Result, limits, play::seed::game_seed};

/// Which agents meet.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Format {
    /// Every agent meets every other.
    #[default]
    RoundRobin,
    /// The first agent meets each of the others.
    Gauntlet,
    /// One agent plays both sides, once from each opening, and its positions are kept as `.npz`.
    #[serde(rename = "selfplay")]
    SelfPlay,
    /// A round-robin's total of games, each round going where it narrows the ratings most.
    Adaptive,
}

impl Format {
    /// The agents' indices. Adding an agent leaves the other pairings in the same order.
    pub(crate) fn pairings(self, agents: usize) -> Vec<[usize; 2]> {
        if self == Self::SelfPlay {
            return vec![[0, 0]];
        }
        let hosts = if self == Self::Gauntlet { 1 } else { agents };
        (0..hosts)
            .flat_map(|first| (first + 1..agents).map(move |second| [first, second]))
            .collect()
    }

    /// The games that a pairing plays from one opening. An agent has no colours to swap with itself,
    /// so in self-play a "pair" is one game.
    pub(crate) fn games_per_pair(self) -> u64 {
        if self == Self::SelfPlay { 1 } else { 2 }
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::RoundRobin => "round-robin",
            Self::Gauntlet => "gauntlet",
            Self::SelfPlay => "selfplay",
            Self::Adaptive => "adaptive",
        })
    }
}

/// One of several shares of a schedule: every pairing's games from each `count`-th opening.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Shard {
    index: u64,
    count: u64,
}

impl Shard {
    /// Share `index`, counting from 0, of `count`.
    pub fn new(index: u64, count: u64) -> Result<Self> {
        if !(1..=limits::SHARDS).contains(&count) {
            refuse!("the number of shards must be from 1 to {}", limits::SHARDS);
        }
        if index >= count {
            refuse!("shards count from 0, so the last of {count} is {}/{count}", count - 1);
        }
        Ok(Self { index, count })
    }

    /// Which share this is, from 0.
    pub fn index(self) -> u64 {
        self.index
    }

    /// How many shares there are.
    pub fn count(self) -> u64 {
        self.count
    }

    /// Its usual folder, `shard-I-of-N`.
    pub(crate) fn folder_name(self) -> String {
        format!("shard-{}-of-{}", self.index, self.count)
    }

    pub(crate) fn from_folder_name(name: &str) -> Option<Self> {
        name.strip_prefix("shard-")?.replacen("-of-", "/", 1).parse().ok()
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.split_once('/').map(|(i, n)| (i.trim().parse(), n.trim().parse())) {
            Some((Ok(index), Ok(count))) => Self::new(index, count),
            _ => refuse!("a shard is written I/N, such as 0/4"),
        }
    }
}

impl TryFrom<String> for Shard {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

impl From<Shard> for String {
    fn from(shard: Shard) -> Self {
        shard.to_string()
    }
}

/// The games of a run: by opening, then pairing, then colour.
#[derive(Clone, Debug)]
pub(crate) struct Schedule {
    pub(crate) seed: u64,
    pub(crate) names: Vec<String>,
    pub(crate) pairings: Vec<[usize; 2]>,
    pub(crate) games_per_pair: u64,
    pub(crate) openings: u64,
    pub(crate) shard: Option<Shard>,
    /// If the results decide the pairings and openings, in place of that order.
    pub(crate) adaptive: Option<Adaptive>,
}

/// One game's place in the schedule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Fixture {
    pub(crate) game: u64,
    pub(crate) opening: u64,
    /// The indices of Black and White.
    pub(crate) agents: [usize; 2],
}

impl Schedule {
    fn share(&self) -> Shard {
        self.shard.unwrap_or(Shard { index: 0, count: 1 })
    }

    /// The number of games in this share.
    pub(crate) fn games(&self) -> u64 {
        let Shard { index, count } = self.share();
        self.openings.saturating_sub(index).div_ceil(count) * self.games_per_opening()
    }

    /// The number of pairs in this share.
    pub(crate) fn pairs(&self) -> u64 {
        self.games() / self.games_per_pair
    }

    /// Of those, the pairs that the results so far have decided.
    pub(crate) fn known_pairs(&self) -> u64 {
        self.pairs().min(self.adaptive.as_ref().map_or(u64::MAX, Adaptive::known_pairs))
    }

    /// Takes the first agent's points in the next pair.
    pub(crate) fn record(&mut self, points: f64) {
        self.adaptive.iter_mut().for_each(|adaptive| adaptive.record(points));
    }

    pub(crate) fn games_per_opening(&self) -> u64 {
        self.games_per_pair * self.pairings.len() as u64
    }

    /// The rows of this share's games.csv that hold its pair `pair`.
    pub(crate) fn rows_of(&self, pair: u64) -> Range<u64> {
        pair * self.games_per_pair..(pair + 1) * self.games_per_pair
    }

    /// The game's `pair` cell.
    pub(crate) fn pair_of(&self, fixture: Fixture) -> u64 {
        fixture.game / self.games_per_pair
    }

    /// The game in row `row` of this share's games.csv. Its number is that of the whole run.
    pub(crate) fn fixture(&self, row: u64) -> Fixture {
        let Shard { index, count } = self.share();
        let per_opening = self.games_per_opening();
        self.numbered((row / per_opening * count + index) * per_opening + row % per_opening)
    }

    /// The game with this number in the whole run.
    pub(crate) fn numbered(&self, game: u64) -> Fixture {
        let per_opening = self.games_per_opening();
        let within = game % per_opening;
        let (pairing, opening) = match &self.adaptive {
            Some(adaptive) => adaptive.pair(game / self.games_per_pair),
            None => ((within / self.games_per_pair) as usize, game / per_opening),
        };
        let [first, second] = self.pairings[pairing];
        let agents = if within.is_multiple_of(2) { [first, second] } else { [second, first] };
        Fixture { game, opening, agents }
    }

    pub(crate) fn names_in(&self, fixture: Fixture) -> [&str; 2] {
        fixture.agents.map(|agent| self.names[agent].as_str())
    }

    pub(crate) fn seed_of(&self, fixture: Fixture) -> u64 {
        game_seed(self.seed, self.names_in(fixture), fixture.opening)
    }

    /// Names a game in a message.
    pub(crate) fn describe(&self, fixture: Fixture) -> String {
        let [black, white] = self.names_in(fixture);
        format!("game {} ({black} as Black, {white} as White)", fixture.game)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fixtures(openings: u64, shard: Option<Shard>) -> Vec<Fixture> {
        let pairings = Format::RoundRobin.pairings(3);
        let schedule = Schedule {
            seed: 0,
            names: Vec::new(),
            pairings,
            games_per_pair: 2,
            openings,
            shard,
            adaptive: None,
        };
        (0..schedule.games()).map(|row| schedule.fixture(row)).collect()
    }

    #[test]
    fn games_go_by_opening_then_pairing_then_colour() {
        let games: Vec<_> = fixtures(2, None).iter().map(|f| (f.opening, f.agents)).collect();
        let round = [[0, 1], [1, 0], [0, 2], [2, 0], [1, 2], [2, 1]];
        assert_eq!(games, [round.map(|a| (0, a)), round.map(|a| (1, a))].concat());
        assert_eq!(Format::Gauntlet.pairings(4), [[0, 1], [0, 2], [0, 3]]);
    }

    #[test]
    fn shards_divide_the_schedule_evenly() {
        for count in 1..10 {
            let shares: Vec<_> =
                (0..count).map(|i| fixtures(7, Shard::new(i, count).ok())).collect();
            assert!(shares[0].len() - shares.last().unwrap().len() <= 6);
            let mut all = shares.concat();
            all.sort_by_key(|fixture| fixture.game);
            assert_eq!(all, fixtures(7, None));
        }
    }
}
