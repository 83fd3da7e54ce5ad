//! Training by gradient descent, to the same bits on any processor and at any thread count.
//!
//! Floats are only added, multiplied, divided and rooted, which every processor rounds alike, in
//! an order that the code fixes. Rust fuses no multiply with an add.

mod adam;
mod batch;
mod dataset;
mod heads;
mod row;
#[cfg(test)]
mod tests;

use loa_core::Symmetry;
use rand::{Rng, SeedableRng, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;

pub use self::dataset::Dataset;
use self::{
    adam::{Matrix, Step},
    batch::{Model, Policy, STRIP},
    heads::Heads,
};
use crate::{
    Architecture, MOVE_INPUTS, Network, Provenance, file,
    tensors::{Layout, POLICY_UNITS, Tensors, VALUE_UNITS},
};

/// The policy costs several times what the value does, and needs fewer examples.
const POLICY_STRIDE: usize = 4;
/// The rate rises over this many steps, while Adam's moments settle.
const WARM_UP: usize = 50;

/// One spell of training.
#[derive(Clone, Copy, Debug)]
pub struct Schedule {
    /// The batches to learn from.
    pub steps: usize,
    /// The positions in each.
    pub batch: usize,
    /// The learning rate at the start. It falls to 0 along a cosine.
    pub rate: f32,
    /// AdamW's weight decay.
    pub decay: f32,
    /// What the policy's loss counts for beside the value's.
    pub policy_weight: f32,
    /// Decides the positions' order and their symmetries.
    pub seed: u64,
}

/// Sums of cross-entropies, in nats, and their counts.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Losses {
    value: (f64, u64),
    policy: (f64, u64),
}

impl Losses {
    /// The value's mean loss, if there were any positions.
    pub fn value(&self) -> Option<f64> {
        (self.value.1 > 0).then(|| self.value.0 / self.value.1 as f64)
    }

    /// The policy's, if any of them had moves to learn.
    pub fn policy(&self) -> Option<f64> {
        (self.policy.1 > 0).then(|| self.policy.0 / self.policy.1 as f64)
    }

    fn add_value(&mut self, loss: f32) {
        self.value = (self.value.0 + f64::from(loss), self.value.1 + 1);
    }

    fn add_policy(&mut self, loss: f32) {
        self.policy = (self.policy.0 + f64::from(loss), self.policy.1 + 1);
    }

    fn and(self, other: Self) -> Self {
        let sum = |a: (f64, u64), b: (f64, u64)| (a.0 + b.0, a.1 + b.1);
        Self { value: sum(self.value, other.value), policy: sum(self.policy, other.policy) }
    }
}

/// A network in training. Its work runs on the current rayon pool.
pub struct Learner {
    model: Model,
}

impl Learner {
    /// Random weights, with this many units in the first layer: one of [`WIDTHS`](crate::WIDTHS).
    pub fn random(architecture: Architecture, width: usize, seed: u64) -> Self {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let (layouts, hidden) = (Layout::of(architecture, width), (12.0 / width as f32).sqrt());
        let mut around = |layout: &Layout, mean: f32, reach: f32| -> Vec<f32> {
            (0..layout.len()).map(|_| mean + reach * (2.0 * rng.random::<f32>() - 1.0)).collect()
        };
        // Positive biases start the units off alive.
        Self::from_floats(&Tensors {
            architecture,
            input: around(&layouts.input, 0.0, 0.03),
            input_bias: around(&layouts.input_bias, 0.25, 0.0),
            value_hidden: around(&layouts.value_hidden, 0.0, hidden),
            value_hidden_bias: around(&layouts.value_hidden_bias, 0.2, 0.0),
            value: around(&layouts.value, 0.0, 0.6),
            value_bias: around(&layouts.value_bias, 0.0, 0.0),
            policy_hidden: around(&layouts.policy_hidden, 0.0, hidden),
            policy_hidden_bias: around(&layouts.policy_hidden_bias, 0.2, 0.0),
            policy: around(&layouts.policy, 0.0, 0.03),
        })
    }

    /// Goes on from `network`.
    pub fn new(network: &Network) -> Self {
        Self::from_floats(&network.tensors().map(network.width(), |layout, values| {
            values.iter().map(|&value| value as f32 / layout.scale).collect()
        }))
    }

