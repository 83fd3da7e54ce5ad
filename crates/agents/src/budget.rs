//! Counting a search's work against its limits.

use std::{
    sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
    time::{Duration, Instant},
};

use crate::{Clock, Limits};

/// What the threads of one search have of their budget in common.
#[derive(Default)]
pub(crate) struct SharedBudget {
    /// The nodes that they have taken, a check's interval at a time.
    claimed: AtomicU64,
    is_stopped: AtomicBool,
}

impl SharedBudget {
    /// Ends every thread's search at its next check.
    pub(crate) fn stop(&self) {
        self.is_stopped.store(true, Relaxed);
    }
}

pub(crate) struct Budget<'a> {
    limits: &'a Limits,
    shared: Option<&'a SharedBudget>,
    began: Instant,
    /// Under a game clock, the time after which a search ends at its next natural break.
    soft_limit: Option<Duration>,
    /// The time after which it ends at once.
    hard_limit: Option<Duration>,
    max_nodes: u64,
    /// The nodes between checks of the clock and the stop flag.
    check_interval: u64,
    next_check: u64,
    spent: u64,
    is_exhausted: bool,
}

impl<'a> Budget<'a> {
    pub(crate) fn new(limits: &'a Limits, check_interval: u64) -> Self {
        let max_nodes = limits.nodes.unwrap_or(u64::MAX);
        let by_clock = limits.clock.map(Clock::time_limits);
        Self {
            limits,
            shared: None,
            began: Instant::now(),
            soft_limit: by_clock.map(|time| time.soft),
            hard_limit: limits.movetime.into_iter().chain(by_clock.map(|time| time.hard)).min(),
            max_nodes,
            check_interval,
            next_check: check_interval.min(max_nodes),
            spent: 0,
            is_exhausted: false,
        }
    }

    /// This budget, as the main one of several threads that count toward the same limits.
    pub(crate) fn shared_through(self, shared: &'a SharedBudget) -> Self {
        shared.claimed.store(self.next_check, Relaxed);
        Self { shared: Some(shared), ..self }
    }

    /// The budget of another such thread, which has claimed no nodes yet.
    pub(crate) fn for_helper(&self) -> Self {
        Self { next_check: 0, ..*self }
    }

    /// Ends the other threads' searches, unless this one met a limit, as they then will too.
    pub(crate) fn finish(&self) {
        if let Some(shared) = self.shared.filter(|_| !self.is_exhausted) {
            shared.stop();
        }
    }

    /// Counts one node, unless a limit has been reached.
    #[inline(always)]
    pub(crate) fn spend(&mut self) -> bool {
        if self.spent == self.next_check && !self.check_limits() {
            return false;
        }
        self.spent += 1;
        true
    }

    /// Whether the search may go on until the next check.
    #[cold]
    fn check_limits(&mut self) -> bool {
        let granted = if self.is_exhausted || self.must_stop() { 0 } else { self.claim_nodes() };
        self.next_check = self.spent + granted;
        self.is_exhausted = granted == 0;
        !self.is_exhausted
    }

    /// Takes the nodes until the next check, as far as the limit leaves any.
    fn claim_nodes(&self) -> u64 {
        let taken = match self.shared {
            Some(shared) => shared.claimed.fetch_add(self.check_interval, Relaxed),
            None => self.spent,
        };
        self.max_nodes.saturating_sub(taken).min(self.check_interval)
    }

    /// Whether the soft time limit has passed, so that the clock is better spent on later moves.
    ///
    /// `instability` scales the limit by how unsettled the best move is. A game that is all but
    /// decided gets less, since a better move could change little.
    pub(crate) fn is_past_soft_limit(
        &self,
        instability: f64,
        expected: impl FnOnce() -> f64,
    ) -> bool {
        let Some(soft_limit) = self.soft_limit else { return false };
        let expected = expected();
        let balance = 0.2 + 4.0 * expected * (1.0 - expected);
        self.began.elapsed() >= soft_limit.mul_f64(instability * balance)
    }

    /// Whether the hard time limit has passed or a stop flag is set.
    pub(crate) fn must_stop(&self) -> bool {
        self.limits.is_stopped()
            || self.shared.is_some_and(|shared| shared.is_stopped.load(Relaxed))
            || self.hard_limit.is_some_and(|time| self.began.elapsed() >= time)
    }

    #[inline(always)]
    pub(crate) fn is_exhausted(&self) -> bool {
        self.is_exhausted
    }

    /// The nodes of every thread, to within a check's interval for each of the others.
    pub(crate) fn spent_by_all(&self) -> u64 {
        let Some(shared) = self.shared else { return self.spent };
        shared.claimed.load(Relaxed).min(self.max_nodes) - (self.next_check - self.spent)
    }

    pub(crate) fn spent(&self) -> u64 {
        self.spent
    }
}
