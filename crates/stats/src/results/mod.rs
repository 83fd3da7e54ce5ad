//! A tournament's results, with the opening as the unit wherever pairings are pooled.

mod collect;

use std::collections::BTreeMap;

pub use collect::ResultsBuilder;

use crate::{
    ByOpening, Elo, Fingerprint, GameResult, Pair, PairCounter, Ratings, Score, Tally, Z95,
    cluster::ClusterSums,
    ratings::{self, Influence},
};

/// The most points on a running curve.
const MAX_POINTS: usize = 100;

/// Every pair of a tournament. Make it with a [`ResultsBuilder`].
#[derive(Clone, Debug, Default)]
pub struct Results {
    /// In order of cluster, then of pairing.
    entries: Vec<Entry>,
    /// In order of players.
    pairings: Vec<Pairing>,
    /// The indices of each player's entries.
    by_player: Vec<Vec<u32>>,
}

/// All the games between two players.
#[derive(Clone, Copy, Debug)]
pub struct Pairing {
    /// The lower number first. None for the games with one name on both sides.
    pub players: Option<[usize; 2]>,
    /// The first player's results.
    pub tally: Tally,
    /// The games that differ from each other, whoever had Black.
    pub distinct_games: u64,
    /// The pairs that are one game twice, because both players chose the same moves.
    pub mirrored_pairs: u64,
    /// How many openings there are, if they went round again.
    pub reused_openings: Option<u64>,
}

/// A share of a tournament's games or points.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    /// Black's score.
    BlackScore,
    /// The share of draws.
    Draws,
    /// This player's score against everyone.
    ScoreOf(usize),
}

#[derive(Clone, Copy, Debug)]
struct Entry {
    pair: Pair,
    pairing: u32,
    number: u32,
}

impl Entry {
    fn cluster(&self) -> Option<Fingerprint> {
        self.pair.opening
    }
}

/// An entry with the results in it that a figure is about.
type Selected<'a> = (&'a Entry, [Option<GameResult>; 2]);

impl Results {
    /// Every pairing that has games.
    pub fn pairings(&self) -> &[Pairing] {
        &self.pairings
    }

    /// The pairing of two players, in either order.
    pub fn pairing(&self, a: usize, b: usize) -> Option<&Pairing> {
        let players = |pairing: &Pairing| pairing.players.unwrap_or([usize::MAX; 2]);
        let found = self.pairings.binary_search_by_key(&[a.min(b), a.max(b)], players);
        found.ok().map(|index| &self.pairings[index])
    }

    /// Joint ratings from every game. `anchor` is as in [`Ratings::fit`].
    pub fn ratings(&self, anchor: Option<usize>) -> Ratings {
        Ratings::fit_clustered(self.by_player.len(), &self.rated(), anchor, |influences| {
            self.sum_clusters(influences)
        })
    }

    /// Weighted sums of the joint ratings, such as a difference or a slope, each given as
    /// `(player, weight)`s that add up to zero. None where no games link its players.
    pub fn contrasts(&self, contrasts: &[Vec<(usize, f64)>]) -> Vec<Option<Elo>> {
        ratings::contrasts(self.by_player.len(), &self.rated(), contrasts, |influences| {
            self.sum_clusters(influences)
        })
    }

    /// The pairings between two different players.
    fn rated(&self) -> Vec<(usize, usize, Tally)> {
        self.pairings.iter().map_while(|p| p.players.map(|[a, b]| (a, b, p.tally))).collect()
    }

    fn sum_clusters(&self, influences: &[Influence]) -> ClusterSums {
        let entries = self.entries.iter().filter(|e| (e.pairing as usize) < influences.len());
        let mut sums = ClusterSums::default();
        for_each_cluster(entries.map(|entry| (entry, entry.pair.results())), |observations| {
            let (mut residual, mut ceiling) = (0.0, 0.0);
            for &Observation { pairing, points, games } in observations {
                let (own_residual, own_ceiling) = influences[pairing].of(points, games);
                (residual, ceiling) = (residual + own_residual, ceiling + own_ceiling);
            }
            sums.add(1.0, residual, ceiling);
        });
        sums
    }

    /// A player's score against everyone.
    pub fn score(&self, player: usize) -> Score {
        pooled_score(self.games_of(player)).unwrap_or_else(|| Tally::new().score())
    }

