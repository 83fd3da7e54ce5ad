//! One player's results against one opponent.

use std::ops::AddAssign;

use crate::{
    Elo, NORMALIZED_SCALE, Score, Z95, elo_from_score,
    interval::{self, normal_cdf},
    pentanomial::Pentanomial,
};

/// How a game went for one player. A game has no fourth result, so this enum is exhaustive.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum GameResult {
    /// No points.
    Loss,
    /// Half a point.
    Draw,
    /// One point.
    Win,
}

impl GameResult {
    pub(crate) fn points(self) -> f64 {
        f64::from(self as u8) / 2.0
    }

    /// The opponent's result.
    #[must_use]
    pub fn reversed(self) -> Self {
        match self {
            Self::Loss => Self::Win,
            Self::Draw => Self::Draw,
            Self::Win => Self::Loss,
        }
    }
}

/// Counts of one player's results: colour-swapped pairs, single games and repeats.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Tally {
    pairs: [u64; 5],
    singles: [u64; 3],
    repeats: [u64; 3],
}

impl Tally {
    /// No games.
    pub fn new() -> Self {
        Self::default()
    }

    /// From the numbers of pairs that scored 0, ½, 1, 1½ and 2 points.
    pub fn from_pairs(pairs: [u64; 5]) -> Self {
        Self { pairs, ..Self::default() }
    }

    /// From games that were not played in pairs.
    pub fn from_games(wins: u64, draws: u64, losses: u64) -> Self {
        Self { singles: [losses, draws, wins], ..Self::default() }
    }

    /// Adds the two games of one opening, played with colours swapped.
    pub fn add_pair(&mut self, first: GameResult, second: GameResult) {
        self.pairs[first as usize + second as usize] += 1;
    }

    /// Adds a game that has no partner.
    pub fn add_game(&mut self, result: GameResult) {
        self.singles[result as usize] += 1;
    }

    /// Adds a copy of an earlier game. It counts in the score, but narrows no interval.
    pub fn add_repeat(&mut self, result: GameResult) {
        self.repeats[result as usize] += 1;
    }

    /// The same games from the opponent's side.
    #[must_use]
    pub fn reversed(mut self) -> Self {
        self.pairs.reverse();
        self.singles.reverse();
        self.repeats.reverse();
        self
    }

    /// The numbers of pairs that scored 0, ½, 1, 1½ and 2 points.
    pub fn pairs(&self) -> [u64; 5] {
        self.pairs
    }

    /// All games, repeats included.
    pub fn games(&self) -> u64 {
        self.distinct_games() + self.repeats.iter().sum::<u64>()
    }

    /// The games that are not repeats.
    pub fn distinct_games(&self) -> u64 {
        2 * self.pairs.iter().sum::<u64>() + self.singles.iter().sum::<u64>()
    }

    /// The score with its Wilson–Wilks interval. With no games it is ½, from 0 to 1.
    pub fn score(&self) -> Score {
        let Some(distinct) = self.sample() else {
            return Score { value: 0.5, low: 0.0, high: 1.0 };
        };
        let mut bounds = interval::bounds(distinct).map(|fit| fit.mean());
        if let Some(shifted) = self.shifted(distinct) {
            let [low, high] = interval::bounds(shifted).map(|fit| fit.mean());
            bounds = [low.min(bounds[0]), high.max(bounds[1])];
        }
        Score { value: self.points() / self.games() as f64, low: bounds[0], high: bounds[1] }
    }

    /// The score and its interval as a logistic Elo difference.
    ///
    /// A perfect score has a bound on one side only, and its value counts one extra, drawn game.
    pub fn elo(&self) -> Elo {
        let score = self.score();
        let value = elo_from_score(score.value).unwrap_or_else(|| {
            let points = self.distinct_points() + 0.5;
            elo_from_score(points / (self.distinct_games() + 1) as f64).unwrap_or(0.0)
        });
        Elo { value, low: elo_from_score(score.low), high: elo_from_score(score.high) }
    }

    /// The lead in standard deviations, on the scale of normalized Elo. None at zero variance.
    pub fn normalized_elo(&self) -> Option<Elo> {
        let sample = self.sample().filter(|sample| sample.variance() > 0.0)?;
        let games_per_unit = self.distinct_games() as f64 / sample.size();
        let normalized = |score: f64, spread: Pentanomial| {
            (score - 0.5) * NORMALIZED_SCALE / (spread.variance() * games_per_unit).sqrt()
        };
        // Far from an even score the variance moves with the score, so each bound allows for both.
        let (score, [lowest, highest]) = (self.score(), interval::bounds(sample));
        Some(Elo {
            value: normalized(score.value, sample),
            low: Some(normalized(score.low, sample).min(normalized(score.low, lowest))),
            high: Some(normalized(score.high, sample).max(normalized(score.high, highest))),
        })
    }

