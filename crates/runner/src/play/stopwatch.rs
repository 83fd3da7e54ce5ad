//! Timing a move without the time that it spent waiting for other games.

use std::{
    cell::Cell,
    time::{Duration, Instant},
};

thread_local! {
    /// How long the game that is running on this thread has waited, from an arbitrary zero.
    static WAITED: Cell<Duration> = const { Cell::new(Duration::ZERO) };
}

/// Measures one game's own time, where games share a thread or an evaluator.
#[derive(Clone, Copy, Debug)]
pub struct Stopwatch {
    started: Instant,
    waited_before: Duration,
}

impl Stopwatch {
    /// Starts it now.
    #[inline]
    pub fn start() -> Self {
        Self { started: Instant::now(), waited_before: WAITED.get() }
    }

    /// The time since the start, less what was waiting.
    #[inline]
    pub fn elapsed(self) -> Duration {
        self.started.elapsed().saturating_sub(WAITED.get().saturating_sub(self.waited_before))
    }

    /// Says that the game has waited since the start, but for `own_share` of that time.
    ///
    /// Whatever other games have said on this thread meanwhile is forgotten.
    #[inline]
    pub fn count_as_waiting(self, own_share: Duration) {
        WAITED.set(self.waited_before + self.started.elapsed().saturating_sub(own_share));
    }
}