    /// A player's scores as Black and as White, where it has games.
    pub fn scores_by_color(&self, player: usize) -> [Option<Score>; 2] {
        [0, 1].map(|color| {
            pooled_score(
                self.games_of(player).map(move |(entry, games)| (entry, [games[color], None])),
            )
        })
    }

    /// Black's score over all games.
    pub fn black_score(&self) -> Score {
        let games = self.entries.iter().map(|entry| (entry, entry.pair.for_black));
        pooled_score(games).unwrap_or_else(|| Tally::new().score())
    }

    /// What a comparison with another run needs of a measure. None if it has no games.
    pub fn by_opening(&self, measure: Measure) -> Option<ByOpening> {
        let drawn =
            |result| if result == GameResult::Draw { GameResult::Win } else { GameResult::Loss };
        let all = self.entries.iter();
        match measure {
            Measure::BlackScore => by_opening(all.map(|entry| (entry, entry.pair.for_black))),
            Measure::Draws => by_opening(
                all.map(|entry| (entry, entry.pair.for_black.map(|game| game.map(drawn)))),
            ),
            Measure::ScoreOf(player) => by_opening(self.games_of(player)),
        }
    }

    /// A player's games and score as play went on, ending with all of them.
    ///
    /// The points fall where it has met each opponent equally often, if there are enough of those.
    /// In between, its score only swings with who came last.
    pub fn running_scores(&self, player: usize) -> Vec<(u64, Score)> {
        let is_own =
            |pairing: &&Pairing| pairing.players.is_some_and(|both| both.contains(&player));
        let opponents = self.pairings.iter().filter(is_own).count().max(1);
        let round = if self.by_player[player].len() >= 8 * opponents { opponents } else { 1 };
        let running = self.running_tallies(player, round, MAX_POINTS).into_iter();
        let score_at = |(number, tally): (u32, Tally)| {
            let so_far = self.games_of(player).filter(|(entry, _)| entry.number <= number);
            Some((
                tally.games(),
                if opponents == 1 { tally.score() } else { pooled_score(so_far)? },
            ))
        };
        running.filter_map(score_at).collect()
    }

    /// A player's tally at up to `points` even steps, ending with all its games.
    pub fn tallies(&self, player: usize, points: usize) -> Vec<Tally> {
        self.running_tallies(player, 1, points).into_iter().map(|(_, tally)| tally).collect()
    }

    /// A player's tally if a pair that equals an earlier one is a repeat even when chance made it.
    pub fn tally_of_distinct_pairs(&self, player: usize) -> Tally {
        let mut counter = PairCounter::default();
        for (entry, _) in self.games_of(player) {
            let pair = entry.pair.without_opening();
            counter.add(&if self.is_first(player, entry) { pair } else { pair.reversed() });
        }
        counter.tally()
    }

    /// Tallies at multiples of `round` pairs, each with the number of its last pair.
    fn running_tallies(&self, player: usize, round: usize, points: usize) -> Vec<(u32, Tally)> {
        let mut games: Vec<_> = (self.games_of(player))
            .map(|(entry, results)| (entry.number, results, entry.pair.is_repeat))
            .collect();
        games.sort_unstable_by_key(|&(number, ..)| number);
        let step = round * games.len().div_ceil(round * points).max(1);
        let (mut tally, mut tallies, mut pairs) = (Tally::new(), Vec::new(), 0);
        for together in games.chunk_by(|a, b| a.0 == b.0) {
            together.iter().for_each(|&(_, results, is_repeat)| tally.add(results, is_repeat));
            pairs += together.len();
            if pairs >= step * (tallies.len() + 1) || pairs == games.len() {
                tallies.push((together[0].0, tally));
            }
        }
        tallies
    }

    fn is_first(&self, player: usize, entry: &Entry) -> bool {
        self.pairings[entry.pairing as usize].players.is_some_and(|[first, _]| first == player)
    }

    /// A player's results as Black and as White, cluster by cluster.
    fn games_of(&self, player: usize) -> impl Iterator<Item = Selected<'_>> + Clone {
        self.by_player[player].iter().map(move |&index| {
            let entry = &self.entries[index as usize];
            let pair =
                if self.is_first(player, entry) { entry.pair } else { entry.pair.reversed() };
            (entry, pair.results())
        })
    }
}

