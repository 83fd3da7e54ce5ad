//! The cluster-robust variance of an estimate that pools pairings, with the opening as the cluster.

use crate::student::rough_quantile_95;

/// The clusters' variance is taken to be at least this many clusters' ceiling, so that a few like
/// openings do not pass for precision, and a lone opening has an interval.
const FLOOR: f64 = 0.5;

/// Sums over clusters, for an estimate that is a weighted sum of points.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ClusterSums {
    /// Of the squares of the clusters' residuals.
    residuals: f64,
    /// Of the clusters' ceilings, and of their squares.
    ceilings: f64,
    squared_ceilings: f64,
}

impl ClusterSums {
    /// Adds `count` clusters, each of which moves the estimate by `residual`. A cluster's `ceiling`
    /// is the most variance that it could have if its pairings were independent.
    pub(crate) fn add(&mut self, count: f64, residual: f64, ceiling: f64) {
        self.residuals += count * residual * residual;
        self.ceilings += count * ceiling;
        self.squared_ceilings += count * ceiling * ceiling;
    }

    /// The square of half the 95% interval's width.
    pub(crate) fn squared_margin(&self) -> f64 {
        self.squared_margin_of(|observed, clusters| observed.max(FLOOR * self.ceilings / clusters))
    }

    /// The same with no floor, and with `variance` added to the clusters' own.
    pub(crate) fn squared_margin_adding(&self, variance: f64) -> f64 {
        self.squared_margin_of(|observed, _| observed + variance)
    }

    /// `variance` is given the clusters' own, and their effective count.
    fn squared_margin_of(&self, variance: impl Fn(f64, f64) -> f64) -> f64 {
        if self.squared_ceilings == 0.0 {
            return 0.0;
        }
        // Satterthwaite's count: clusters of unequal weight are worth fewer equal ones.
        let clusters = self.ceilings * self.ceilings / self.squared_ceilings;
        let observed = self.residuals * clusters / (clusters - 1.0).max(1.0);
        // Student's G − 1 degrees of freedom suit normal residuals. An opening's are bounded and
        // often zero, and from ten openings on they cover up to 99%. G² / 4 agrees with G − 1 for
        // the first few, and was chosen on real games: `just coverage` checks it.
        let t = rough_quantile_95((clusters * clusters / 4.0).max(1.0));
        t * t * variance(observed, clusters)
    }
}
