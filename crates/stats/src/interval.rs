//! The Wilson–Wilks interval for the mean of a multinomial sample.
//!
//! A mean is outside it only if both the score test (Wilson's, for a binomial) and the
//! likelihood-ratio test (Wilks's) reject it. Near a perfect score each test alone is too eager on
//! one side. Both compare the sample with the likeliest distribution that has the tested mean,
//! which may use results that never occurred: that is what gives bounds at zero variance.

use crate::{
    Z95,
    pentanomial::{Pentanomial, SCORES},
};

/// Stands in for an empty cell, and is too small to show in any result.
const EPSILON: f64 = 1e-12;

/// The likeliest distributions at the interval's lower and upper ends.
pub(crate) fn bounds(sample: Pentanomial) -> [Pentanomial; 2] {
    [upper_bound(sample.reversed()).reversed(), upper_bound(sample)]
}

fn upper_bound(sample: Pentanomial) -> Pentanomial {
    if sample.0[..4] == [0.0; 4] {
        return sample;
    }
    let sample = sample.regularized(EPSILON);
    first_fit_above(&sample, |fit| z_score(&sample, fit) >= Z95)
}

/// How many standard deviations the mean lies above a half.
pub(crate) fn lead(sample: Pentanomial) -> f64 {
    let mean = sample.mean();
    if mean == 0.5 {
        return 0.0;
    }
    let behind = if mean < 0.5 { sample } else { sample.reversed() }.regularized(EPSILON);
    let even = first_fit_above(&behind, |fit| fit.mean() >= 0.5);
    z_score(&behind, &even).copysign(mean - 0.5)
}

pub(crate) fn normal_cdf(z: f64) -> f64 {
    0.5 * libm::erfc(-z / std::f64::consts::SQRT_2)
}

/// How many standard deviations `sample` lies from `fit`, by the more cautious test.
fn z_score(sample: &Pentanomial, fit: &Pentanomial) -> f64 {
    let gap = sample.mean() - fit.mean();
    let wilson = sample.size() * gap * gap / fit.variance();
    let wilks = 2.0 * sample.log_likelihood_ratio(sample, fit);
    wilson.min(wilks).max(0.0).sqrt()
}

/// Of the likeliest distributions for ever higher means, the first that is `far_enough`.
fn first_fit_above(sample: &Pentanomial, far_enough: impl Fn(&Pentanomial) -> bool) -> Pentanomial {
    // They are weight / (1 - score + offset), and the mean rises as the offset falls to zero.
    let fit = |offset: f64| {
        Pentanomial(std::array::from_fn(|i| sample.0[i] / (1.0 - SCORES[i] + offset)))
    };
    let (mut far, mut near) = (1e-40_f64, 1e12_f64);
    for _ in 0..48 {
        let offset = (far * near).sqrt();
        *(if far_enough(&fit(offset)) { &mut far } else { &mut near }) = offset;
    }
    fit(far)
}
