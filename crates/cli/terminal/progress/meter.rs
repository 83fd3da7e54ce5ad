//! A job's status on stderr: a bar on a terminal, and a line each minute in a log.

use std::{
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        mpsc::{self, RecvTimeoutError},
    },
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::status::Status;
use crate::terminal::output::note;

const REDRAW_INTERVAL: Duration = Duration::from_millis(100);
const LOG_INTERVAL: Duration = Duration::from_secs(60);
const BAR_STEPS: u64 = 10_000;

/// Shows a job's progress until it is dropped.
///
/// A thread of its own does the showing, since one step of a job may take many minutes.
pub(crate) struct Meter {
    status: Arc<Mutex<Status>>,
    /// It is hidden where there is no terminal.
    bar: ProgressBar,
    /// Dropping the sender ends the thread.
    ticker: Option<(mpsc::Sender<()>, JoinHandle<()>)>,
}

impl Meter {
    pub(super) fn start(status: Status) -> Self {
        let style = ProgressStyle::with_template("{bar:12} {wide_msg}")
            .unwrap_or_else(|_| ProgressStyle::default_bar());
        let bar =
            ProgressBar::new(BAR_STEPS).with_style(style).with_finish(ProgressFinish::AndClear);
        let interval = if bar.is_hidden() { LOG_INTERVAL } else { REDRAW_INTERVAL };
        let status = Arc::new(Mutex::new(status));
        let (sender, ended) = mpsc::channel();
        let tick = {
            let (status, bar) = (status.clone(), bar.clone());
            move || {
                while ended.recv_timeout(interval) == Err(RecvTimeoutError::Timeout) {
                    show(&status, &bar);
                }
            }
        };
        // A job that cannot have the thread is still worth doing.
        let ticker = thread::Builder::new().spawn(tick).ok().map(|thread| (sender, thread));
        Self { status, bar, ticker }
    }

    /// Sets how many units are done.
    pub(crate) fn set_position(&self, done: u64) {
        lock(&self.status).done = done;
    }

    /// Sets the share of the whole time that has passed, for a job whose units differ in cost.
    pub(crate) fn set_share(&self, share: f64) {
        lock(&self.status).share = Some(share);
    }

    /// Names what is going on, such as `round 2 of 5`.
    pub(crate) fn set_stage(&self, stage: &str) {
        stage.clone_into(&mut lock(&self.status).stage);
    }

    /// Gives the result so far.
    pub(crate) fn set_message(&self, message: String) {
        lock(&self.status).message = message;
    }

    /// Says whether the time left is only an upper bound.
    pub(crate) fn set_may_end_early(&self, may_end_early: bool) {
        lock(&self.status).may_end_early = may_end_early;
    }

    /// Measures the pace from here on, since the work so far was only read from a folder.
    pub(crate) fn restart_pace(&self) {
        lock(&self.status).restart_pace(Instant::now());
    }

    /// Writes a line to a log without waiting for the minute, as at the end of a round.
    pub(crate) fn log_now(&self) {
        show(&self.status, &self.bar);
    }

    /// Takes the bar off the terminal while `print` writes to it.
    pub(crate) fn suspend<T>(&self, print: impl FnOnce() -> T) -> T {
        self.bar.suspend(print)
    }
}

impl Drop for Meter {
    fn drop(&mut self) {
        if let Some((sender, thread)) = self.ticker.take() {
            drop(sender);
            let _ = thread.join();
        }
    }
}

fn lock(status: &Mutex<Status>) -> MutexGuard<'_, Status> {
    status.lock().unwrap_or_else(PoisonError::into_inner)
}

fn show(status: &Mutex<Status>, bar: &ProgressBar) {
    let (line, share) = {
        let status = lock(status);
        (status.line(Instant::now()), status.share_done())
    };
    if bar.is_hidden() {
        note!("{line}");
    } else {
        bar.set_position((share * BAR_STEPS as f64) as u64);
        bar.set_message(line);
    }
}
