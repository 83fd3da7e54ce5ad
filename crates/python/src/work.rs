//! What every long call shares: its keywords, its progress and its warnings.

use std::{
    path::{self, PathBuf},
    sync::{Arc, Mutex, PoisonError},
    time::{Duration, Instant},
};

use loa_runner::Workers;
use pyo3::prelude::*;

use crate::{batching::Coroutines, error::bad_value, host::Host, kinds::Runtime};

/// Each game in hand has an outside engine of its own, so fewer are in hand.
const GAMES_WITH_ENGINES: usize = 4;
/// The solver and the tunes report far more often than a bar can show.
const REDRAW: Duration = Duration::from_millis(50);

/// The attributes of `loa._work.Options`.
#[derive(FromPyObject)]
pub(crate) struct Options {
    out: Option<PathBuf>,
    pub(crate) seed: Option<u64>,
    threads: Option<usize>,
    pub(crate) fresh: bool,
    pub(crate) allow_changed_files: bool,
    pub(crate) report: bool,
}

impl Options {
    /// The folder to work in. It is absolute, since the user's code may change the working directory.
    pub(crate) fn folder(&self, default: impl FnOnce() -> PathBuf) -> PyResult<PathBuf> {
        let folder = self.out.clone().unwrap_or_else(default);
        path::absolute(folder).map_err(|error| bad_value(format!("out: {error}")))
    }

    /// Threads that stop when Python raises, and keep enough games in hand to fill the batches.
    ///
    /// Call it once the agents are prepared, since they say what they need.
    pub(crate) fn workers(&self, runtime: &Runtime, has_engines: bool) -> Workers {
        let workers = match self.threads {
            // One thread evaluates for all, so a search would wait for the others on its own clock.
            _ if runtime.demand.is_timed() => Workers::new(1),
            Some(threads) => Workers::new(threads),
            None => Workers::default(),
        };
        let most = if has_engines { GAMES_WITH_ENGINES } else { usize::MAX };
        let coroutines = Coroutines::new(runtime.demand.clone(), workers.threads(), most);
        workers
            .with_stop_flag(runtime.server.host.stop.clone())
            .with_interleaver(Arc::new(coroutines))
    }
}

/// A worker's way to a `loa._work.Monitor`.
pub(crate) struct Monitor {
    monitor: Arc<Py<PyAny>>,
    host: Host,
    /// The stage that was last shown, and when.
    shown: Mutex<Option<(String, Instant)>>,
}

impl Monitor {
    pub(crate) fn new(monitor: Py<PyAny>, host: &Host) -> Self {
        Self { monitor: Arc::new(monitor), host: host.clone(), shown: Mutex::default() }
    }

    pub(crate) fn warn(&self, warnings: impl IntoIterator<Item = String>) {
        for text in warnings {
            let monitor = self.monitor.clone();
            self.host.post(move |py| monitor.call_method1(py, "warn", (text,)).map(drop));
        }
    }

    /// Shows how far `stage` has come. Another stage gets another bar.
    pub(crate) fn progress(&self, stage: &str, done: u64, total: Option<u64>) {
        let mut shown = self.shown.lock().unwrap_or_else(PoisonError::into_inner);
        if shown.as_ref().is_some_and(|(last, at)| last == stage && at.elapsed() < REDRAW) {
            return;
        }
        let (monitor, stage) = (self.monitor.clone(), stage.to_owned());
        *shown = Some((stage.clone(), Instant::now()));
        self.host
            .post(move |py| monitor.call_method1(py, "progress", (stage, done, total)).map(drop));
    }
}
