//! The value and policy heads in floats: one example's loss and gradients.

use std::array::from_fn;

use loa_core::Move;

use super::{
    Losses,
    adam::Matrix,
    row::{Row, clip},
};
use crate::{
    features::ACTIVE_IN_MOVE,
    tensors::{CEILING, POLICY_UNITS, VALUE_UNITS, WIDTH_STEP},
};

/// The first layer's activations come in blocks of this many.
pub(super) const BLOCK: usize = WIDTH_STEP / 2;

/// In each dense layer, a row for each input and then the biases.
#[derive(Clone)]
pub(super) struct Heads {
    pub(super) value_hidden: Matrix<VALUE_UNITS>,
    /// The units' weights, then a row that starts with the bias.
    pub(super) value: Matrix<VALUE_UNITS>,
    pub(super) policy_hidden: Matrix<POLICY_UNITS>,
    pub(super) policy: Matrix<POLICY_UNITS>,
}

pub(super) struct Gradients {
    pub(super) value_hidden: Vec<Row<VALUE_UNITS>>,
    pub(super) value: Vec<Row<VALUE_UNITS>>,
    pub(super) policy_hidden: Vec<Row<POLICY_UNITS>>,
    pub(super) policy: Vec<Row<POLICY_UNITS>>,
}

/// A legal move's inputs, and the probability that it should get.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub(super) mv: Move,
    pub(super) inputs: [u16; ACTIVE_IN_MOVE],
    pub(super) target: f32,
}

/// What the first layer gives the heads for one example, and what they give back.
pub(super) struct Signals<'a> {
    /// The place and level of each activation that is not zero. Most are.
    pub(super) firing: &'a [(usize, f32)],
    /// The loss's derivative by every activation.
    pub(super) slopes: &'a mut [Row<BLOCK>],
}

/// A dense layer, with its weights also by unit, as the backward pass wants them.
struct Dense<'a, const N: usize> {
    by_input: &'a [Row<N>],
    by_unit: Vec<[Row<BLOCK>; N]>,
}

impl<'a, const N: usize> Dense<'a, N> {
    fn new(by_input: &'a [Row<N>]) -> Self {
        let transposed =
            |block: &[Row<N>; BLOCK]| from_fn(|unit| Row(from_fn(|input| block[input].0[unit])));
        Self { by_input, by_unit: by_input.as_chunks().0.iter().map(transposed).collect() }
    }

    #[inline(always)]
    fn forward(&self, signals: &Signals) -> Row<N> {
        let mut units = self.by_input[self.by_input.len() - 1];
        for &(input, level) in signals.firing {
            units.add_scaled(level, &self.by_input[input]);
        }
        for unit in &mut units.0 {
            *unit = clip(*unit, 0.0, CEILING as f32);
        }
        units
    }

    #[inline(always)]
    fn backward(
        &self,
        units: &Row<N>,
        mut slopes: Row<N>,
        signals: &mut Signals,
        gradient: &mut [Row<N>],
    ) {
        for (slope, &unit) in slopes.0.iter_mut().zip(&units.0) {
            *slope = if (unit > 0.0) & (unit < CEILING as f32) { *slope } else { 0.0 };
        }
        gradient[self.by_input.len() - 1].add(&slopes);
        for &(input, level) in signals.firing {
            gradient[input].add_scaled(level, &slopes);
        }
        for (block, by_unit) in signals.slopes.iter_mut().zip(&self.by_unit) {
            let mut sum = *block;
            for (&slope, weights) in slopes.0.iter().zip(by_unit) {
                sum.add_scaled(slope, weights);
            }
            *block = sum;
        }
    }
}

/// The heads as they stand for one batch.
pub(super) struct Pass<'a> {
    heads: &'a Heads,
    value_hidden: Dense<'a, VALUE_UNITS>,
    policy_hidden: Dense<'a, POLICY_UNITS>,
    policy_weight: f32,
}

impl Heads {
    pub(super) fn zeros(&self) -> Gradients {
        Gradients {
            value_hidden: self.value_hidden.zeros(),
            value: self.value.zeros(),
            policy_hidden: self.policy_hidden.zeros(),
            policy: self.policy.zeros(),
        }
    }

    /// The policy's gradient counts `policy_weight` times.
    pub(super) fn pass(&self, policy_weight: f32) -> Pass<'_> {
        let (value_hidden, policy_hidden) =
            (Dense::new(&self.value_hidden.weights), Dense::new(&self.policy_hidden.weights));
        Pass { heads: self, value_hidden, policy_hidden, policy_weight }
    }
}

impl Pass<'_> {
    /// The cross-entropy of the value.
    #[inline(always)]
    pub(super) fn value(
        &self,
        signals: &mut Signals,
        target: f32,
        gradients: &mut Gradients,
        losses: &mut Losses,
    ) {
        let (units, output) = (self.value_hidden.forward(signals), &self.heads.value.weights);
        let logit = output[0].dot(&units) + output[1].0[0];
        // The exponent is never positive, so nothing overflows.
        let odds = libm::expf(-logit.abs());
        let slope = (if logit > 0.0 { 1.0 } else { odds }) / (1.0 + odds) - target;
        losses.add_value(logit.max(0.0) - logit * target + libm::logf(1.0 + odds));
        gradients.value[0].add_scaled(slope, &units);
        gradients.value[1].0[0] += slope;
        let mut slopes = Row::ZERO;
        slopes.add_scaled(slope, &output[0]);
        self.value_hidden.backward(&units, slopes, signals, &mut gradients.value_hidden);
    }

    /// The cross-entropy of a softmax over the legal moves.
    #[inline(always)]
    pub(super) fn policy(
        &self,
        signals: &mut Signals,
        moves: &[Candidate],
        scratch: &mut Vec<(Row<POLICY_UNITS>, f32)>,
        gradients: &mut Gradients,
        losses: &mut Losses,
    ) {
        let (units, weights) =
            (self.policy_hidden.forward(signals), &self.heads.policy.weights[..]);
        let (mut best, mut expected, mut mass) = (f32::MIN, 0.0, 0.0);
        scratch.clear();
        for candidate in moves {
            let mut row = Row::ZERO;
            for input in candidate.inputs {
                row.add(&weights[usize::from(input)]);
            }
            let logit = row.dot(&units);
            best = best.max(logit);
            expected += candidate.target * logit;
            mass += candidate.target;
            scratch.push((row, logit));
        }
        let mut total = 0.0;
        for (_, odds) in scratch.iter_mut() {
            *odds = libm::expf((*odds - best).max(-40.0));
            total += *odds;
        }
        losses.add_policy(mass * (best + libm::logf(total)) - expected);
        let (mut slopes, gradient) = (Row::ZERO, &mut gradients.policy[..]);
        for (candidate, (row, odds)) in moves.iter().zip(scratch) {
            let slope = self.policy_weight * (mass * *odds / total - candidate.target);
            slopes.add_scaled(slope, row);
            for input in candidate.inputs {
                gradient[usize::from(input)].add_scaled(slope, &units);
            }
        }
        self.policy_hidden.backward(&units, slopes, signals, &mut gradients.policy_hidden);
    }
}
