//! The weighted sum of the features.

use loa_core::{Position, fast::Cpu, with_cpu};

use super::{
    Evaluator, Weights,
    features::{FEATURES, Sink, Stage, measure},
};
use crate::value::MOST_POINTS;

/// Weights are held in fixed point, so that the sum is exact on every machine.
const FRACTION_BITS: u32 = 24;

/// The evaluation that some weights give.
#[derive(Clone)]
pub struct Linear {
    side_to_move: i64,
    /// For each feature, the factors of the mover's and the other side's measurement.
    factors: [[i64; 2]; FEATURES.len()],
    last_stage: Stage,
}

impl Linear {
    /// Prepares the weights for a search.
    pub fn new(weights: &Weights) -> Self {
        let fixed = |weight: f64, unit: i32| {
            (weight * f64::from(1 << FRACTION_BITS) / f64::from(unit)).round() as i64
        };
        let factors: [[i64; 2]; FEATURES.len()] = std::array::from_fn(|index| {
            let ([both, extra], unit) = (weights.of_feature(index), FEATURES[index].unit);
            [fixed(both + extra, unit), fixed(-both, unit)]
        });
        let used = FEATURES.iter().zip(&factors).filter(|(_, factors)| **factors != [0, 0]);
        let last_stage = used.map(|(feature, _)| feature.stage).max().unwrap_or(Stage::Spread);
        Self { side_to_move: fixed(weights.side_to_move(), 1), factors, last_stage }
    }

    // One copy for all callers: inlined into each, it would crowd the instruction cache.
    #[inline(never)]
    pub(crate) fn value<C: Cpu>(&self, cpu: C, position: &Position) -> i32 {
        cpu.enter(
            #[inline(always)]
            || {
                let mut sum = Sum(self, self.side_to_move + (1 << (FRACTION_BITS - 1)));
                measure(cpu, position, self.last_stage, &mut sum);
                (sum.1 >> FRACTION_BITS).clamp(-i64::from(MOST_POINTS), MOST_POINTS.into()) as i32
            },
        )
    }
}

struct Sum<'a>(&'a Linear, i64);

impl Sink for Sum<'_> {
    #[inline(always)]
    fn take(&mut self, index: usize, mover: i32, other: i32) {
        let [for_mover, for_other] = self.0.factors[index];
        self.1 += for_mover * i64::from(mover) + for_other * i64::from(other);
    }
}

impl Evaluator for Linear {
    fn evaluate(&mut self, position: &Position) -> i32 {
        with_cpu!(|cpu| self.evaluate_on(cpu, position))
    }

    #[inline(always)]
    fn evaluate_on<C: Cpu>(&mut self, cpu: C, position: &Position) -> i32 {
        self.value(cpu, position)
    }
}

/// One feature's part in an evaluation.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Term {
    /// The feature's name.
    pub feature: &'static str,
    /// Its value for the side to move.
    pub mover: f64,
    /// Its value for the other side.
    pub other: f64,
    /// What it adds to the evaluation, for the side to move.
    pub points: f64,
}

struct Measurements([[f64; 2]; FEATURES.len()]);

impl Measurements {
    fn of(position: &Position) -> Self {
        let mut measurements = Self([[0.0; 2]; FEATURES.len()]);
        with_cpu!(|cpu| measure(cpu, position, Stage::Groups, &mut measurements));
        measurements
    }
}

impl Sink for Measurements {
    #[inline(always)]
    fn take(&mut self, index: usize, mover: i32, other: i32) {
        let scale = 1.0 / f64::from(FEATURES[index].unit);
        self.0[index] = [f64::from(mover) * scale, f64::from(other) * scale];
    }
}

impl Weights {
    /// The value of a position to its side to move, in points.
    pub fn evaluate(&self, position: &Position) -> i32 {
        Linear::new(self).evaluate(position)
    }

    /// The evaluation feature by feature, leaving out those that have no weight.
    pub fn explain(&self, position: &Position) -> Vec<Term> {
        let measurements = Measurements::of(position).0;
        let features = FEATURES.iter().zip(measurements).enumerate();
        let mut terms: Vec<Term> = features
            .filter(|&(index, _)| self.of_feature(index) != [0.0, 0.0])
            .map(|(index, (feature, [mover, other]))| {
                let [both, extra] = self.of_feature(index);
                let points = both * (mover - other) + extra * mover;
                Term { feature: feature.name, mover, other, points }
            })
            .collect();
        if self.side_to_move() != 0.0 {
            let points = self.side_to_move();
            terms.push(Term {
                feature: super::weights::SIDE_TO_MOVE,
                mover: 1.0,
                other: 0.0,
                points,
            });
        }
        terms
    }

    /// What each weight is multiplied by in this position, in the order of [`names`](Self::names).
    pub fn coefficients(position: &Position) -> impl Iterator<Item = f64> + use<> {
        let pairs = Measurements::of(position).0.map(|[mover, other]| [mover - other, mover]);
        std::iter::once(1.0).chain(pairs.into_iter().flatten())
    }
}
