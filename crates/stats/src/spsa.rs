//! The gain schedule of simultaneous perturbation stochastic approximation, as fishtest has it.

use crate::{InvalidSetting, require};

/// How SPSA's perturbations and steps shrink over a tune.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SpsaSchedule {
    iterations: f64,
    stability: f64,
    alpha: f64,
    gamma: f64,
}

impl SpsaSchedule {
    /// The usual schedule: A is a tenth of the iterations, alpha 0.602 and gamma 0.101.
    pub fn new(iterations: u64) -> Self {
        let iterations = iterations.max(1) as f64;
        Self { iterations, stability: iterations / 10.0, alpha: 0.602, gamma: 0.101 }
    }

    /// Sets A, which damps the first steps, and the exponents of the step and the perturbation.
    pub fn with_decay(
        self,
        stability: f64,
        alpha: f64,
        gamma: f64,
    ) -> Result<Self, InvalidSetting> {
        require(stability >= 0.0 && stability.is_finite(), || {
            format!("SPSA's stability constant A must be 0 or more, not {stability}")
        })?;
        for (name, exponent) in [("alpha", alpha), ("gamma", gamma)] {
            require((0.0..=1.0).contains(&exponent), || {
                format!("SPSA's {name} must be from 0 to 1, not {exponent}")
            })?;
        }
        Ok(Self { stability, alpha, gamma, ..self })
    }

    /// One parameter's gains at `iteration`, counted from 0, given those at the last iteration.
    pub fn step(&self, iteration: u64, c_end: f64, r_end: f64) -> SpsaStep {
        let k = iteration as f64 + 1.0;
        let widening = libm::pow(self.iterations / k, self.gamma);
        let gain = libm::pow((self.stability + self.iterations) / (self.stability + k), self.alpha);
        SpsaStep { c: c_end * widening, r: r_end * gain / (widening * widening) }
    }
}

/// One parameter's gains at one iteration.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SpsaStep {
    c: f64,
    r: f64,
}

impl SpsaStep {
    /// The perturbation c_k: the two players use theta + flip c_k and theta - flip c_k.
    pub fn c(&self) -> f64 {
        self.c
    }

    /// The learning rate r_k.
    pub fn r(&self) -> f64 {
        self.r
    }

    /// What to add to theta, given `flip` (1 or -1) and the results of theta + flip c_k.
    pub fn change(&self, flip: f64, wins_minus_losses: f64) -> f64 {
        self.r * self.c * flip * wins_minus_losses
    }
}
