//! What the tree search asks about its leaves.

use std::collections::VecDeque;

use loa_core::{Move, Position, fast::Cpu};

use crate::{AgentError, Evaluator, eval::points_for};

/// An evaluation function for Monte Carlo tree search. Each game gets its own clone.
pub trait BatchEvaluator: Clone + Send + Sync + 'static {
    /// Sets the `value` and the `logits` of each leaf. An error stops the search and the run.
    ///
    /// With `policy=true` a batch is one leaf with its moves. Otherwise it is all of one node's
    /// children, without theirs. The key `leaves` puts several such batches in one.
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
    pub(super) fn new(position: &Position, moves: &[Move]) -> Self {
        let (moves, logits) = (moves.to_vec(), vec![0.0; moves.len()]);
        Self { position: *position, moves, value: f32::NAN, logits }
    }

    /// Its value in points, if it and the logits of that many `moves` make sense.
    fn checked(&self, moves: usize) -> Result<i32, AgentError> {
        let is_bad = |logit: &&f32| logit.is_nan() || **logit == f32::INFINITY;
        // Counting has no branch, so it looks at several logits at once.
        let bad_logits = self.logits.iter().filter(is_bad).count();
        let fault = if !(0.0..=1.0).contains(&self.value) {
            format!("the value {}, which is not from 0 to 1,", self.value)
        } else if self.logits.len() != moves {
            format!("{} logits for the {moves} moves", self.logits.len())
        } else if bad_logits > 0
            && let Some(logit) = self.logits.iter().find(is_bad)
        {
            format!("the logit {logit}")
        } else {
            return Ok(points_for(self.value.into()));
        };
        Err(AgentError::Failed(format!("the evaluator gave {fault} in {}", self.position)))
    }
}

/// The search's own view of an evaluator, in points. The built-in ones answer at once.
pub(super) trait Oracle: Clone + Send + Sync + 'static {
    /// Whether it gains from being asked about several leaves at once.
    const TAKES_BATCHES: bool = false;

    /// Evaluates together what is about to be asked for, in this order.
    fn prefetch(&mut self, _leaves: Vec<Leaf>) -> Result<(), AgentError> {
        Ok(())
    }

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
    /// Used again for each lone leaf, which saves two allocations.
    single: Option<Leaf>,
    /// Evaluated ahead, each with its points.
    prefetched: VecDeque<(Leaf, i32)>,
}

impl<E: BatchEvaluator> Batched<E> {
    pub(super) fn new(evaluator: E) -> Self {
        Self { evaluator, batch: Vec::new(), single: None, prefetched: VecDeque::new() }
    }

    /// The prefetched answer, if there is one. Any before it turned out not to be needed.
    fn take_prefetched(&mut self, position: &Position, moves: &[Move]) -> Option<(Leaf, i32)> {
        let is_it = |(leaf, _): &(Leaf, i32)| leaf.position == *position && leaf.moves == moves;
        let index = self.prefetched.iter().position(is_it)?;
        self.prefetched.drain(..=index).next_back()
    }
}

impl<E: BatchEvaluator> Oracle for Batched<E> {
    const TAKES_BATCHES: bool = true;

    fn prefetch(&mut self, mut leaves: Vec<Leaf>) -> Result<(), AgentError> {
        self.prefetched.clear();
        let move_counts = Vec::from_iter(leaves.iter().map(|leaf| leaf.moves.len()));
        if !leaves.is_empty() {
            self.evaluator.evaluate(&mut leaves)?;
        }
        for (leaf, moves) in leaves.into_iter().zip(move_counts) {
            let points = leaf.checked(moves)?;
            self.prefetched.push_back((leaf, points));
        }
        Ok(())
    }

    fn ask<C: Cpu>(&mut self, _: C, position: &Position) -> Option<i32> {
        if let Some((_, points)) = self.take_prefetched(position, &[]) {
            return Some(points);
        }
        self.batch.push(Leaf::new(position, &[]));
        None
    }

    fn answers(&mut self) -> Result<Vec<i32>, AgentError> {
        let mut batch = std::mem::take(&mut self.batch);
        if !batch.is_empty() {
            self.evaluator.evaluate(&mut batch)?;
        }
        batch.iter().map(|leaf| leaf.checked(0)).collect()
    }

    fn value_and_policy<C: Cpu>(
        &mut self,
        _: C,
        position: &Position,
        moves: &[Move],
        logits: &mut [f32],
    ) -> Result<i32, AgentError> {
        if let Some((leaf, points)) = self.take_prefetched(position, moves) {
            logits.copy_from_slice(&leaf.logits);
            return Ok(points);
        }
        let leaf = self.single.get_or_insert_with(|| Leaf::new(position, &[]));
        (leaf.position, leaf.value) = (*position, f32::NAN);
        moves.clone_into(&mut leaf.moves);
        leaf.logits.clear();
        leaf.logits.resize(moves.len(), 0.0);
        self.evaluator.evaluate(std::slice::from_mut(leaf))?;
        let points = leaf.checked(moves.len())?;
        logits.copy_from_slice(&leaf.logits);
        Ok(points)
    }
}
