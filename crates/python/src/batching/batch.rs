//! The leaves for one call of the user's evaluator, and what it says of them.

use std::{ops::Range, sync::Arc, time::Duration};

use loa_agents::{AgentSpec, Leaf};
use loa_core::{Move, Position, fast::prefetch};
use numpy::{PyReadonlyArray1, PyReadonlyArray2};
use pyo3::prelude::*;

use crate::{
    arrays::Encoded,
    error::bad_value,
    host::{Host, Pending, Reply},
    settings::to_dict,
};

/// Few positions have more legal moves.
const USUAL_MOVES: usize = 40;
const LOGITS_IN_LINE: usize = 16;

/// The user's evaluator, with one value for each of its own keys.
pub(crate) struct Evaluator {
    /// The `loa.Mcts`.
    pub(crate) agent: Arc<Py<PyAny>>,
    pub(crate) name: String,
    pub(crate) keys: AgentSpec,
    pub(crate) most_rows: usize,
    pub(crate) host: Host,
}

/// Leaves on one size of board.
pub(super) struct Batch {
    pub(super) evaluator: Arc<Evaluator>,
    size: u8,
    positions: Vec<Position>,
    /// The legal moves whose logits are wanted, for one row after another.
    moves: Vec<Move>,
    /// Where each row's moves begin, and where the last row's end.
    offsets: Vec<usize>,
}

/// A value for each row of a batch, and a logit for each of its moves.
pub(super) struct Evaluations {
    values: Vec<f32>,
    logits: Vec<f32>,
    offsets: Vec<usize>,
}

impl Batch {
    /// An empty batch for leaves like this one.
    pub(super) fn new(evaluator: &Arc<Evaluator>, leaf: &Leaf) -> Self {
        let rows = evaluator.most_rows;
        let mut offsets = Vec::with_capacity(rows + 1);
        offsets.push(0);
        Self {
            evaluator: evaluator.clone(),
            size: leaf.position.size(),
            positions: Vec::with_capacity(rows),
            moves: Vec::with_capacity(rows * USUAL_MOVES),
            offsets,
        }
    }

    /// Whether the leaf belongs here. A book can mix boards, and the rows of one array cannot.
    pub(super) fn is_for(&self, evaluator: &Arc<Evaluator>, leaf: &Leaf) -> bool {
        Arc::ptr_eq(&self.evaluator, evaluator) && self.size == leaf.position.size()
    }

    pub(super) fn rows(&self) -> usize {
        self.positions.len()
    }

    pub(super) fn room(&self) -> usize {
        self.evaluator.most_rows - self.rows()
    }

    /// Takes as many of the first leaves as there is room for, and returns their rows.
    pub(super) fn add(&mut self, leaves: &[Leaf]) -> Range<usize> {
        let first = self.rows();
        for leaf in leaves.iter().take(self.room()) {
            self.positions.push(leaf.position);
            self.moves.extend_from_slice(&leaf.moves);
            self.offsets.push(self.moves.len());
        }
        first..self.rows()
    }

    /// Encodes the positions on this thread, and queues the call on Python's.
    pub(super) fn submit(self) -> Pending<Evaluations> {
        let Self { evaluator, size, positions, moves, offsets } = self;
        let encoded = Encoded::of(size, positions.iter());
        evaluator.host.clone().submit(move |py| {
            let (observations, masks) = encoded.into_arrays(py)?;
            let arguments = (observations, masks, to_dict(py, &evaluator.keys)?);
            // The package has checked the types and the shapes.
            let (values, logits): (PyReadonlyArray1<f32>, PyReadonlyArray2<f32>) =
                evaluator.agent.bind(py).call_method1("_evaluate", arguments)?.extract()?;
            let evaluations = Evaluations {
                values: values.as_array().to_vec(),
                logits: legal_logits(&logits, &moves, &offsets),
                offsets,
            };
            match evaluations.check(&moves) {
                Ok(()) => Ok(evaluations),
                Err(fault) => Err(bad_value(format!("{}: {fault}", evaluator.name))),
            }
        })
    }
}

/// They are copied at once, since the evaluator may write its next answer to the same array.
fn legal_logits(logits: &PyReadonlyArray2<f32>, moves: &[Move], offsets: &[usize]) -> Vec<f32> {
    let mut legal = Vec::with_capacity(moves.len());
    for (row, ends) in logits.as_array().rows().into_iter().zip(offsets.windows(2)) {
        legal.extend(moves[ends[0]..ends[1]].iter().map(|mv| row[mv.action().index()]));
    }
    legal
}

impl Evaluations {
    fn check(&self, moves: &[Move]) -> Result<(), String> {
        let as_python = |number: f32| number.to_string().to_lowercase();
        if let Some(row) = self.values.iter().position(|value| !(0.0..=1.0).contains(value)) {
            let value = as_python(self.values[row]);
            return Err(format!("the value in row {row} is {value}, and must be from 0 to 1"));
        }
        let is_bad = |logit: &f32| logit.is_nan() || *logit == f32::INFINITY;
        if let Some(place) = self.logits.iter().position(is_bad) {
            let row = self.offsets.partition_point(|&offset| offset <= place) - 1;
            let (action, logit) = (moves[place].action().index(), as_python(self.logits[place]));
            return Err(format!("the logit in row {row} of legal action {action} is {logit}"));
        }
        Ok(())
    }
}

impl Reply<Evaluations> {
    /// Gives the first leaves the answers in these rows, and returns their share of the call's time.
    pub(super) fn answer(&self, rows: Range<usize>, leaves: &mut [Leaf]) -> Duration {
        let Evaluations { values, logits, offsets } = &self.value;
        for (row, leaf) in rows.clone().zip(leaves) {
            leaf.value = values[row];
            leaf.logits.copy_from_slice(&logits[offsets[row]..offsets[row + 1]]);
        }
        // Another core wrote the answers, and the next game to be resumed reads those that follow.
        for logit in logits[offsets[rows.end]..].iter().step_by(LOGITS_IN_LINE).take(4) {
            prefetch(logit);
        }
        Duration::from_nanos(self.time.as_nanos() as u64 * rows.len() as u64 / values.len() as u64)
    }
}
