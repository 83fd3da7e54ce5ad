//! Many games on one thread, as coroutines. A thread for each would spend its time being switched.
#![allow(unsafe_code)]

use std::{
    cell::{Cell, RefCell},
    collections::VecDeque,
    mem, ptr,
    rc::Rc,
    sync::{Arc, OnceLock},
    thread,
    time::Duration,
};

use corosensei::{Coroutine, CoroutineResult, Yielder, stack::DefaultStack};
use loa_agents::{AgentError, Leaf, WorkingSet};
use loa_runner::{Interleaver, Stopwatch};

use super::{
    batch::{Batch, Evaluator},
    capacity::Demand,
    queue::{Answer, BatchQueue},
};
use crate::host::STACK_BYTES;

const PAUSE: Duration = Duration::from_millis(1);
/// The bytes of the stack frames around the call of the evaluator. The stack grows downward.
const FRAMES_BELOW: usize = 256;
const FRAMES_ABOVE: usize = 640;

/// What a coroutine stops for.
enum Wait {
    Evaluation,
    /// Its results are too far ahead of a slow game's.
    OtherGames,
}

/// What a coroutine is resumed with: the answer, if it waited for one.
type Resumption = Option<Rc<Answer>>;

/// A coroutine's view of the scheduler.
struct Context<'a> {
    number: usize,
    yielder: &'a Yielder<Resumption, Wait>,
    queue: &'a RefCell<BatchQueue>,
}

thread_local! {
    /// The context of the coroutine that is running on this thread, or null.
    static RUNNING: Cell<*const Context<'static>> = const { Cell::new(ptr::null()) };
}

/// Gives `work` the running coroutine's context, if there is one.
fn with_context<T>(work: impl FnOnce(Option<&Context<'_>>) -> T) -> T {
    // SAFETY: the pointer is set only while its coroutine runs, and the context lies at the bottom
    // of that coroutine's stack, so it outlives this call.
    work(unsafe { RUNNING.get().as_ref() })
}

impl Context<'_> {
    fn mark_running(&self) {
        RUNNING.set(ptr::from_ref(self).cast());
    }

    fn suspend(&self, wait: Wait) -> Resumption {
        RUNNING.set(ptr::null());
        let resumption = self.yielder.suspend(wait);
        self.mark_running();
        resumption
    }
}

/// Clears [`RUNNING`] when a coroutine ends, even by a panic.
impl Drop for Context<'_> {
    fn drop(&mut self) {
        RUNNING.set(ptr::null());
    }
}

/// Whether this thread has other games in hand.
pub(crate) fn is_in_coroutine() -> bool {
    !RUNNING.get().is_null()
}

/// Has these leaves evaluated, along with those of the thread's other games if it has any.
pub(crate) fn evaluate(
    evaluator: &Arc<Evaluator>,
    mut leaves: &mut [Leaf],
) -> Result<(), AgentError> {
    while !leaves.is_empty() {
        let stopwatch = Stopwatch::start();
        let (rows, answer) = with_context(|context| match context {
            Some(context) => {
                let rows = context.queue.borrow_mut().add(context.number, evaluator, leaves);
                add_to_working_set(&leaves[0]);
                (rows, context.suspend(Wait::Evaluation).expect("it is resumed with its answer"))
            }
            None => {
                let mut batch = Batch::new(evaluator, &leaves[0]);
                (batch.add(leaves), Rc::new(batch.submit().wait()))
            }
        });
        let reply = answer.as_ref().as_ref().map_err(AgentError::clone)?;
        stopwatch.count_as_waiting(reply.answer(rows.clone(), leaves));
        leaves = &mut leaves[rows.len()..];
    }
    Ok(())
}

/// Adds what the way back to the search will read, once this leaf has its answer.
#[inline(always)]
fn add_to_working_set(leaf: &Leaf) {
    let local = 0_u8;
    WorkingSet::with_latest(|set| {
        set.add_around(&local, FRAMES_BELOW, FRAMES_ABOVE);
        set.add(&leaf.logits[..]);
        set.add(&leaf.moves[..]);
    });
}

