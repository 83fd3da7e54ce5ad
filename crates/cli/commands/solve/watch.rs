//! A solve's progress and its result so far.

use std::{
    sync::{
        OnceLock,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::Instant,
};

use loa_agents::Limits;
use loa_files::{counted, grouped};
use loa_solver::{Observer, Progress, Row};

use crate::terminal::progress::{self, Meter};

/// One meter for all the positions of a solve.
pub(super) struct Watch<'a> {
    pub(super) meter: Meter,
    limits: &'a Limits,
    total: u64,
    done: u64,
    solved: u64,
    /// Whether any position has needed a search, unlike those that a folder had answered.
    has_searched: AtomicBool,
    /// When this position's search began, and the nodes that its checkpoint held.
    began: OnceLock<(Instant, u64)>,
}

impl<'a> Watch<'a> {
    pub(super) fn new(total: u64, limits: &'a Limits) -> Self {
        let meter = progress::bar(0, total, "positions");
        meter.set_may_end_early(total == 1);
        let (has_searched, began) = Default::default();
        Self { meter, limits, total, done: 0, solved: 0, has_searched, began }
    }

    /// Counts a position that has its answer.
    pub(super) fn count(&mut self, row: &Row) {
        self.done += 1;
        self.solved += u64::from(row.is_solved());
        self.began.take();
        self.meter.set_position(self.done);
        self.meter.set_share(self.done as f64 / self.total as f64);
        self.meter.set_message(format!("{} solved", grouped(self.solved)));
        if !self.has_searched.load(Relaxed) {
            self.meter.restart_pace();
        }
    }

    /// How near the search is to a limit, which is all that can be known of when it will end.
    fn share_of_limit(&self, nodes: u64) -> f64 {
        let &(began, first_nodes) = self.began.get_or_init(|| (Instant::now(), nodes));
        let by_time = self.limits.movetime.map(|most| began.elapsed().div_duration_f64(most));
        let fresh = |nodes: u64| nodes.saturating_sub(first_nodes) as f64;
        let by_nodes = self.limits.nodes.map(|most| fresh(nodes) / fresh(most).max(1.0));
        by_time.into_iter().chain(by_nodes).fold(0.0, f64::max).min(1.0)
    }
}

impl Observer for Watch<'_> {
    fn progress(&self, Progress { nodes, attempt, replies, refuted, gathered }: Progress) {
        self.has_searched.store(true, Relaxed);
        self.meter.set_share((self.done as f64 + self.share_of_limit(nodes)) / self.total as f64);
        let mut message = counted(nodes, "node");
        if self.total > 1 {
            message = format!("{} solved, and the next has {message}", grouped(self.solved));
        }
        if gathered > 0 {
            message += &format!(", gathering the proof: {}", counted(gathered, "position"));
        } else if replies > 0 {
            let to = attempt.map_or(String::new(), |mv| format!(" to {mv}"));
            message += &format!(", {refuted} of {replies} replies{to} refuted");
        }
        self.meter.set_message(message);
    }
}
