//! Regularised logistic regression of results on the evaluation's coefficients, by Newton's method.

use std::f64::consts::LN_10;

use loa_agents::{Weights, expected_score};
use loa_core::{Color, Position};
use nalgebra::{DMatrix, DVector};
use rayon::prelude::*;

use super::samples::Sample;

/// Sums run over chunks of this size and then over the chunks, whatever the number of threads.
const CHUNK: usize = 4096;
/// The Hessian only steers the steps, so a sample of this size is as good as all the data.
const HESSIAN_SAMPLES: usize = 100_000;
const LOGITS_PER_POINT: f64 = LN_10 / 400.0;

impl Sample {
    fn coefficients(&self, into: &mut Vec<f64>) {
        let position = Position::new(self.size, self.us, self.them, Color::Black)
            .expect("the pieces came from a position");
        into.clear();
        into.extend(Weights::coefficients(&position));
    }
}

/// The mean over the samples of a vector that `add` accumulates from coefficients and target.
fn mean_over(
    samples: &[Sample],
    stride: usize,
    length: usize,
    add: impl Fn(&mut [f64], &[f64], f64) + Sync,
) -> Vec<f64> {
    let sum_chunk = |chunk: &[Sample]| {
        let (mut sums, mut coefficients) = (vec![0.0; length], Vec::new());
        for sample in chunk.iter().step_by(stride) {
            sample.coefficients(&mut coefficients);
            add(&mut sums, &coefficients, sample.target.into());
        }
        sums
    };
    let chunks: Vec<Vec<f64>> = samples.par_chunks(CHUNK * stride).map(sum_chunk).collect();
    let count = samples.len().div_ceil(stride).max(1) as f64;
    (0..length).map(|i| chunks.iter().map(|sums| sums[i]).sum::<f64>() / count).collect()
}

fn predict(weights: &[f64], coefficients: &[f64]) -> f64 {
    expected_score(weights.iter().zip(coefficients).map(|(w, x)| w * x).sum())
}

fn cross_entropy(predicted: f64, target: f64) -> f64 {
    let predicted = predicted.clamp(1e-12, 1.0 - 1e-12);
    -target * libm::log(predicted) - (1.0 - target) * libm::log(1.0 - predicted)
}

fn values(weights: &Weights) -> Vec<f64> {
    weights.iter().map(|(_, weight)| weight).collect()
}

/// The mean cross-entropy in nats, or `None` with no samples. Guessing ½ scores 0.693.
pub(super) fn loss(weights: &Weights, samples: &[Sample]) -> Option<f64> {
    let weights = values(weights);
    let add = |sums: &mut [f64], x: &[f64], target| {
        sums[0] += cross_entropy(predict(&weights, x), target)
    };
    (!samples.is_empty()).then(|| mean_over(samples, 1, 1, add)[0])
}

struct Problem<'a> {
    samples: &'a [Sample],
    /// The indices of the weights that may move.
    free: Vec<usize>,
    /// Each weight's penalty is this times its square, halved.
    penalties: Vec<f64>,
}

impl Problem<'_> {
    /// The penalised loss, and its gradient in the free weights.
    fn loss_and_gradient(&self, weights: &[f64]) -> (f64, DVector<f64>) {
        let count = weights.len();
        let sums = mean_over(self.samples, 1, count + 1, |sums, x, target| {
            let predicted = predict(weights, x);
            sums.iter_mut().zip(x).for_each(|(sum, x)| *sum += (predicted - target) * x);
            sums[count] += cross_entropy(predicted, target);
        });
        let penalty_slope = |&i: &usize| self.penalties[i] * weights[i];
        let penalty: f64 = self.free.iter().map(|i| penalty_slope(i) * weights[*i] / 2.0).sum();
        let gradient = self.free.iter().map(|i| sums[*i] * LOGITS_PER_POINT + penalty_slope(i));
        (sums[count] + penalty, DVector::from_iterator(self.free.len(), gradient))
    }

    fn hessian(&self, weights: &[f64]) -> DMatrix<f64> {
        let (count, stride) = (weights.len(), self.samples.len().div_ceil(HESSIAN_SAMPLES) | 1);
        let lower = mean_over(self.samples, stride, count * count, |sums, x, _| {
            let predicted = predict(weights, x);
            // The floor keeps steps finite from a start so bad that it is sure of everything.
            let variance = (predicted * (1.0 - predicted)).max(1e-3);
            for &row in &self.free {
                let factor = variance * x[row];
                let sums = &mut sums[row * count..][..=row];
                sums.iter_mut().zip(x).for_each(|(sum, x)| *sum += factor * x);
            }
        });
        DMatrix::from_fn(self.free.len(), self.free.len(), |row, column| {
            let (i, j) = (self.free[row.max(column)], self.free[row.min(column)]);
            let data = lower[i * count + j] * LOGITS_PER_POINT * LOGITS_PER_POINT;
            // The small extra keeps the matrix invertible where features are sums of others.
            if i == j { data * (1.0 + 1e-9) + self.penalties[i] + 1e-15 } else { data }
        })
    }
}

