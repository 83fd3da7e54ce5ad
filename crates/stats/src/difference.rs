//! The difference between two runs' mean scores, paired wherever they share an opening.

use std::collections::BTreeMap;

use crate::{Fingerprint, cluster::ClusterSums};

/// Scores from 0 to 1, summed by opening.
#[derive(Clone, Debug, Default)]
pub struct ByOpening(BTreeMap<Fingerprint, [f64; 2]>);

/// A difference of two means, with its 95% interval.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Difference {
    /// The estimate, from −1 to 1.
    pub value: f64,
    /// The interval's lower end.
    pub low: f64,
    /// Its upper end.
    pub high: f64,
    /// The openings that both runs played.
    pub shared_openings: u64,
}

impl ByOpening {
    /// Adds one game's score.
    pub fn add(&mut self, opening: Fingerprint, score: f64) {
        let [sum, games] = self.0.entry(opening).or_default();
        (*sum, *games) = (*sum + score, *games + 1.0);
    }

    /// This mean less that of `baseline`, or `None` if either has no games.
    pub fn less(&self, baseline: &Self) -> Option<Difference> {
        let runs = [self, baseline];
        let totals =
            runs.map(|run| run.0.values().fold([0.0; 2], |a, b| [a[0] + b[0], a[1] + b[1]]));
        let means = totals.map(|[sum, games]| sum / games);
        let value = Some(means[0] - means[1]).filter(|value| value.is_finite())?;
        let only_in_baseline = baseline.0.keys().filter(|opening| !self.0.contains_key(opening));
        let (mut sums, mut shared_openings) = (ClusterSums::default(), 0);
        for opening in self.0.keys().chain(only_in_baseline) {
            let [ours, theirs] = [0, 1].map(|run| {
                let [sum, games] = runs[run].0.get(opening).copied().unwrap_or_default();
                ((sum - games * means[run]) / totals[run][1], games / totals[run][1])
            });
            shared_openings += u64::from(ours.1 > 0.0 && theirs.1 > 0.0);
            // Rules often change no game at all. The floor then allows for about three openings
            // that would have swung whole.
            let weight = 2.0 * ours.1.max(theirs.1);
            sums.add(1.0, ours.0 - theirs.0, weight * weight);
        }
        let margin = sums.squared_margin().sqrt();
        Some(Difference {
            value,
            low: (value - margin).max(-1.0),
            high: (value + margin).min(1.0),
            shared_openings,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn run(openings: std::ops::Range<u32>, wins: impl Fn(u32) -> bool) -> ByOpening {
        let mut run = ByOpening::default();
        openings.for_each(|opening| run.add(Fingerprint::of(opening), wins(opening).into()));
        run
    }

    #[test]
    fn shared_openings_give_the_paired_interval_and_others_the_unpaired() {
        let (baseline, wins) = (run(0..1000, |n| n % 2 == 0), |n| n % 2 == 0 || n % 20 == 1);
        let margin = |it: Difference| it.high - it.value;
        let [paired, apart] =
            [0..1000, 1000..2000].map(|range| run(range, wins).less(&baseline).unwrap());
        assert!(
            (paired.value - 0.05).abs() < 1e-12
                && (paired.shared_openings, apart.shared_openings) == (1000, 0)
        );
        assert!((margin(paired) / (1.96 * (0.05 * 0.95 / 1000_f64).sqrt()) - 1.0).abs() < 0.01);
        assert!(
            (margin(apart) / (1.96 * ((0.25 + 0.55 * 0.45) / 1000_f64).sqrt()) - 1.0).abs() < 0.01
        );
        assert!((0.002..0.004).contains(&margin(baseline.less(&baseline).unwrap())));
        assert_eq!(baseline.less(&ByOpening::default()), None);
    }
}
