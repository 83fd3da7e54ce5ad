//! How many games each thread keeps in hand.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use corosensei::stack::DefaultStack;

use crate::host::STACK_BYTES;

/// On all threads together. A stack takes two of the 65,530 mappings that Linux allows a process.
const MOST_GAMES: usize = 16_384;
/// Stacks may take one part in this many of the address space that is left.
const ADDRESS_SPACE_SHARE: usize = 4;
const STACKS_PER_PROBE: usize = 8;

/// What the searches over Python evaluators ask for. Each adds to it as it is prepared.
#[derive(Debug, Default)]
pub(crate) struct Demand {
    games: AtomicUsize,
    is_timed: AtomicBool,
}

impl Demand {
    /// Notes a search that puts `leaves` at a time in batches of `rows`.
    pub(crate) fn add(&self, rows: usize, leaves: usize, is_timed: bool) {
        // One batch is being evaluated while the next is being filled.
        self.games.fetch_max(2 * rows.div_ceil(leaves), Relaxed);
        self.is_timed.fetch_or(is_timed, Relaxed);
    }

    /// Whether a search watches a clock, which would run on while other games took their turns.
    pub(crate) fn is_timed(&self) -> bool {
        self.is_timed.load(Relaxed)
    }

    /// The games for each of these threads, if they are allowed `most`. Fewer change no game.
    pub(super) fn games_per_thread(&self, threads: usize, most: usize) -> usize {
        if self.is_timed() {
            return 1;
        }
        let wanted = MOST_GAMES.min(threads.saturating_mul(self.games.load(Relaxed).min(most)));
        (affordable_stacks(wanted) / threads).max(1)
    }
}

/// Tries the address space out, because Rust aborts if the stacks leave too little for the heap.
fn affordable_stacks(wanted: usize) -> usize {
    let probe = |_| DefaultStack::new(ADDRESS_SPACE_SHARE * STACKS_PER_PROBE * STACK_BYTES).ok();
    let probes: Vec<_> = (0..wanted.div_ceil(STACKS_PER_PROBE)).map_while(probe).collect();
    wanted.min(probes.len() * STACKS_PER_PROBE)
}
