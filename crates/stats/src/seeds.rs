//! Means over the seeds of a training, with the seed as the unit.
//!
//! One training's match says how good that network is. Another seed learns another network, so only
//! the spread between seeds says how good the recipe is. That spread includes the matches' own noise.

use std::collections::BTreeMap;

use crate::{
    Elo,
    student::{quantile_95, two_sided_p},
};

/// The Elo that one recipe reached with each seed.
#[derive(Clone, Debug, Default)]
pub struct BySeed(BTreeMap<u64, f64>);

/// How far one recipe is ahead of another.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Lead {
    /// The difference of the means.
    pub elo: Elo,
    /// The chance of a difference as large, either way, between equal recipes.
    pub p: Option<f64>,
    /// Whether both have the same seeds, and were compared seed by seed.
    pub is_paired: bool,
}

impl FromIterator<(u64, f64)> for BySeed {
    fn from_iter<I: IntoIterator<Item = (u64, f64)>>(results: I) -> Self {
        Self(results.into_iter().collect())
    }
}

impl BySeed {
    /// The number of seeds.
    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// The mean with Student's interval, or `None` without a seed. The interval has no bounds unless
    /// two seeds differ, since nothing else shows their spread.
    pub fn mean(&self) -> Option<Elo> {
        Some(Mean::of(self.0.values().copied())?.interval())
    }

    /// This mean less that of `other`.
    ///
    /// A seed gives two recipes the same starting weights and openings, so recipes with the same
    /// seeds are paired. Any others get Welch's interval.
    pub fn lead_over(&self, other: &Self) -> Option<Lead> {
        let is_paired = self.0.keys().eq(other.0.keys());
        let (ours, theirs) = (self.0.values().copied(), other.0.values().copied());
        let difference = if is_paired {
            Mean::of(ours.zip(theirs).map(|(ours, theirs)| ours - theirs))?
        } else {
            Mean::of(ours)?.less(&Mean::of(theirs)?)
        };
        Some(Lead { elo: difference.interval(), p: difference.p(), is_paired })
    }
}

struct Mean {
    value: f64,
    error: Option<StandardError>,
}

#[derive(Clone, Copy)]
struct StandardError {
    squared: f64,
    degrees: f64,
}

impl Mean {
    fn of(values: impl Iterator<Item = f64>) -> Option<Self> {
        let values = Vec::from_iter(values);
        let (first, count) = (*values.first()?, values.len() as f64);
        let value = values.iter().sum::<f64>() / count;
        // Differences that are equal may still differ in their last bits.
        let has_spread = values.iter().any(|other| (other - first).abs() > 1e-6);
        let squares: f64 = values.iter().map(|other| (other - value) * (other - value)).sum();
        let degrees = count - 1.0;
        let error =
            has_spread.then(|| StandardError { squared: squares / degrees / count, degrees });
        Some(Self { value, error })
    }

    /// The difference of independent means, with Welch and Satterthwaite's degrees of freedom.
    fn less(&self, other: &Self) -> Self {
        let error = self.error.zip(other.error).map(|(ours, theirs)| {
            let squared = ours.squared + theirs.squared;
            let part = |error: StandardError| error.squared * error.squared / error.degrees;
            StandardError { squared, degrees: squared * squared / (part(ours) + part(theirs)) }
        });
        Self { value: self.value - other.value, error }
    }

    fn interval(&self) -> Elo {
        let margin = self.error.map(|error| quantile_95(error.degrees) * error.squared.sqrt());
        Elo {
            value: self.value,
            low: margin.map(|margin| self.value - margin),
            high: margin.map(|margin| self.value + margin),
        }
    }

    fn p(&self) -> Option<f64> {
        self.error.map(|error| two_sided_p(self.value / error.squared.sqrt(), error.degrees))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn seeds(first: u64, values: &[f64]) -> BySeed {
        (first..).zip(values.iter().copied()).collect()
    }

    /// Student's data on two sleeping draughts, with the figures that R's `t.test` gives.
    #[test]
    fn the_paired_interval_and_welchs_match_the_textbook() {
        let first = [0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0.0, 2.0];
        let second = [1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4];
        for (offset, due) in
            [(0, [0.700114, 2.459886, 0.002833]), (1, [-0.205483, 3.365483, 0.07939])]
        {
            let lead = seeds(offset, &second).lead_over(&seeds(0, &first)).unwrap();
            let found = [lead.elo.low(), lead.elo.high(), lead.p].map(Option::unwrap);
            assert!(
                found.iter().zip(due).all(|(found, due)| (found - due).abs() < 1e-5),
                "{lead:?}"
            );
            assert_eq!(lead.is_paired, offset == 0);
        }
    }

    #[test]
    fn without_a_spread_there_are_no_bounds() {
        assert_eq!(seeds(0, &[]).mean(), None);
        for values in [&[5.0][..], &[5.0, 5.0, 5.0]] {
            assert_eq!(seeds(0, values).mean().unwrap().to_string(), "+5.0 [no bounds]");
            assert_eq!(seeds(7, &[1.0, 2.0]).lead_over(&seeds(0, values)).unwrap().p, None);
        }
        let mean = seeds(0, &[10.0, 20.0, 30.0]).mean().unwrap();
        assert_eq!(mean.to_string(), "+20.0 [-4.8, +44.8]");
    }
}
