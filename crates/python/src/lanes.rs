//! Many games on one thread, as coroutines, so that their leaves reach Python in one batch.
//!
//! A game runs until its search needs an evaluation. When all have stopped, the function is called
//! once for all of them. A thread for each game would spend most of its time being switched.
#![allow(unsafe_code)]

use std::{cell::Cell, ptr, sync::Arc, thread, time::Duration};

use corosensei::{Coroutine, Yielder, stack::DefaultStack};
use loa_agents::AgentError;
use loa_runner::Interleaver;

use crate::{
    host::STACK_BYTES,
    kinds::{Function, Query},
};

/// What a lane waits for; `None` if only for other jobs to finish.
type Question = Option<(Arc<Function>, Vec<Query>)>;
type Answer = Result<Vec<Query>, AgentError>;
type Lane = Yielder<Option<Answer>, Question>;

thread_local! {
    /// The lane that is running on this thread, or null.
    static RUNNING: Cell<*const Lane> = const { Cell::new(ptr::null()) };
}

/// Suspends the running lane, or gives the question back if there is none.
fn suspend(question: Question) -> Result<Option<Answer>, Question> {
    // SAFETY: the pointer is set only while its lane runs, and a lane's yielder lasts as long as it does.
    let Some(lane) = (unsafe { RUNNING.replace(ptr::null()).as_ref() }) else {
        return Err(question);
    };
    let answer = lane.suspend(question);
    RUNNING.set(lane);
    Ok(answer)
}

/// Has `function` evaluate these leaves, with the other lanes' if there are any.
pub(crate) fn evaluate(function: &Arc<Function>, queries: Vec<Query>) -> Answer {
    match suspend(Some((function.clone(), queries))) {
        Ok(answer) => answer.expect("every question is answered before its lane goes on"),
        Err(question) => function.evaluate(question.map(|it| it.1).unwrap_or_default()),
    }
}

/// Clears [`RUNNING`] when a lane ends, even by a panic.
struct Running;

impl Drop for Running {
    fn drop(&mut self) {
        RUNNING.set(ptr::null());
    }
}

/// This many lanes on each thread.
#[derive(Debug)]
pub(crate) struct Lanes(pub(crate) usize);

impl Interleaver for Lanes {
    fn lanes(&self) -> usize {
        self.0
    }

    fn run(&self, worker: &dyn Fn()) {
        let body = |lane: &Lane, _| {
            let _running = Running;
            RUNNING.set(lane);
            worker();
        };
        // With less memory there are fewer lanes, which changes no game.
        let stacks = (0..self.0).map_while(|_| DefaultStack::new(STACK_BYTES).ok());
        // SAFETY: each coroutine ends or is unwound within this call, while `worker` is borrowed.
        let lanes = stacks.map(|stack| unsafe { Coroutine::with_stack_unchecked(stack, body) });
        let mut lanes = Vec::from_iter(lanes.map(|lane| (lane, None)));
        if lanes.is_empty() {
            return worker();
        }
        while !lanes.is_empty() {
            let mut questions = Vec::new();
            lanes.retain_mut(|(lane, answer)| {
                lane.resume(answer.take())
                    .as_yield()
                    .map(|question| questions.push(question))
                    .is_some()
            });
            if !lanes.is_empty() && questions.iter().all(Option::is_none) {
                thread::sleep(Duration::from_millis(1));
            }
            while let Some(function) = questions.iter().flatten().map(|it| it.0.clone()).next() {
                let (mut batch, mut askers) = (Vec::with_capacity(questions.len()), Vec::new());
                for (lane, question) in questions.iter_mut().enumerate() {
                    if let Some((_, mut queries)) =
                        question.take_if(|it| Arc::ptr_eq(&it.0, &function))
                    {
                        let count = queries.len();
                        batch.append(&mut queries);
                        askers.push((lane, count, queries));
                    }
                }
                let mut answers = function.evaluate(batch).map(Vec::into_iter);
                for (lane, count, mut queries) in askers {
                    let filled = answers.as_mut().map(|all| queries.extend(all.take(count)));
                    lanes[lane].1 = Some(filled.map(|()| queries).map_err(|error| error.clone()));
                }
            }
        }
    }

    fn pause(&self) {
        if suspend(None).is_err() {
            thread::sleep(Duration::from_millis(1));
        }
    }
}
