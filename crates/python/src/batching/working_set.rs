//! The memory that a suspended game reads first when it is resumed.
//!
//! A thousand games do not fit in the caches, and each runs for only a microsecond or two at a time.

use std::ptr;

use loa_agents::Leaf;
use loa_core::fast::prefetch;

const LINE_BYTES: usize = 64;
/// The frames around the call of the evaluator. The stack grows downward.
const LINES_BELOW: usize = 4;
const LINES_ABOVE: usize = 10;

/// Addresses that are only ever prefetched, so they need not stay valid.
#[derive(Clone, Copy, Default)]
pub(super) struct WorkingSet {
    frame: usize,
    leaf: usize,
    logits: usize,
}

impl WorkingSet {
    /// That of the caller, which is about to wait for this leaf.
    #[inline(always)]
    pub(super) fn of_caller(leaf: &Leaf) -> Self {
        let local = 0_u8;
        Self {
            frame: ptr::from_ref(&local).addr(),
            leaf: ptr::from_ref(&leaf.logits).addr(),
            logits: leaf.logits.as_ptr().addr(),
        }
    }

    pub(super) fn prefetch(self) {
        let lowest = self.frame.wrapping_sub(LINES_BELOW * LINE_BYTES);
        prefetch_lines(lowest, LINES_BELOW + LINES_ABOVE);
        prefetch_lines(self.leaf, 1);
        prefetch_lines(self.logits, 2);
    }
}

#[allow(unsafe_code)]
fn prefetch_lines(start: usize, count: usize) {
    for line in 0..count {
        let address = ptr::without_provenance::<()>(start.wrapping_add(line * LINE_BYTES));
        // SAFETY: any address but null is valid for a reference to a type of no size.
        if let Some(place) = unsafe { address.as_ref() } {
            prefetch(place);
        }
    }
}