    fn from_floats(tensors: &Tensors<Vec<f32>>) -> Self {
        let (width, inputs) = (tensors.input_bias.len(), tensors.input_bias.len() / 2);
        let architecture = tensors.architecture;
        let layouts = Layout::of(architecture, width);
        let first = [&tensors.input[..], &tensors.input_bias].concat();
        let strip = |start: usize| {
            Matrix::new(architecture.inputs() + 1, layouts.input.most(), |row, lane| {
                first[row * width + start + lane]
            })
        };
        let dense = |weights: &[f32], biases: &[f32], input: usize, unit: usize| {
            if input < inputs { weights[unit * inputs + input] } else { biases[unit] }
        };
        let heads = Heads {
            value_hidden: Matrix::new(inputs + 1, layouts.value_hidden.most(), |input, unit| {
                dense(&tensors.value_hidden, &tensors.value_hidden_bias, input, unit)
            }),
            value: Matrix::new(2, layouts.value.most(), |row, unit| {
                if row == 0 { tensors.value[unit] } else { tensors.value_bias[0] }
            }),
            policy_hidden: Matrix::new(inputs + 1, layouts.policy_hidden.most(), |input, unit| {
                dense(&tensors.policy_hidden, &tensors.policy_hidden_bias, input, unit)
            }),
            policy: Matrix::new(MOVE_INPUTS, layouts.policy.most(), |row, unit| {
                tensors.policy[row * POLICY_UNITS + unit]
            }),
        };
        Self {
            model: Model::new(architecture, (0..width).step_by(STRIP).map(strip).collect(), heads),
        }
    }

    fn to_floats(&self) -> Tensors<Vec<f32>> {
        let Model { architecture, strips, heads, .. } = &self.model;
        let inputs = strips.len() * STRIP / 2;
        let row = |input: usize| strips.iter().flat_map(move |strip| strip.matrix.weights[input].0);
        let (value, policy) = (&heads.value_hidden.weights, &heads.policy_hidden.weights);
        Tensors {
            architecture: *architecture,
            input: (0..architecture.inputs()).flat_map(row).collect(),
            input_bias: row(architecture.inputs()).collect(),
            value_hidden: (0..VALUE_UNITS * inputs)
                .map(|n| value[n % inputs].0[n / inputs])
                .collect(),
            value_hidden_bias: value[inputs].0.to_vec(),
            value: heads.value.weights[0].0.to_vec(),
            value_bias: vec![heads.value.weights[1].0[0]],
            policy_hidden: (0..POLICY_UNITS * inputs)
                .map(|n| policy[n % inputs].0[n / inputs])
                .collect(),
            policy_hidden_bias: policy[inputs].0.to_vec(),
            policy: heads.policy.weights.iter().flat_map(|row| row.0).collect(),
        }
    }

    /// The weights as they stand, rounded to the fixed point.
    pub fn network(&self, provenance: &Provenance) -> Network {
        let tensors = self.to_floats().map(self.model.strips.len() * STRIP, |layout, values| {
            let round = |value: &f32| {
                ((value * layout.scale).round() as i32).clamp(-layout.limit, layout.limit)
            };
            values.iter().map(round).collect()
        });
        Network::from_bytes(file::write(&tensors, provenance)).expect("it keeps to every limit")
    }

    /// Goes through `data` in shuffled passes, each position under a random symmetry, and returns
    /// the losses of the last tenth of the steps. It gives up when `after_step` fails.
    pub fn train<E>(
        &mut self,
        data: &[&Dataset],
        schedule: &Schedule,
        mut after_step: impl FnMut() -> Result<(), E>,
    ) -> Result<Losses, E> {
        let Schedule { steps, batch, rate, decay, .. } = *schedule;
        let policy =
            Policy { stride: POLICY_STRIDE, weight: schedule.policy_weight * POLICY_STRIDE as f32 };
        let mut rng = ChaCha8Rng::seed_from_u64(schedule.seed);
        let places =
            (0..).zip(data).flat_map(|(set, data)| (0..data.len() as u32).map(move |n| (set, n)));
        let mut order: Vec<(u32, u32)> = places.collect();
        let (mut next, mut losses) = (order.len(), Losses::default());
        for number in (0..steps).take_while(|_| data.iter().any(|set| !set.is_empty())) {
            let draw = |_| {
                if next == order.len() {
                    order.shuffle(&mut rng);
                    next = 0;
                }
                next += 1;
                let (set, index) = order[next - 1];
                data[set as usize]
                    .example(index as usize, Symmetry::ALL[rng.random::<u32>() as usize % 8])
            };
            let examples: Vec<_> = (0..batch).map(draw).collect();
            let cosine =
                0.5 + 0.5 * libm::cosf(std::f32::consts::PI * number as f32 / steps as f32);
            let warmth = (number + 1).min(WARM_UP) as f32 / WARM_UP as f32;
            let step = Step::new(number + 1, rate * cosine * warmth, decay, batch);
            let found = self.model.learn(&examples, policy, Some(step));
            if 10 * (number + 1) > 9 * steps {
                losses = losses.and(found);
            }
            after_step()?;
        }
        Ok(losses)
    }

    /// The losses of `network` on `data`.
    pub fn losses(network: &Network, data: &Dataset) -> Losses {
        let (mut model, policy) = (Self::new(network).model, Policy { stride: 1, weight: 0.0 });
        (0..data.len()).step_by(4096).fold(Losses::default(), |losses, first| {
            let batch =
                (first..data.len()).take(4096).map(|index| data.example(index, Symmetry::ALL[0]));
            losses.and(model.learn(&Vec::from_iter(batch), policy, None))
        })
    }
}
