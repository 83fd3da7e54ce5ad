//! A search on its own thread, so that commands are heard meanwhile.

use std::{
    io,
    panic::{self, AssertUnwindSafe},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
        mpsc::SyncSender,
    },
    thread,
    time::Instant,
};

use loa_agents::{Agent, AgentError, Choice, Limits};
use loa_core::{Game, Move};

use super::{Event, search_moves::choose_among};
use crate::info;

/// As much as a main thread has, since any agent may be served.
const STACK_BYTES: usize = 8 << 20;

pub(super) struct Search {
    stop: Arc<AtomicBool>,
    pub(super) is_infinite: bool,
    pub(super) best_move: Option<Move>,
}

impl Search {
    /// Searches within `limits`, counting time from `began`, and reports to `events`. If there are
    /// `moves`, it searches only those.
    pub(super) fn start(
        mut agent: Box<dyn Agent>,
        (game, moves): (Game, Vec<Move>),
        mut limits: Limits,
        is_infinite: bool,
        began: Instant,
        events: SyncSender<Event>,
    ) -> io::Result<Self> {
        let stop = Arc::new(AtomicBool::new(false));
        let flag = Arc::clone(&stop);
        thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
            let progress = events.clone();
            limits.movetime = limits.movetime.map(|time| time.saturating_sub(began.elapsed()));
            let limits = limits.with_stop(flag);
            let report = move |best: &Choice| {
                if let Some(line) = info::format(best, began.elapsed()) {
                    let _ = progress.try_send(Event::Info(line));
                }
            };
            let choose = || match moves.is_empty() {
                true => agent.choose(&game, &limits.with_observer(report)),
                false => choose_among(&mut *agent, &game, &moves, &limits, report),
            };
            let choice = panic::catch_unwind(AssertUnwindSafe(choose))
                .unwrap_or_else(|_| Err(AgentError::Failed("the agent panicked".to_owned())));
            if let Some(line) = choice.as_ref().ok().and_then(|c| info::format(c, began.elapsed()))
            {
                let _ = events.send(Event::Info(line));
            }
            let _ = events.send(Event::Searched(choice.map(|choice| (agent, choice.mv))));
        })?;
        Ok(Self { stop, is_infinite, best_move: None })
    }

    pub(super) fn stop(&self) {
        self.stop.store(true, Ordering::Relaxed);
    }

    /// The move, once it is due: `go infinite` keeps it back until `stop`.
    pub(super) fn answer(&self) -> Option<Move> {
        self.best_move.filter(|_| !self.is_infinite || self.stop.load(Ordering::Relaxed))
    }
}

impl Drop for Search {
    fn drop(&mut self) {
        self.stop();
    }
}
