//! Jobs done in parallel, with their results handed over in order.

use std::{
    collections::VecDeque,
    fmt::Debug,
    num::NonZeroUsize,
    ops::ControlFlow,
    panic::RefUnwindSafe,
    sync::{
        Arc, Condvar, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    thread,
    time::Duration,
};

use loa_agents::PreparedAgent;
use loa_files::refuse;

use crate::{Error, Result, limits};

/// How many results per thread may wait for a slow job ahead of them.
const WINDOW_PER_THREAD: usize = 256;
const WINDOW_PER_COROUTINE: usize = 16;
const TICK: Duration = Duration::from_millis(100);

/// How many threads play, and the flag that stops them.
#[derive(Clone, Debug)]
pub struct Workers {
    threads: usize,
    /// How many of them each job keeps busy.
    threads_per_job: usize,
    stop: Arc<AtomicBool>,
    interleaver: Option<Arc<dyn Interleaver>>,
}

/// Lets each thread work on many jobs by turns, so that their searches can share a batch.
pub trait Interleaver: Debug + Send + Sync + RefUnwindSafe {
    /// The jobs that one thread has in hand.
    fn coroutines(&self) -> usize;

    /// Runs `worker` to its end in every coroutine of this thread.
    fn run(&self, worker: &dyn Fn());

    /// Lets the other coroutines run, where a thread would sleep.
    fn pause(&self);
}

/// Tells a job whether its result is still wanted.
#[derive(Debug)]
pub struct Cancel {
    stop: Arc<AtomicBool>,
    /// Raised when the work ends, and within a tick of `stop`. Searches watch it.
    pub(crate) halt: Arc<AtomicBool>,
}

impl Cancel {
    /// Whether the job should give up.
    pub fn is_set(&self) -> bool {
        self.halt.load(Relaxed) || self.stop.load(Relaxed)
    }

    /// `limits`, with a stop flag that ends a search when the job should give up.
    pub fn stopping(&self, limits: &loa_agents::Limits) -> loa_agents::Limits {
        limits.clone().with_stop(self.halt.clone())
    }
}

impl Default for Workers {
    /// A thread for each core.
    fn default() -> Self {
        Self::new(thread::available_parallelism().map_or(1, NonZeroUsize::get))
    }
}

impl Workers {
    /// This many threads, and at least one.
    pub fn new(threads: usize) -> Self {
        Self {
            threads: threads.max(1),
            threads_per_job: 1,
            stop: Arc::default(),
            interleaver: None,
        }
    }

    /// Work ends with [`ErrorKind::Interrupted`](crate::ErrorKind::Interrupted) soon after this
    /// flag is raised.
    #[must_use]
    pub fn with_stop_flag(self, stop: Arc<AtomicBool>) -> Self {
        Self { stop, ..self }
    }

    /// The number of threads.
    pub fn threads(&self) -> usize {
        self.threads
    }
}

// The job queue serves the workspace's other crates too.
#[doc(hidden)]
impl Workers {
    /// These threads, each with several jobs in hand.
    #[must_use]
    pub fn with_interleaver(self, interleaver: Arc<dyn Interleaver>) -> Self {
        Self { interleaver: Some(interleaver), ..self }
    }

    /// These threads, for games of `agents`. Where one of them searches on several threads, that
    /// many times fewer games are played at once. One that needs more than there are is refused.
    pub fn for_agents<'a>(
        &self,
        agents: impl IntoIterator<Item = &'a PreparedAgent>,
    ) -> Result<Self> {
        let needed = agents.into_iter().map(PreparedAgent::threads).max().unwrap_or(1);
        if needed > self.threads {
            refuse!(
                "an agent searches on {needed} threads, but there are only {} to play on; \
                 lower its `threads`, or play on more",
                self.threads
            );
        }
        Ok(self.with_threads_per_job(needed))
    }

    /// The same, but a job that needs more threads than there are just runs alone.
    #[must_use]
    pub fn with_threads_per_job(&self, threads_per_job: usize) -> Self {
        Self { threads_per_job, ..self.clone() }
    }

    /// Does `work` on each job in parallel, and gives `accept` the results in the jobs' order
    /// until it breaks. The first error in that order ends the work.
    pub fn in_order<J, T: Send>(
        &self,
        jobs: impl Iterator<Item = J> + Send,
        work: impl Fn(J, &Cancel) -> Result<T> + Sync,
        mut accept: impl FnMut(T) -> Result<ControlFlow<()>> + Send,
    ) -> Result<()> {
        self.in_order_with_ticks(jobs, work, &mut accept, |accept, done| accept(done), |_| Ok(()))
    }

    /// As [`Self::in_order`], and calls `tick` on this thread ten times a second.
    ///
    /// The worker that finishes the next result accepts it itself, because waking another thread
    /// costs about as much as a game between random agents.
    pub(crate) fn in_order_with_ticks<J, T: Send, S: Send>(
        &self,
        jobs: impl Iterator<Item = J> + Send,
        work: impl Fn(J, &Cancel) -> Result<T> + Sync,
        sink: &mut S,
        accept: impl Fn(&mut S, T) -> Result<ControlFlow<()>> + Sync,
        mut tick: impl FnMut(&mut S) -> Result<()>,
    ) -> Result<()> {
        if self.threads > limits::THREADS {
            refuse!("{} threads are too many: the limit is {}", self.threads, limits::THREADS);
        }
        let at_once = self.threads / self.threads_per_job;
        let threads = at_once.min(jobs.size_hint().1.unwrap_or(usize::MAX)).max(1);
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .stack_size(16 << 20)
            .build()
            .map_err(|e| Error::failed(format!("cannot start {threads} threads: {e}")))?;
        let interleaver = self.interleaver.as_deref();
        let coroutines = interleaver.map_or(1, Interleaver::coroutines);
        let queue = Queue {
            state: Mutex::new(State {
                jobs: jobs.fuse(),
                sink,
                accepted: 0,
                waiting: VecDeque::new(),
                working: threads,
                result: Ok(()),
            }),
            window: WINDOW_PER_THREAD.max(WINDOW_PER_COROUTINE * coroutines) * threads,
            room: Condvar::new(),
            idle: Condvar::new(),
            ended: Arc::default(),
        };
        let cancel = Cancel { stop: self.stop.clone(), halt: queue.ended.clone() };
        pool.in_place_scope(|scope| {
            scope.spawn_broadcast(|_, _| {
                let _guard = WorkerGuard(&queue);
                let worker = || {
                    while let Some((number, job)) = queue.take(interleaver) {
                        let done = if cancel.is_set() {
                            Err(Error::interrupted())
                        } else {
                            work(job, &cancel)
                        };
                        queue.deliver(number, done, &accept);
                    }
                };
                interleaver.map_or_else(worker, |interleaver| interleaver.run(&worker));
            });
            let mut state = queue.lock();
            while state.working > 0 {
                state = queue.idle.wait_timeout(state, TICK).unwrap_or_else(|e| e.into_inner()).0;
                if let Err(error) = tick(state.sink) {
                    queue.end(&mut state, Err(error));
                } else if self.stop.load(Relaxed) && state.working > 0 {
                    queue.end(&mut state, Err(Error::interrupted()));
                }
            }
        });
        queue.state.into_inner().unwrap_or_else(PoisonError::into_inner).result
    }
}

