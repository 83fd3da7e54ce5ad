//! What the tree search asks about its leaves.

use loa_core::{Move, Position, fast::Cpu};

use crate::{AgentError, Evaluator, eval::points_for};

/// An evaluation function for Monte Carlo tree search. Each game gets its own clone.
pub trait BatchEvaluator: Clone + Send + Sync + 'static {
    /// Sets the `value` and the `logits` of each leaf. An error stops the search and the run.
    ///
    /// With `policy=true` a batch is one leaf with its moves. Otherwise it is all of one node's
    /// children, without theirs.
    fn evaluate(&mut self, leaves: &mut [Leaf]) -> Result<(), AgentError>;
}

/// An unfinished position that a search wants evaluated.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Leaf {
    /// The position.
    pub position: Position,
    /// Its legal moves, or none if their logits are not wanted.
    pub moves: Vec<Move>,
    /// To set: the expected result for the side to move, from 0 to 1.
    pub value: f32,
    /// To set: a logit for each of `moves`. They start at 0, which is a uniform policy.
    pub logits: Vec<f32>,
}

impl Leaf {
    fn new(position: &Position, moves: &[Move]) -> Self {
        let (moves, logits) = (moves.to_vec(), vec![0.0; moves.len()]);
        Self { position: *position, moves, value: f32::NAN, logits }
    }
}

/// The search's own view of an evaluator, in points. The built-in ones answer at once.
pub(super) trait Oracle: Clone + Send + Sync + 'static {
    /// The position's value, or `None` if it joins the next batch.
    fn ask<C: Cpu>(&mut self, cpu: C, position: &Position) -> Option<i32>;

    /// The values of the batch, in order.
    fn answers(&mut self) -> Result<Vec<i32>, AgentError> {
        Ok(Vec::new())
    }

    /// One position's value, and the logits of `moves`.
    fn value_and_policy<C: Cpu>(
        &mut self,
        cpu: C,
        position: &Position,
        moves: &[Move],
        logits: &mut [f32],
    ) -> Result<i32, AgentError>;
}

impl<E: Evaluator> Oracle for E {
    #[inline(always)]
    fn ask<C: Cpu>(&mut self, cpu: C, position: &Position) -> Option<i32> {
        Some(self.evaluate_on(cpu, position))
    }

    #[inline(always)]
    fn value_and_policy<C: Cpu>(
        &mut self,
        cpu: C,
        position: &Position,
        moves: &[Move],
        logits: &mut [f32],
    ) -> Result<i32, AgentError> {
        let value = self.evaluate_on(cpu, position);
        if !moves.is_empty() {
            self.logits_on(cpu, position, moves, logits);
        }
        Ok(value)
    }
}

/// An outsider's evaluator, whose answers are checked.
#[derive(Clone)]
pub(super) struct Batched<E> {
    evaluator: E,
    batch: Vec<Leaf>,
}

impl<E: BatchEvaluator> Batched<E> {
    pub(super) fn new(evaluator: E) -> Self {
        Self { evaluator, batch: Vec::new() }
    }

    fn evaluate(&mut self, leaves: &mut [Leaf]) -> Result<Vec<i32>, AgentError> {
        let wanted = Vec::from_iter(leaves.iter().map(|leaf| leaf.moves.len()));
        self.evaluator.evaluate(leaves)?;
        let checked = |(leaf, wanted): (&Leaf, usize)| {
            let fault = if !(0.0..=1.0).contains(&leaf.value) {
                format!("the value {}, which is not from 0 to 1,", leaf.value)
            } else if leaf.logits.len() != wanted {
                format!("{} logits for the {wanted} moves", leaf.logits.len())
            } else if let Some(logit) =
                leaf.logits.iter().find(|it| it.is_nan() || **it == f32::INFINITY)
            {
                format!("the logit {logit}")
            } else {
                return Ok(points_for(leaf.value.into()));
            };
            Err(AgentError::Failed(format!("the evaluator gave {fault} in {}", leaf.position)))
        };
        leaves.iter().zip(wanted).map(checked).collect()
    }
}

impl<E: BatchEvaluator> Oracle for Batched<E> {
    fn ask<C: Cpu>(&mut self, _: C, position: &Position) -> Option<i32> {
        self.batch.push(Leaf::new(position, &[]));
        None
    }

    fn answers(&mut self) -> Result<Vec<i32>, AgentError> {
        let mut batch = std::mem::take(&mut self.batch);
        if batch.is_empty() { Ok(Vec::new()) } else { self.evaluate(&mut batch) }
    }

    fn value_and_policy<C: Cpu>(
        &mut self,
        _: C,
        position: &Position,
        moves: &[Move],
        logits: &mut [f32],
    ) -> Result<i32, AgentError> {
        let mut leaf = [Leaf::new(position, moves)];
        let values = self.evaluate(&mut leaf)?;
        logits.copy_from_slice(&leaf[0].logits);
        Ok(values[0])
    }
}
