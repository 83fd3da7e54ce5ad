//! Student's t distribution, exact down to one degree of freedom, which two seeds have.

use std::f64::consts::{FRAC_PI_2, PI};

use crate::Z95;

/// Simpson's rule with this many strips is good to five decimals or more.
const STRIPS: u32 = 256;

/// The chance of a value at least as far from zero as `t`. Degrees of freedom need not be whole.
pub(crate) fn two_sided_p(t: f64, degrees: f64) -> f64 {
    let angle = libm::atan(t.abs() / degrees.sqrt());
    (1.0 - mass_within(angle, degrees)).clamp(0.0, 1.0)
}

/// The quantile that leaves 2.5% in each tail.
pub(crate) fn quantile_95(degrees: f64) -> f64 {
    let (mut low, mut high) = (0.0, FRAC_PI_2);
    for _ in 0..40 {
        let middle = f64::midpoint(low, high);
        if mass_within(middle, degrees) < 0.95 {
            low = middle;
        } else {
            high = middle;
        }
    }
    degrees.sqrt() * libm::tan(high)
}

/// The same by Fisher's expansion, which is 11% short at one degree, under 1% at two, and under
/// 0.2% from three. The intervals over openings were calibrated with it, and a report needs thousands.
pub(crate) fn rough_quantile_95(degrees: f64) -> f64 {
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

/// With t = √ν tan θ, the density is a power of cos θ on a finite range. This integrates it from
/// −`angle` to `angle`.
fn mass_within(angle: f64, degrees: f64) -> f64 {
    let strip = angle / f64::from(STRIPS);
    let density = |point: u32| libm::pow(libm::cos(strip * f64::from(point)), degrees - 1.0);
    let mut sum = density(0) + density(STRIPS);
    for point in 1..STRIPS {
        sum += density(point) * if point % 2 == 1 { 4.0 } else { 2.0 };
    }
    let scale = libm::exp(libm::lgamma((degrees + 1.0) / 2.0) - libm::lgamma(degrees / 2.0));
    2.0 * scale / PI.sqrt() * sum * strip / 3.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_rough_quantile_is_as_near_as_it_says() {
        for (degrees, within) in [(1.0, 0.115), (2.0, 0.01), (3.0, 0.002), (9.0, 1e-4)] {
            let ratio = rough_quantile_95(degrees) / quantile_95(degrees);
            assert!((ratio - 1.0).abs() < within, "{degrees}");
        }
    }

    #[test]
    fn quantiles_and_tails_match_the_tables() {
        for (degrees, quantile) in
            [(1.0, 12.7062), (2.0, 4.3027), (4.0, 2.7764), (30.0, 2.0423), (1000.0, 1.9623)]
        {
            assert!((quantile_95(degrees) - quantile).abs() < 1e-4, "{degrees}");
        }
        for (t, degrees, p) in [(1.0, 1.0, 0.5), (-9.9248, 2.0, 0.01), (1.8125, 10.0, 0.1)] {
            assert!((two_sided_p(t, degrees) - p).abs() < 1e-5, "{t}");
        }
    }
}