struct Queue<I, T, S> {
    state: Mutex<State<I, T, S>>,
    window: usize,
    room: Condvar,
    idle: Condvar,
    ended: Arc<AtomicBool>,
}

struct State<I, T, S> {
    jobs: I,
    sink: S,
    accepted: usize,
    /// A slot for each job that is taken and not yet accepted.
    waiting: VecDeque<Option<Result<T>>>,
    working: usize,
    result: Result<()>,
}

impl<I, T, S> Queue<I, T, S> {
    fn lock(&self) -> MutexGuard<'_, State<I, T, S>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn end(&self, state: &mut State<I, T, S>, result: Result<()>) {
        if !self.ended.swap(true, Relaxed) {
            state.result = result;
        }
        self.room.notify_all();
    }
}

impl<I: Iterator, T, S> Queue<I, T, &mut S> {
    fn take(&self, interleaver: Option<&dyn Interleaver>) -> Option<(usize, I::Item)> {
        let mut state = self.lock();
        while state.waiting.len() >= self.window && !self.ended.load(Relaxed) {
            state = match interleaver {
                // The job that holds the others back may be this thread's own.
                Some(interleaver) => {
                    drop(state);
                    interleaver.pause();
                    self.lock()
                }
                None => self.room.wait(state).unwrap_or_else(PoisonError::into_inner),
            };
        }
        if self.ended.load(Relaxed) {
            return None;
        }
        let job = state.jobs.next()?;
        state.waiting.push_back(None);
        Some((state.accepted + state.waiting.len() - 1, job))
    }

