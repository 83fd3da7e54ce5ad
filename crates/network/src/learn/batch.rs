//! The gradient of one batch, the same at any thread count.
//!
//! The first layer is cut into strips of units, and the batch into chunks of examples. A thread
//! takes whole strips or whole chunks, so every sum has one order. A strip also fits the cache,
//! which the whole layer does not.

use loa_core::{Bitboard, fast::Cpu, with_cpu};
use rayon::prelude::*;

use super::{
    Losses,
    adam::{Matrix, Step},
    dataset::Example,
    heads::{BLOCK, Candidate, Gradients, Heads, Pass, Signals},
    row::{Row, clip},
};
use crate::{Architecture, Features};

pub(super) const STRIP: usize = 32;
const CHUNKS: usize = 16;

/// Some units of the first layer: a row for each input, then the biases.
pub(super) struct Strip {
    pub(super) matrix: Matrix<STRIP>,
    pub(super) gradient: Vec<Row<STRIP>>,
    /// Their sums, for each example of the batch.
    sums: Vec<Row<STRIP>>,
}

struct Chunk {
    /// The place in the batch of its first example.
    first: usize,
    /// For each example, its target and where its `inputs` and its `moves` end.
    examples: Vec<(f32, usize, usize)>,
    inputs: Vec<u16>,
    moves: Vec<Candidate>,
    /// By strip and example, the loss's derivatives by the sums.
    slopes: Vec<Vec<Row<STRIP>>>,
    gradients: Gradients,
    losses: Losses,
}

/// The network in floats, with the room to work on a batch.
pub(super) struct Model {
    pub(super) architecture: Architecture,
    pub(super) strips: Vec<Strip>,
    pub(super) heads: Heads,
    chunks: Vec<Chunk>,
}

/// How the policy is learnt.
#[derive(Clone, Copy)]
pub(super) struct Policy {
    /// From one example in this many.
    pub(super) stride: usize,
    /// What each of their losses counts for.
    pub(super) weight: f32,
}

impl Model {
    pub(super) fn new(
        architecture: Architecture,
        strips: Vec<Matrix<STRIP>>,
        heads: Heads,
    ) -> Self {
        let chunk = |_| Chunk {
            first: 0,
            examples: Vec::new(),
            inputs: Vec::new(),
            moves: Vec::new(),
            slopes: vec![Vec::new(); strips.len()],
            gradients: heads.zeros(),
            losses: Losses::default(),
        };
        let chunks = (0..CHUNKS).map(chunk).collect();
        let strip =
            |matrix: Matrix<STRIP>| Strip { gradient: matrix.zeros(), matrix, sums: Vec::new() };
        Self { architecture, strips: strips.into_iter().map(strip).collect(), heads, chunks }
    }

    /// Adds the batch's gradients to those held. With a `step`, it then moves the weights.
    pub(super) fn learn(
        &mut self,
        batch: &[Example],
        policy: Policy,
        step: Option<Step>,
    ) -> Losses {
        let Self { architecture, strips, heads, chunks } = self;
        chunks.par_iter_mut().enumerate().for_each(|(number, chunk)| {
            let [first, end] = [number, number + 1].map(|n| n * batch.len() / CHUNKS);
            chunk.first = first;
            with_cpu!(|cpu| chunk.read(cpu, *architecture, &batch[first..end], policy.stride));
        });
        strips.par_iter_mut().for_each(|strip| with_cpu!(|_cpu| strip.forward(chunks)));
        let pass = heads.pass(policy.weight);
        chunks.par_iter_mut().for_each(|chunk| with_cpu!(|_cpu| chunk.run_heads(strips, &pass)));
        strips.par_iter_mut().enumerate().for_each(|(number, strip)| {
            with_cpu!(|_cpu| strip.backward(number, chunks, step));
        });
        with_cpu!(|_cpu| self.gather(step));
        self.chunks.iter().fold(Losses::default(), |sum, chunk| sum.and(chunk.losses))
    }

    /// Sums the heads' gradients into the first chunk's.
    #[inline(always)]
    fn gather(&mut self, step: Option<Step>) {
        #[inline(always)]
        fn drain<const N: usize>(sum: &mut [Row<N>], part: &mut [Row<N>]) {
            for (sum, part) in sum.iter_mut().zip(part) {
                sum.add(&std::mem::replace(part, Row::ZERO));
            }
        }
        let [Chunk { gradients: sum, .. }, others @ ..] = &mut self.chunks[..] else { return };
        for Chunk { gradients: part, .. } in others {
            drain(&mut sum.value_hidden, &mut part.value_hidden);
            drain(&mut sum.value, &mut part.value);
            drain(&mut sum.policy_hidden, &mut part.policy_hidden);
            drain(&mut sum.policy, &mut part.policy);
        }
        if let Some(step) = step {
            self.heads.value_hidden.update(&mut sum.value_hidden, step);
            self.heads.value.update(&mut sum.value, step);
            self.heads.policy_hidden.update(&mut sum.policy_hidden, step);
            self.heads.policy.update(&mut sum.policy, step);
        }
    }

