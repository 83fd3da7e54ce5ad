//! Tables that turn points and logits into results and priors.

use super::options::Options;
use crate::expected_score;

/// Tables cover evaluations of up to this many points, in steps of `GRAIN`.
const REACH: i32 = 2048;
const GRAIN: i32 = 2;
/// The same for logits, which are divided into this many steps.
const LOGIT_REACH: f32 = 14.0;
const LOGIT_STEPS: f32 = 64.0;
const POINTS_IN_LOGIT: f32 = 400.0 / std::f32::consts::LN_10;
/// A late evaluation changes a prior by at most this factor, which keeps the priors finite.
const MOST_RATIO: f32 = 1e6;

pub(super) struct Scales {
    results: Vec<f32>,
    odds: Vec<f32>,
    policy_odds: Vec<f32>,
    policy_temperature: f32,
    /// A prior is in proportion to this power of the odds of its move's result.
    prior_power: f32,
}

impl Scales {
    pub(super) fn new(options: &Options) -> Self {
        let result =
            |points: i32| expected_score(f64::from(points as f32 * options.sharpness)) as f32;
        let odds = |loss: i32| libm::expf(-loss as f32 / options.prior_temperature).max(1e-6);
        Self {
            // Only proofs reach 0 and 1.
            results: (-REACH..=REACH)
                .step_by(GRAIN as usize)
                .map(|p| result(p).clamp(1e-5, 1.0 - 1e-5))
                .collect(),
            odds: (0..=REACH).step_by(GRAIN as usize).map(odds).collect(),
            policy_odds: (0..=(LOGIT_REACH * LOGIT_STEPS) as u32)
                .map(|step| libm::expf(-(step as f32) / LOGIT_STEPS))
                .collect(),
            policy_temperature: options.policy_temperature,
            prior_power: POINTS_IN_LOGIT / (options.sharpness * options.prior_temperature),
        }
    }

    #[inline(always)]
    pub(super) fn result_of(&self, points: i32) -> f32 {
        self.results[((points.clamp(-REACH, REACH) + REACH) / GRAIN) as usize]
    }

    /// The prior of a move that evaluates `loss` points below the best, relative to the best's.
    #[inline(always)]
    pub(super) fn odds_of(&self, loss: i32) -> f32 {
        self.odds[(loss.min(REACH) / GRAIN) as usize]
    }

    /// The prior of a move with this `result`, relative to that of one with the `other`.
    pub(super) fn prior_ratio(&self, result: f32, other: f32) -> f32 {
        let odds_ratio = result * (1.0 - other) / (other * (1.0 - result));
        libm::powf(odds_ratio, self.prior_power).clamp(1.0 / MOST_RATIO, MOST_RATIO)
    }

    /// The prior, relative to the best's, of a move whose logit is `deficit` below the best.
    #[inline(always)]
    pub(super) fn policy_odds_of(&self, deficit: f32) -> f32 {
        let deficit = (deficit / self.policy_temperature).min(LOGIT_REACH);
        self.policy_odds[(deficit * LOGIT_STEPS + 0.5) as usize]
    }
}
