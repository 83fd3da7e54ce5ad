//! The cluster-robust variance of an estimate that pools pairings, with the opening as the cluster.

use crate::Z95;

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
        let t = student_95((clusters * clusters / 4.0).max(1.0));
        t * t * variance(observed, clusters)
    }
}

/// The quantile of Student's t that leaves 2.5% in each tail, by Fisher's expansion. Degrees of
/// freedom need not be whole. It is 11% short at one, under 1% at two, and under 0.2% from three.
fn student_95(degrees: f64) -> f64 {
    let z2 = Z95 * Z95;
    let terms = [
        1.0,
        (z2 + 1.0) / 4.0,
        ((5.0 * z2 + 16.0) * z2 + 3.0) / 96.0,
        (((3.0 * z2 + 19.0) * z2 + 17.0) * z2 - 15.0) / 384.0,
        ((((79.0 * z2 + 776.0) * z2 + 1482.0) * z2 - 1920.0) * z2 - 945.0) / 92160.0,
    ];
    Z95 * terms.iter().rev().fold(0.0, |sum, term| sum / degrees + term)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quantiles_match_the_tables() {
        for (degrees, quantile, within) in
            [(1.0, 12.706, 0.115), (2.0, 4.303, 0.01), (3.0, 3.182, 0.002), (9.0, 2.2622, 1e-4)]
        {
            assert!((student_95(degrees) / quantile - 1.0).abs() < within, "{degrees}");
        }
    }
}
