//! Counting a search's work against its limits.

use std::time::{Duration, Instant};

use crate::{Clock, Limits};

pub(crate) struct Budget<'a> {
    limits: &'a Limits,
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
        self.is_exhausted = self.spent == self.max_nodes || self.must_stop();
        if !self.is_exhausted {
            self.next_check = (self.spent + self.check_interval).min(self.max_nodes);
        }
        !self.is_exhausted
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

    /// Whether the hard time limit has passed or the stop flag is set.
    pub(crate) fn must_stop(&self) -> bool {
        self.limits.is_stopped() || self.hard_limit.is_some_and(|time| self.began.elapsed() >= time)
    }

    #[inline(always)]
    pub(crate) fn is_exhausted(&self) -> bool {
        self.is_exhausted
    }

    pub(crate) fn spent(&self) -> u64 {
        self.spent
    }
}