    #[cfg(test)]
    pub(super) fn head_gradients(&self) -> &Gradients {
        &self.chunks[0].gradients
    }
}

impl Chunk {
    #[inline(always)]
    fn read<C: Cpu>(
        &mut self,
        cpu: C,
        architecture: Architecture,
        examples: &[Example],
        policy_stride: usize,
    ) {
        self.examples.clear();
        self.inputs.clear();
        self.moves.clear();
        for (place, example) in (self.first..).zip(examples) {
            let position = example.position();
            let features = Features::new(cpu, architecture, &position);
            features.each_input(
                #[inline(always)]
                |input| self.inputs.push(input as u16),
            );
            // The biases are one more row, which is always on.
            self.inputs.push(architecture.inputs() as u16);
            if example.has_policy() && place % policy_stride == 0 {
                let first = self.moves.len();
                for &mv in &position.moves_onto(&position.landings(cpu), !Bitboard::EMPTY) {
                    let inputs = features.move_inputs(mv).map(|input| input as u16);
                    self.moves.push(Candidate { mv, inputs, target: 0.0 });
                }
                for (squares, target) in example.policy() {
                    let found =
                        self.moves[first..].iter_mut().find(|it| it.mv.squares() == squares);
                    found.into_iter().for_each(|candidate| candidate.target += target);
                }
            }
            self.examples.push((example.value(), self.inputs.len(), self.moves.len()));
        }
    }

    /// The inputs of each example.
    #[inline(always)]
    fn each_inputs(&self) -> impl Iterator<Item = &[u16]> {
        let mut start = 0;
        self.examples
            .iter()
            .map(move |&(_, end, _)| &self.inputs[std::mem::replace(&mut start, end)..end])
    }

    #[inline(always)]
    fn run_heads(&mut self, strips: &[Strip], pass: &Pass) {
        let activations = strips.len() * STRIP / 2;
        let (mut firing, mut slopes) =
            (vec![(0, 0.0); activations + 1], vec![Row::ZERO; activations / BLOCK]);
        let (mut scratch, mut first_move) = (Vec::new(), 0);
        self.losses = Losses::default();
        self.slopes.iter_mut().for_each(Vec::clear);
        for (place, &(target, _, last_move)) in (self.first..).zip(&self.examples) {
            let mut count = 0;
            for (number, strip) in strips.iter().enumerate() {
                let mut levels = [0.0; STRIP / 2];
                for (level, &[a, b]) in levels.iter_mut().zip(strip.sums[place].0.as_chunks().0) {
                    *level = clip(a, 0.0, 1.0) * clip(b, 0.0, 1.0);
                }
                // No branch, since it could not be predicted.
                for (unit, level) in (number * STRIP / 2..).zip(levels) {
                    firing[count] = (unit, level);
                    count += usize::from(level > 0.0);
                }
            }
            slopes.fill(Row::ZERO);
            let mut signals = Signals { firing: &firing[..count], slopes: &mut slopes };
            pass.value(&mut signals, target, &mut self.gradients, &mut self.losses);
            let moves = &self.moves[std::mem::replace(&mut first_move, last_move)..last_move];
            if !moves.is_empty() {
                pass.policy(
                    &mut signals,
                    moves,
                    &mut scratch,
                    &mut self.gradients,
                    &mut self.losses,
                );
            }
            let by_strip = slopes.iter().flat_map(|block| block.0.as_chunks::<{ STRIP / 2 }>().0);
            for ((strip, rows), by_pair) in strips.iter().zip(&mut self.slopes).zip(by_strip) {
                let (sums, mut row) = (&strip.sums[place].0, Row::ZERO);
                for lane in 0..STRIP {
                    let slope = by_pair[lane / 2] * clip(sums[lane ^ 1], 0.0, 1.0);
                    row.0[lane] = if (sums[lane] > 0.0) & (sums[lane] < 1.0) { slope } else { 0.0 };
                }
                rows.push(row);
            }
        }
    }
}

impl Strip {
    #[inline(always)]
    fn forward(&mut self, chunks: &[Chunk]) {
        let weights = &self.matrix.weights[..];
        self.sums.clear();
        for chunk in chunks {
            for inputs in chunk.each_inputs() {
                let mut sums = Row::ZERO;
                for &input in inputs {
                    sums.add(&weights[usize::from(input)]);
                }
                self.sums.push(sums);
            }
        }
    }

    #[inline(always)]
    fn backward(&mut self, number: usize, chunks: &[Chunk], step: Option<Step>) {
        let gradient = &mut self.gradient[..];
        for chunk in chunks {
            for (inputs, &slopes) in chunk.each_inputs().zip(&chunk.slopes[number]) {
                for &input in inputs {
                    gradient[usize::from(input)].add(&slopes);
                }
            }
        }
        if let Some(step) = step {
            self.matrix.update(gradient, step);
        }
    }
}