    /// The likelihood of superiority: the confidence, from 0 to 1, that this player is stronger.
    ///
    /// It comes from the same test as the interval, so it passes 0.975 as that clears ½.
    pub fn los(&self) -> f64 {
        self.sample().map_or(0.5, |sample| normal_cdf(self.cautious(sample, interval::lead)))
    }

    /// The large-sample figures that other tools print. None where they break down: at zero
    /// variance, or when the interval leaves the range of scores.
    pub fn wald(&self) -> Option<Wald> {
        let sample = self.sample().filter(|sample| sample.variance() > 0.0)?;
        let (mean, error) = (sample.mean(), (sample.variance() / sample.size()).sqrt());
        let width = elo_from_score(mean + Z95 * error)? - elo_from_score(mean - Z95 * error)?;
        Some(Wald {
            elo_error: width / 2.0,
            normalized_elo_error: Z95 * NORMALIZED_SCALE / (self.distinct_games() as f64).sqrt(),
            los: normal_cdf((mean - 0.5) / error),
        })
    }

    /// Adds a pair, or a single game if the other is missing.
    pub(crate) fn add(&mut self, results: [Option<GameResult>; 2], is_repeat: bool) {
        match results {
            _ if is_repeat => results.into_iter().flatten().for_each(|game| self.add_repeat(game)),
            [Some(first), Some(second)] => self.add_pair(first, second),
            _ => results.into_iter().flatten().for_each(|game| self.add_game(game)),
        }
    }

    pub(crate) fn without_repeats(self) -> Self {
        Self { repeats: [0; 3], ..self }
    }

    pub(crate) fn points(&self) -> f64 {
        self.distinct_points() + self.repeats[1] as f64 / 2.0 + self.repeats[2] as f64
    }

    /// As many observations as `distinct`, with the score of all the games. None unless uneven
    /// repeats pull that away from the distinct games' own.
    fn shifted(&self, distinct: Pentanomial) -> Option<Pentanomial> {
        let score = self.points() / self.games() as f64;
        (score != self.distinct_points() / self.distinct_games() as f64)
            .then(|| distinct.with_mean(score))
    }

    /// A signed statistic that sides with all the games, and is no larger than the distinct ones allow.
    pub(crate) fn cautious(
        &self,
        distinct: Pentanomial,
        statistic: impl Fn(Pentanomial) -> f64,
    ) -> f64 {
        let limit = statistic(distinct);
        self.shifted(distinct).map_or(limit, |all| statistic(all).clamp(-limit.abs(), limit.abs()))
    }

    fn distinct_points(&self) -> f64 {
        let half_points = |counts: &[u64]| (0..).zip(counts).map(|(i, n)| i * n).sum::<u64>();
        (half_points(&self.pairs) + half_points(&self.singles)) as f64 / 2.0
    }

    /// The independent observations. Among pairs a single game is half a pair with its result
    /// twice, which keeps the mean exact and errs toward a wider interval.
    pub(crate) fn sample(&self) -> Option<Pentanomial> {
        let weight = if self.pairs == [0; 5] { 1.0 } else { 0.5 };
        let mut cells = self.pairs.map(|count| count as f64);
        for (cell, count) in cells.iter_mut().step_by(2).zip(self.singles) {
            *cell += weight * count as f64;
        }
        (self.distinct_games() > 0).then_some(Pentanomial(cells))
    }
}

impl AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        let ours = self.pairs.iter_mut().chain(&mut self.singles).chain(&mut self.repeats);
        let theirs = other.pairs.into_iter().chain(other.singles).chain(other.repeats);
        ours.zip(theirs).for_each(|(count, more)| *count += more);
    }
}

/// Large-sample (Wald) figures, for comparison with fastchess and fishtest.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Wald {
    /// Half the width of the 95% interval in logistic Elo.
    pub elo_error: f64,
    /// Half the width of the 95% interval in normalized Elo.
    pub normalized_elo_error: f64,
    /// The likelihood of superiority.
    pub los: f64,
}
