//! When a search must stop.

use std::{
    fmt,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use crate::{Choice, Clock};

type Observer = Arc<dyn Fn(&Choice) + Send + Sync>;

/// The limits on one move. A search stops at the first that it reaches, and with none it runs
/// until it is stopped or has solved the position.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct Limits {
    /// Plies of depth.
    pub depth: Option<u32>,
    /// Nodes, or simulations.
    pub nodes: Option<u64>,
    /// Time for this move.
    pub movetime: Option<Duration>,
    /// The mover's game clock, from which it takes what it sees fit.
    pub clock: Option<Clock>,
    /// The other side's.
    pub opponent_clock: Option<Clock>,
    stop: Option<Arc<AtomicBool>>,
    observer: Option<Observer>,
    pub(crate) tree_depth: u32,
}

impl Limits {
    /// These limits, and a flag by which another thread ends the search.
    #[must_use]
    pub fn with_stop(self, stop: Arc<AtomicBool>) -> Self {
        Self { stop: Some(stop), ..self }
    }

    /// These limits, and a function that is shown the best move so far, now and then.
    #[must_use]
    pub fn with_observer(self, observer: impl Fn(&Choice) + Send + Sync + 'static) -> Self {
        Self { observer: Some(Arc::new(observer)), ..self }
    }

    /// These limits, asking a tree search for [its tree](Choice::children) to this many plies.
    #[must_use]
    pub fn with_tree(self, depth: u32) -> Self {
        Self { tree_depth: depth, ..self }
    }

    /// Whether the search depends on the time, and so does not repeat.
    pub fn is_timed(&self) -> bool {
        self.movetime.is_some() || self.clock.is_some()
    }

    /// Whether the stop flag is set.
    pub fn is_stopped(&self) -> bool {
        self.stop.as_ref().is_some_and(|stop| stop.load(Ordering::Relaxed))
    }

    /// Shows the observer the best move so far. Without one, `best` is not called.
    pub fn report(&self, best: impl FnOnce() -> Choice) {
        if let Some(observer) = &self.observer {
            observer(&best());
        }
    }
}

impl fmt::Debug for Limits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Limits")
            .field("depth", &self.depth)
            .field("nodes", &self.nodes)
            .field("movetime", &self.movetime)
            .field("clock", &self.clock)
            .finish_non_exhaustive()
    }
}
