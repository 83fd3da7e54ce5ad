//! The searches that are running.
//!
//! A page names its search and asks after it several times a second. The first question starts it,
//! and it stops when the page says so, when the page falls silent, or when its time is up.

use std::{
    collections::HashMap,
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    thread,
    time::{Duration, Instant},
};

use loa_agents::Limits;
use serde::Serialize;
use serde_json::Value;

use crate::Result;

/// A page has at most four, so this leaves room for several tabs.
const MOST_JOBS: usize = 12;
const LONGEST_NAME: usize = 64;
/// Browsers wake a hidden tab once a second.
const SILENCE: Duration = Duration::from_secs(3);
const TICK: Duration = Duration::from_millis(20);
const STACK_BYTES: usize = 16 << 20;

type Search = Box<dyn FnOnce(&Arc<Job>) -> Result<()> + Send>;

/// A search that is checked and ready to start.
pub(crate) struct Work {
    pub(crate) time: Duration,
    pub(crate) search: Search,
}

/// What a page is told of its search.
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Status {
    /// Rises with each new finding.
    version: u64,
    found: Value,
    done: bool,
    failure: Option<String>,
}

pub(crate) struct Job {
    stop: Arc<AtomicBool>,
    status: Mutex<Status>,
    last_asked: Mutex<Instant>,
}

impl Job {
    pub(crate) fn stop_flag(&self) -> Arc<AtomicBool> {
        self.stop.clone()
    }

    pub(crate) fn is_stopped(&self) -> bool {
        self.stop.load(Relaxed)
    }

    /// `limits`, with this job's stop flag.
    pub(crate) fn stopping(&self, limits: &Limits) -> Limits {
        limits.clone().with_stop(self.stop_flag())
    }

    /// Replaces what the page will be told.
    pub(crate) fn publish(&self, found: Value) {
        let mut status = lock(&self.status);
        status.version += 1;
        status.found = found;
    }

    fn is_done(&self) -> bool {
        lock(&self.status).done
    }

    fn is_abandoned(&self) -> bool {
        lock(&self.last_asked).elapsed() > SILENCE
    }

    /// Runs the search on a thread of its own, and watches it from this one.
    fn supervise(self: Arc<Self>, Work { time, search }: Work) {
        let (began, job) = (Instant::now(), self.clone());
        let worker = thread::Builder::new().stack_size(STACK_BYTES).spawn(move || search(&job));
        let ended = worker.map_err(cannot_start).and_then(|worker| {
            while !worker.is_finished() {
                self.stop.fetch_or(self.is_abandoned() || began.elapsed() > time, Relaxed);
                thread::sleep(TICK);
            }
            worker.join().unwrap_or_else(|_| Err("the search crashed".to_owned()))
        });
        let mut status = lock(&self.status);
        status.done = true;
        status.failure = ended.err();
    }
}

#[derive(Default)]
pub(crate) struct Jobs(Mutex<HashMap<String, Arc<Job>>>);

impl Jobs {
    /// How the search of this name stands. If there is none, `prepare` gives the one to start.
    pub(crate) fn ask(&self, name: &str, prepare: impl FnOnce() -> Result<Work>) -> Result<Status> {
        if name.len() > LONGEST_NAME {
            return Err(format!("a search's name may have at most {LONGEST_NAME} bytes"));
        }
        let mut jobs = lock(&self.0);
        jobs.retain(|_, job| !(job.is_done() && job.is_abandoned()));
        if let Some(job) = jobs.get(name) {
            // An abandoned search was cut short, so its page is kept waiting until it starts anew.
            if job.is_abandoned() {
                return Ok(Status::default());
            }
            *lock(&job.last_asked) = Instant::now();
            return Ok(lock(&job.status).clone());
        }
        if jobs.values().filter(|job| !job.is_done()).count() >= MOST_JOBS {
            return Err(format!("{MOST_JOBS} searches are running already; close another tab"));
        }
        let work = prepare()?;
        let job = Arc::new(Job {
            stop: Arc::default(),
            status: Mutex::default(),
            last_asked: Mutex::new(Instant::now()),
        });
        let supervised = job.clone();
        thread::Builder::new().spawn(move || supervised.supervise(work)).map_err(cannot_start)?;
        jobs.insert(name.to_owned(), job);
        Ok(Status::default())
    }

    pub(crate) fn stop(&self, name: &str) {
        if let Some(job) = lock(&self.0).get(name) {
            job.stop.store(true, Relaxed);
        }
    }

    /// Stops every search, and waits up to `patience` for them to end.
    pub(crate) fn stop_all(&self, patience: Duration) {
        let began = Instant::now();
        // Holding the lock keeps new searches from starting.
        let mut jobs = lock(&self.0);
        jobs.values().for_each(|job| job.stop.store(true, Relaxed));
        while !jobs.values().all(|job| job.is_done()) && began.elapsed() < patience {
            thread::sleep(TICK);
        }
        jobs.clear();
    }
}

fn cannot_start(error: std::io::Error) -> String {
    format!("cannot start a search: {error}")
}

/// Nothing under these locks is left half changed by a panic.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