/// The weights that best predict the samples, rounded to two decimals. Frozen ones keep their
/// values from `start`.
///
/// The penalty is `regularisation`/2 times the sum of squares of the weights, each measured by the
/// logits that one standard deviation of its feature is worth, so units do not matter.
pub(super) fn fit(
    start: &Weights,
    frozen: &[String],
    regularisation: f64,
    samples: &[Sample],
) -> Weights {
    let mut weights = values(start);
    let count = weights.len();
    let moments = mean_over(samples, 1, 2 * count, |sums, x, _| {
        for (sums, x) in sums.chunks_exact_mut(2).zip(x) {
            sums[0] += x;
            sums[1] += x * x;
        }
    });
    let variances = moments.chunks_exact(2).map(|m| (m[1] - m[0] * m[0]).max(0.0));
    let is_free = |name: &str| !frozen.iter().any(|frozen| frozen == name);
    let problem = Problem {
        samples,
        free: Weights::names()
            .enumerate()
            .filter(|(_, name)| is_free(name))
            .map(|(i, _)| i)
            .collect(),
        penalties: variances
            .map(|v| regularisation * v * LOGITS_PER_POINT * LOGITS_PER_POINT)
            .collect(),
    };
    let (mut loss, mut gradient) = problem.loss_and_gradient(&weights);
    for _ in 0..50 {
        let Some(hessian) = problem.hessian(&weights).cholesky() else { break };
        let step = hessian.solve(&gradient);
        if step.dot(&gradient) < 1e-7 {
            break;
        }
        let attempt = |halvings: u32| {
            let mut moved = weights.clone();
            for (&i, change) in problem.free.iter().zip(&step) {
                moved[i] -= change / f64::from(1 << halvings);
            }
            let (new_loss, new_gradient) = problem.loss_and_gradient(&moved);
            (new_loss < loss).then_some((moved, new_loss, new_gradient))
        };
        let Some(better) = (0..16).find_map(attempt) else { break };
        (weights, loss, gradient) = better;
    }
    let mut fitted = start.clone();
    for (name, weight) in Weights::names().zip(weights).filter(|(name, _)| is_free(name)) {
        let rounded = ((weight * 100.0).round() / 100.0).clamp(-100_000.0, 100_000.0);
        fitted.set(name, rounded).expect("the name is known and the value in range");
    }
    fitted
}

#[cfg(test)]
mod tests {
    use loa_agents::Rng;
    use loa_core::Game;
    use rand::{Rng as _, SeedableRng};

    use super::*;

    /// Positions of random games, whose targets are exactly what `truth` predicts.
    fn samples(truth: &Weights) -> Vec<Sample> {
        let (mut rng, mut game, mut samples) = (Rng::seed_from_u64(0), Game::default(), Vec::new());
        while samples.len() < 1500 {
            if game.outcome().is_some() {
                game = Game::default();
            }
            let coefficients: Vec<_> = Weights::coefficients(game.position()).collect();
            samples.push(Sample::new(game.position(), predict(&values(truth), &coefficients)));
            game.play(game.pick_move(|count| rng.random_range(0..count))).unwrap();
        }
        samples
    }

    #[test]
    fn it_recovers_known_weights_from_a_bad_start_and_keeps_frozen_ones() {
        let truth = Weights::load("classic", ".".as_ref()).unwrap();
        let samples = samples(&truth);
        let free = ["mobility", "quads", "uniformity"];
        let frozen: Vec<_> =
            Weights::names().filter(|n| !free.contains(n)).map(String::from).collect();
        let mut start = truth.clone();
        free.iter().for_each(|name| start.set(name, -500.0).unwrap());

        let fitted = fit(&start, &frozen, 0.0, &samples);
        for ((name, found), (_, expected)) in fitted.iter().zip(truth.iter()) {
            assert!((found - expected).abs() < 0.2, "{name}: {found}, not {expected}");
        }
        let shrunk = fit(&start, &frozen, 1.0, &samples);
        assert!(shrunk.get("mobility").unwrap().abs() < 4.0);
        assert!(loss(&fitted, &samples) < loss(&shrunk, &samples));
    }
}
