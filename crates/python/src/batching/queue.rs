//! One thread's batches: those that are filling, and those that Python has yet to answer.

use std::{collections::VecDeque, ops::Range, sync::Arc};

use loa_agents::{AgentError, Leaf};

use super::batch::{Batch, Evaluations, Evaluator};
use crate::host::{Pending, Reply};

pub(super) type Answer = Result<Reply<Evaluations>, AgentError>;

struct Filling {
    batch: Batch,
    /// The numbers of the coroutines that have leaves in it.
    waiting: Vec<usize>,
}

struct Submitted {
    evaluator: Arc<Evaluator>,
    rows: usize,
    pending: Pending<Evaluations>,
    waiting: Vec<usize>,
}

#[derive(Default)]
pub(super) struct BatchQueue {
    /// At most one for each evaluator and size of board.
    filling: Vec<Filling>,
    submitted: VecDeque<Submitted>,
}

impl BatchQueue {
    /// Puts the first of a coroutine's leaves, and as many more as fit, in a batch. Returns their rows.
    pub(super) fn add(
        &mut self,
        coroutine: usize,
        evaluator: &Arc<Evaluator>,
        leaves: &[Leaf],
    ) -> Range<usize> {
        let found = self.filling.iter().position(|it| it.batch.is_for(evaluator, &leaves[0]));
        let index = found.unwrap_or_else(|| {
            let batch = Batch::new(evaluator, &leaves[0]);
            self.filling.push(Filling { batch, waiting: Vec::new() });
            self.filling.len() - 1
        });
        let Filling { batch, waiting } = &mut self.filling[index];
        let rows = batch.add(leaves);
        waiting.push(coroutine);
        if batch.room() == 0 {
            self.submit(index);
        }
        rows
    }

    fn submit(&mut self, index: usize) {
        let Filling { batch, waiting } = self.filling.remove(index);
        let (evaluator, rows) = (batch.evaluator.clone(), batch.rows());
        self.submitted.push_back(Submitted { evaluator, rows, pending: batch.submit(), waiting });
    }

    /// Waits for the oldest call, and returns its answer with the coroutines that wait for it.
    ///
    /// It is for when no game can go on, so batches that are not full are submitted first. Nothing
    /// here looks at whether Python has finished, so one thread always makes the same batches.
    pub(super) fn next_answer(&mut self) -> Option<(Answer, Vec<usize>)> {
        for index in (0..self.filling.len()).rev() {
            if !self.is_worth_holding(&self.filling[index].batch) {
                self.submit(index);
            }
        }
        let Submitted { pending, waiting, .. } = self.submitted.pop_front()?;
        Some((pending.wait(), waiting))
    }

    /// Whether the games that are being evaluated should join this batch when they come back.
    ///
    /// Two small batches would pay a call's fixed cost twice, and hide little of the search.
    fn is_worth_holding(&self, batch: &Batch) -> bool {
        let same = self.submitted.iter().filter(|it| Arc::ptr_eq(&it.evaluator, &batch.evaluator));
        let rows_out: usize = same.map(|it| it.rows).sum();
        rows_out > 0 && rows_out + batch.rows() <= batch.evaluator.most_rows / 2
    }
}
