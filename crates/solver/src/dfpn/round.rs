//! One stretch of search, after which all threads stop so that the table can grow or be saved.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

/// Is told of the nodes so far, and says whether to stop.
pub(crate) type ShouldStop<'a> = &'a (dyn Fn(u64) -> bool + Sync);

pub(super) struct Round<'a> {
    pub(super) most_nodes: u64,
    pub(super) most_entries: u64,
    pub(super) should_stop: ShouldStop<'a>,
    pub(super) nodes: AtomicU64,
    pub(super) entries: AtomicU64,
    pub(super) has_ended: AtomicBool,
}

impl Round<'_> {
    pub(super) fn count(&self, nodes: u64, new_entries: u64) {
        self.nodes.fetch_add(nodes, Relaxed);
        self.entries.fetch_add(new_entries, Relaxed);
    }

    pub(super) fn nodes_left(&self) -> u64 {
        self.most_nodes.saturating_sub(self.nodes.load(Relaxed))
    }

    pub(super) fn is_over(&self) -> bool {
        self.has_ended.load(Relaxed)
            || self.nodes_left() == 0
            || self.entries.load(Relaxed) >= self.most_entries
            || (self.should_stop)(self.nodes.load(Relaxed))
    }
}
