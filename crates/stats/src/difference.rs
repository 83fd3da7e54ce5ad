//! The difference between two runs' mean scores, paired wherever they share an opening.

use std::collections::BTreeMap;

use crate::{Fingerprint, Score, cluster::ClusterSums};

/// The paired variance allows for this many more openings that differ, since a count of rare
/// events is often too low by chance. It was chosen on real games: `just coverage` checks it.
const UNSEEN_SWINGS: f64 = 3.0;

/// A run's mean score, and what each of its openings adds to it.
#[derive(Clone, Debug)]
pub struct ByOpening {
    score: Score,
    /// The points and the games of each cluster.
    openings: BTreeMap<Fingerprint, [f64; 2]>,
    games: f64,
}

/// A difference of two means, with its 95% interval.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Difference {
    /// The estimate, from −1 to 1.
    pub value: f64,
    /// The interval's lower end.
    pub low: f64,
    /// Its upper end.
    pub high: f64,
    /// Whether the runs have any opening in common.
    pub is_paired: bool,
    /// Of the openings that both runs played, those in which their scores differ.
    pub differing_openings: u64,
}

/// One opening's part in a run's mean.
#[derive(Clone, Copy)]
struct Part {
    score: f64,
    /// Its share of the run's games.
    weight: f64,
    /// How far it moves the mean.
    residual: f64,
}

impl ByOpening {
    pub(crate) fn new(score: Score, openings: BTreeMap<Fingerprint, [f64; 2]>) -> Self {
        Self { score, games: openings.values().map(|[_, games]| games).sum(), openings }
    }

    /// The mean, with its own interval.
    pub fn score(&self) -> Score {
        self.score
    }

    /// This mean less that of `baseline`.
    ///
    /// The two means' own intervals give one for the difference, by Newcombe's method. Where the
    /// runs share openings the paired interval is mostly narrower, and then takes its place.
    pub fn less(&self, baseline: &Self) -> Difference {
        let (ours, theirs) = (self.score, baseline.score);
        let mut below = libm::hypot(ours.value - ours.low, theirs.high - theirs.value);
        let mut above = libm::hypot(ours.high - ours.value, theirs.value - theirs.low);
        let shared = self.openings.keys().filter_map(|it| self.part(it).zip(baseline.part(it)));
        let swings =
            Vec::from_iter(shared.map(|(a, b)| a.weight.max(b.weight) * (a.score - b.score)));
        let differing = Vec::from_iter(swings.iter().copied().filter(|&swing| swing != 0.0));
        let is_paired = !swings.is_empty();
        if is_paired {
            let margin = self.paired_margin(baseline, &differing);
            (below, above) = (below.min(margin), above.min(margin));
        }
        let value = ours.value - theirs.value;
        let differing_openings = differing.len() as u64;
        Difference { value, low: value - below, high: value + above, is_paired, differing_openings }
    }

    fn part(&self, opening: &Fingerprint) -> Option<Part> {
        let &[points, games] = self.openings.get(opening)?;
        let (score, weight) = (points / games, games / self.games);
        Some(Part { score, weight, residual: weight * (score - self.score.value) })
    }

    /// Half the paired interval's width. `swings` are how far each opening that differs moves the
    /// difference.
    fn paired_margin(&self, baseline: &Self, swings: &[f64]) -> f64 {
        let only_in_baseline =
            baseline.openings.keys().filter(|it| !self.openings.contains_key(it));
        let (mut sums, mut whole_opening) = (ClusterSums::default(), 0.0_f64);
        for opening in self.openings.keys().chain(only_in_baseline) {
            let parts = [self, baseline].map(|run| run.part(opening));
            let [ours, theirs] = parts.map(|part| part.map_or(0.0, |part| part.residual));
            let weight = parts.iter().flatten().map(|part| part.weight).fold(0.0, f64::max);
            sums.add(1.0, ours - theirs, weight * weight);
            whole_opening = whole_opening.max(weight);
        }
        // Until a few openings have differed, nothing shows that one would not swing whole.
        let seen = swings.len() as f64;
        let typical =
            (swings.iter().map(|swing| swing * swing).sum::<f64>() / seen.max(1.0)).sqrt();
        let doubt = 1.0 / (1.0 + seen);
        let unseen = typical + (whole_opening - typical) * doubt * doubt * doubt;
        sums.squared_margin_adding(UNSEEN_SWINGS * unseen * unseen).sqrt()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Tally;

    /// One game from each opening.
    fn run(openings: std::ops::Range<u32>, wins: impl Fn(u32) -> bool) -> ByOpening {
        let won = openings.clone().filter(|&opening| wins(opening)).count() as u64;
        let score = Tally::from_games(won, 0, openings.len() as u64 - won).score();
        let points =
            openings.map(|opening| (Fingerprint::of(opening), [wins(opening).into(), 1.0]));
        ByOpening::new(score, points.collect())
    }

    fn margin(difference: Difference) -> f64 {
        (difference.high - difference.low) / 2.0
    }

    #[test]
    fn shared_openings_give_the_paired_interval_and_others_the_unpaired() {
        let (baseline, wins) = (run(0..1000, |n| n % 2 == 0), |n| n % 2 == 0 || n % 20 == 1);
        let [paired, apart] = [0..1000, 1000..2000].map(|range| run(range, wins).less(&baseline));
        assert!((paired.value - 0.05).abs() < 1e-12);
        assert_eq!((paired.differing_openings, apart.differing_openings), (50, 0));
        let needed =
            [0.05 * 0.95, 0.25 + 0.55 * 0.45].map(|variance| 1.96 * (variance / 1e3_f64).sqrt());
        assert!((1.0..1.05).contains(&(margin(paired) / needed[0])));
        assert!((margin(apart) / needed[1] - 1.0).abs() < 0.01);
        assert!((0.003..0.004).contains(&margin(baseline.less(&baseline))));
    }

    /// Newcombe 1998, "Interval estimation for the difference between independent proportions".
    #[test]
    fn runs_that_share_nothing_get_newcombes_interval() {
        let Difference { low, high, .. } = run(0..70, |n| n < 56).less(&run(100..180, |n| n < 148));
        // His are 0.0524 and 0.3339, from Wilson's intervals, which ours widen a little.
        assert!((low - 0.0524).abs() < 0.006 && (high - 0.3339).abs() < 0.006, "{low} {high}");
    }
}
