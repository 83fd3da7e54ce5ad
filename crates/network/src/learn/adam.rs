//! The optimiser: Adam with decoupled weight decay.

use super::row::{Row, clip};

const MOMENTUM: f32 = 0.9;
const VARIANCE_MOMENTUM: f32 = 0.995;
const EPSILON: f32 = 1e-8;
/// Keeps the moments of unused inputs above the subnormal numbers, which are slow.
const FLOOR: f32 = 1e-20;

/// What one step does to every weight.
#[derive(Clone, Copy)]
pub(super) struct Step {
    /// Turns a batch's sum of gradients into their mean.
    per_sample: f32,
    rate: f32,
    kept: f32,
}

impl Step {
    /// Step `number`, counted from 1.
    pub(super) fn new(number: usize, rate: f32, decay: f32, batch: usize) -> Self {
        let warmth = |momentum: f32| 1.0 - libm::powf(momentum, number as f32);
        let unbiased = warmth(VARIANCE_MOMENTUM).sqrt() / warmth(MOMENTUM);
        Self { per_sample: 1.0 / batch as f32, rate: rate * unbiased, kept: 1.0 - rate * decay }
    }
}

/// Rows of weights, with their moments.
#[derive(Clone)]
pub(super) struct Matrix<const N: usize> {
    pub(super) weights: Vec<Row<N>>,
    /// The gradient's mean and its square's.
    moments: Vec<[Row<N>; 2]>,
    /// Weights stay within this, so that they fit the fixed point.
    limit: f32,
}

impl<const N: usize> Matrix<N> {
    pub(super) fn new(rows: usize, limit: f32, weight: impl Fn(usize, usize) -> f32) -> Self {
        let weights =
            (0..rows).map(|row| Row(std::array::from_fn(|lane| weight(row, lane)))).collect();
        Self { weights, moments: vec![[Row::ZERO; 2]; rows], limit }
    }

    /// A gradient of zero.
    pub(super) fn zeros(&self) -> Vec<Row<N>> {
        vec![Row::ZERO; self.weights.len()]
    }

    /// Moves the weights against `gradient`, and clears it.
    #[inline(always)]
    pub(super) fn update(&mut self, gradient: &mut [Row<N>], step: Step) {
        let limit = self.limit;
        for ((row, sums), moments) in self.weights.iter_mut().zip(gradient).zip(&mut self.moments) {
            // Copies show the compiler that nothing overlaps, so that it vectorises.
            let (mut weights, [mut mean, mut variance]) = (row.0, [moments[0].0, moments[1].0]);
            let sums = std::mem::replace(sums, Row::ZERO).0;
            for lane in 0..N {
                let gradient = sums[lane] * step.per_sample;
                mean[lane] = MOMENTUM * mean[lane] + (1.0 - MOMENTUM) * gradient + FLOOR;
                let square = (1.0 - VARIANCE_MOMENTUM) * (gradient * gradient) + FLOOR;
                variance[lane] = VARIANCE_MOMENTUM * variance[lane] + square;
                let change = step.rate * mean[lane] / (variance[lane].sqrt() + EPSILON);
                weights[lane] = clip(step.kept * weights[lane] - change, -limit, limit);
            }
            (*row, *moments) = (Row(weights), [Row(mean), Row(variance)]);
        }
    }
}
