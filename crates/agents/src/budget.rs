//! Counting a search's work against its limits.

use std::time::{Duration, Instant};

use crate::Limits;

pub(crate) struct Budget<'a> {
    limits: &'a Limits,
    deadline: Option<Instant>,
    /// Under a game clock: when the search began, and the time for an ordinary move.
    share: Option<(Instant, Duration)>,
    most: u64,
    /// Units of work between looks at the clock and the stop flag.
    stride: u64,
    next_look: u64,
    spent: u64,
    is_exhausted: bool,
}

impl<'a> Budget<'a> {
    pub(crate) fn new(limits: &'a Limits, stride: u64) -> Self {
        let most = limits.nodes.unwrap_or(u64::MAX);
        let allowance = limits.clock.map(|clock| clock.allowance());
        let time = limits.movetime.into_iter().chain(allowance.map(|[_, most]| most)).min();
        Self {
            limits,
            deadline: time.and_then(|time| Instant::now().checked_add(time)),
            share: allowance.map(|[share, _]| (Instant::now(), share)),
            most,
            stride,
            next_look: stride.min(most),
            spent: 0,
            is_exhausted: false,
        }
    }

    /// Takes one unit of work, if there is one left.
    #[inline(always)]
    pub(crate) fn spend(&mut self) -> bool {
        if self.spent == self.next_look && !self.renew() {
            return false;
        }
        self.spent += 1;
        true
    }

    #[cold]
    fn renew(&mut self) -> bool {
        self.is_exhausted = self.spent == self.most || self.must_stop();
        if !self.is_exhausted {
            self.next_look = (self.spent + self.stride).min(self.most);
        }
        !self.is_exhausted
    }

    /// Whether a game clock is better spent on later moves.
    ///
    /// `doubt` scales the time by how unsettled the search is. A game that is all but decided gets
    /// less, since a better move could change little.
    pub(crate) fn has_had_its_share(&self, doubt: f64, expected: impl FnOnce() -> f64) -> bool {
        self.share.is_some_and(|(began, share)| {
            let expected = expected();
            began.elapsed() >= share.mul_f64(doubt * (0.2 + 4.0 * expected * (1.0 - expected)))
        })
    }

    /// Whether time is up or the stop flag is set.
    pub(crate) fn must_stop(&self) -> bool {
        self.limits.is_stopped() || self.deadline.is_some_and(|end| Instant::now() >= end)
    }

    #[inline(always)]
    pub(crate) fn is_exhausted(&self) -> bool {
        self.is_exhausted
    }

    pub(crate) fn spent(&self) -> u64 {
        self.spent
    }
}