/// One pairing's games in one cluster: a pair with its repeats.
#[derive(Clone, Copy)]
struct Observation {
    pairing: usize,
    points: f64,
    games: f64,
}

fn for_each_cluster<'a>(
    selected: impl Iterator<Item = Selected<'a>>,
    mut visit: impl FnMut(&[Observation]),
) {
    let (mut cluster, mut observations) = (None, Vec::<Observation>::new());
    for (entry, results) in selected.filter(|(_, results)| *results != [None; 2]) {
        if cluster != entry.cluster() && !observations.is_empty() {
            visit(&observations);
            observations.clear();
        }
        cluster = entry.cluster();
        let (pairing, results) = (entry.pairing as usize, results.into_iter().flatten());
        let (points, games) = results.fold((0.0, 0.0), |(p, n), game| (p + game.points(), n + 1.0));
        match observations.last_mut().filter(|last| last.pairing == pairing) {
            Some(last) => (last.points, last.games) = (last.points + points, last.games + games),
            None => observations.push(Observation { pairing, points, games }),
        }
    }
    if !observations.is_empty() {
        visit(&observations);
    }
}

fn by_opening<'a>(selected: impl Iterator<Item = Selected<'a>> + Clone) -> Option<ByOpening> {
    let mut openings = BTreeMap::<_, [f64; 2]>::new();
    for (entry, results) in selected.clone() {
        for result in results.into_iter().flatten() {
            let [points, games] = openings.entry(entry.cluster()?).or_default();
            (*points, *games) = (*points + result.points(), *games + 1.0);
        }
    }
    Some(ByOpening::new(pooled_score(selected)?, openings))
}

/// Wilson's interval at the number of independent games that would vary as much as the openings
/// do (Korn and Graubard's method). One pairing keeps its own interval. None with no games.
fn pooled_score<'a>(selected: impl Iterator<Item = Selected<'a>> + Clone) -> Option<Score> {
    let selected = selected.filter(|(_, results)| *results != [None; 2]);
    let first = selected.clone().next()?.0.pairing;
    let (mut tally, mut is_pooled) = (Tally::new(), false);
    for (entry, results) in selected.clone() {
        tally.add(results, entry.pair.is_repeat);
        is_pooled |= entry.pairing != first;
    }
    if !is_pooled {
        return Some(tally.score());
    }
    let (total, value) = (tally.games() as f64, tally.points() / tally.games() as f64);
    let variance = value * (1.0 - value);
    // Residuals are in units of one game's greatest spread, so that a perfect score has an interval.
    let scale = if variance > 0.0 { 1.0 / variance.sqrt() } else { 0.0 };
    let (mut sums, mut lockstep, mut independent) = (ClusterSums::default(), 0.0, 0.0);
    let (mut scored_in, mut dropped_in) = (0.0_f64, 0.0_f64);
    for_each_cluster(selected, |observations| {
        let sum = |of: fn(&Observation) -> f64| observations.iter().map(of).sum::<f64>();
        let (points, games, ceiling) =
            (sum(|o| o.points), sum(|o| o.games), sum(|o| o.games * o.games));
        sums.add(1.0, scale * (points - games * value), ceiling);
        (lockstep, independent) = (lockstep + games * games, independent + ceiling);
        scored_in += f64::from(points > 0.0);
        dropped_in += f64::from(points < games);
    });
    // Until a few openings have had an upset, nothing shows that one would not take every pairing.
    let doubt = 1.0 / (1.0 + scored_in.min(dropped_in));
    let unseen = Z95 * Z95 * (lockstep - independent) * doubt * doubt * doubt;
    Some(wilson(value, (sums.squared_margin() + unseen) / (total * total)))
}

/// The scores s for which (s − `value`)² is at most `factor` × s(1 − s).
fn wilson(value: f64, factor: f64) -> Score {
    let reach = (factor * (value * (1.0 - value) + factor / 4.0)).sqrt();
    let [low, high] = [-reach, reach].map(|reach| (value + factor / 2.0 + reach) / (1.0 + factor));
    Score { value, low: low.clamp(0.0, value), high: high.clamp(value, 1.0) }
}