/// Gives each worker thread as many coroutines as the searches ask for.
#[derive(Debug)]
pub(crate) struct Coroutines {
    demand: Arc<Demand>,
    threads: usize,
    most: usize,
    /// Settled when the work begins, since a script's search is unknown until it has been loaded.
    count: OnceLock<usize>,
}

impl Coroutines {
    pub(crate) fn new(demand: Arc<Demand>, threads: usize, most: usize) -> Self {
        Self { demand, threads, most, count: OnceLock::new() }
    }
}

impl Interleaver for Coroutines {
    fn coroutines(&self) -> usize {
        *self.count.get_or_init(|| self.demand.games_per_thread(self.threads, self.most))
    }

    fn run(&self, worker: &dyn Fn()) {
        if self.coroutines() > 1 {
            let queue = RefCell::default();
            Scheduler::new(worker, &queue, self.coroutines()).run();
        }
        // This finds no job left, unless there were no coroutines or no memory for their stacks.
        worker();
    }

    fn pause(&self) {
        with_context(|context| match context {
            Some(context) => drop(context.suspend(Wait::OtherGames)),
            None => thread::sleep(PAUSE),
        });
    }
}

struct Scheduler<'a> {
    worker: &'a dyn Fn(),
    queue: &'a RefCell<BatchQueue>,
    coroutines: Vec<Coroutine<Resumption, Wait, ()>>,
    working_sets: Vec<WorkingSet>,
    /// How many more may be started.
    unstarted: usize,
    ready: VecDeque<(usize, Resumption)>,
    /// Those that wait for other games.
    paused: Vec<usize>,
}

impl<'a> Scheduler<'a> {
    fn new(worker: &'a dyn Fn(), queue: &'a RefCell<BatchQueue>, count: usize) -> Self {
        let (coroutines, working_sets, ready, paused) = Default::default();
        Self { worker, queue, coroutines, working_sets, unstarted: count, ready, paused }
    }

    fn run(mut self) {
        loop {
            while let Some((number, resumption)) = self.ready.pop_front().or_else(|| self.start()) {
                if let Some(&(next, _)) = self.ready.front() {
                    self.working_sets[next].prefetch();
                }
                match self.coroutines[number].resume(resumption) {
                    CoroutineResult::Yield(Wait::Evaluation) => {
                        self.working_sets[number] = WorkingSet::with_latest(mem::take);
                    }
                    CoroutineResult::Yield(Wait::OtherGames) => self.paused.push(number),
                    // A worker ends when there are no more jobs.
                    CoroutineResult::Return(()) => self.unstarted = 0,
                }
            }
            match self.queue.borrow_mut().next_answer() {
                Some((answer, waiting)) => {
                    let answer = Some(Rc::new(answer));
                    self.ready.extend(waiting.into_iter().map(|number| (number, answer.clone())));
                }
                None if self.paused.is_empty() => return,
                None => thread::sleep(PAUSE),
            }
            self.ready.extend(self.paused.drain(..).map(|number| (number, None)));
        }
    }

    /// Makes another coroutine, if one is allowed and there is memory for it.
    fn start(&mut self) -> Option<(usize, Resumption)> {
        self.unstarted = self.unstarted.checked_sub(1)?;
        let stack = DefaultStack::new(STACK_BYTES).ok()?;
        let (number, worker, queue) = (self.coroutines.len(), self.worker, self.queue);
        let body = move |yielder: &Yielder<Resumption, Wait>, _| {
            let context = Context { number, yielder, queue };
            context.mark_running();
            worker();
        };
        // SAFETY: the coroutine ends or is unwound with the scheduler, which borrows all that it does.
        self.coroutines.push(unsafe { Coroutine::with_stack_unchecked(stack, body) });
        self.working_sets.push(WorkingSet::default());
        Some((number, None))
    }
}