    fn deliver(
        &self,
        number: usize,
        done: Result<T>,
        accept: impl Fn(&mut S, T) -> Result<ControlFlow<()>>,
    ) {
        let mut state = self.lock();
        let was_full = state.waiting.len() >= self.window;
        let slot = number - state.accepted;
        state.waiting[slot] = Some(done);
        while !self.ended.load(Relaxed)
            && let Some(next) = state.waiting.front_mut().and_then(Option::take)
        {
            state.waiting.pop_front();
            state.accepted += 1;
            match next.and_then(|done| accept(state.sink, done)) {
                Ok(ControlFlow::Continue(())) => {}
                last => self.end(&mut state, last.map(drop)),
            }
        }
        if was_full {
            self.room.notify_all();
        }
    }
}

/// Signs a worker off even when it panics, so that no other thread waits for it for ever.
struct WorkerGuard<'a, I, T, S>(&'a Queue<I, T, S>);

impl<I, T, S> Drop for WorkerGuard<'_, I, T, S> {
    fn drop(&mut self) {
        let mut state = self.0.lock();
        state.working -= 1;
        if thread::panicking() {
            self.0.end(&mut state, Err(Error::failed("a worker panicked")));
        }
        self.0.idle.notify_all();
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::AtomicUsize;

    use super::*;
    use crate::ErrorKind;

    #[test]
    fn a_slow_job_holds_back_a_bounded_number_of_results() {
        let window = 3 * WINDOW_PER_THREAD;
        let started = AtomicUsize::new(0);
        let mut seen = Vec::new();
        let work = |job: usize, _: &Cancel| {
            started.fetch_add(1, Relaxed);
            if job == 0 {
                while started.load(Relaxed) < window {
                    thread::yield_now();
                }
                thread::sleep(Duration::from_millis(20));
                assert_eq!(started.load(Relaxed), window);
            }
            Ok(job)
        };
        let accept = |job| {
            seen.push(job);
            Ok(ControlFlow::Continue(()))
        };
        Workers::new(3).in_order(0..5000, work, accept).unwrap();
        assert!(seen.into_iter().eq(0..5000));
    }

    #[test]
    fn the_first_error_in_order_is_the_one_reported() {
        let work = |job, _: &Cancel| if job < 40 { Ok(()) } else { Err(Error::failed(job)) };
        let result = Workers::new(4).in_order(0.., work, |()| Ok(ControlFlow::Continue(())));
        assert_eq!(result.unwrap_err().to_string(), "40");
    }

    #[test]
    fn the_stop_flag_interrupts() {
        let stop = Arc::new(AtomicBool::new(false));
        let result = Workers::new(2).with_stop_flag(stop.clone()).in_order(
            0_u64..,
            |_, _| Ok(()),
            |()| {
                stop.store(true, Relaxed);
                Ok(ControlFlow::Continue(()))
            },
        );
        assert_eq!(result.unwrap_err().kind(), ErrorKind::Interrupted);
    }
}
