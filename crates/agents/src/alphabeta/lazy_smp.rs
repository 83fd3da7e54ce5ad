//! Lazy SMP: every thread searches the whole tree, and they help each other only through the table.

use std::{panic, thread};

use super::thread::{Task, ThreadData};
use crate::{
    AgentError, Choice, Evaluator, Score,
    budget::{Budget, SharedBudget},
};

/// As much as a main thread has, since the evaluator may be anyone's.
const STACK_BYTES: usize = 8 << 20;

/// Searches with `main` on this thread and with each helper on its own, until one of them finishes.
pub(super) fn search<E: Evaluator>(
    main: &mut ThreadData<E>,
    helpers: &mut [ThreadData<E>],
    task: Task,
    budget: Budget,
) -> Result<Choice, AgentError> {
    let shared = SharedBudget::default();
    let budget = budget.shared_through(&shared);
    let choices = thread::scope(|scope| {
        let _guard = StopOnFailure(&shared);
        let mut running = Vec::new();
        for helper in helpers {
            let (budget, shared) = (budget.for_helper(), &shared);
            let builder = thread::Builder::new().stack_size(STACK_BYTES);
            let started = builder.spawn_scoped(scope, move || {
                let _guard = StopOnFailure(shared);
                helper.search(task, budget)
            });
            running.push(started.map_err(|error| {
                shared.stop();
                AgentError::Failed(format!("cannot start a thread to search on: {error}"))
            })?);
        }
        let mut choices = vec![main.search(task, budget)];
        for helper in running {
            choices.push(helper.join().unwrap_or_else(|cause| panic::resume_unwind(cause)));
        }
        Ok(choices)
    })?;
    Ok(best_of(choices))
}

/// The quickest proven win, or else the deepest search's choice. The main thread's comes first.
fn best_of(mut choices: Vec<Choice>) -> Choice {
    let nodes = choices.iter().map(|choice| choice.nodes).sum();
    let merit = |choice: &Choice| {
        let win = choice.score.filter(|score| matches!(score, Score::WinIn(_)));
        (win, choice.depth)
    };
    let mut best = choices.remove(0);
    for choice in choices {
        if merit(&choice) > merit(&best) {
            best = choice;
        }
    }
    Choice { nodes, ..best }
}

/// Ends the other threads' searches, which may have no limit, if this thread panics.
struct StopOnFailure<'a>(&'a SharedBudget);

impl Drop for StopOnFailure<'_> {
    fn drop(&mut self) {
        if thread::panicking() {
            self.0.stop();
        }
    }
}
