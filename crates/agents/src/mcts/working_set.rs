//! The memory that a search reads first once its leaf has been evaluated.
//!
//! An evaluator may run a thousand other games meanwhile. They do not fit in the caches, and each
//! runs for only a microsecond or two at a time, so it pays to fetch a game's memory ahead of its turn.

use std::{cell::RefCell, ptr};

use arrayvec::ArrayVec;
use loa_core::fast::prefetch_far;

const LINE_BYTES: usize = 64;
/// Regions beyond this many are left out.
const MOST_REGIONS: usize = 16;

thread_local! {
    static LATEST: RefCell<WorkingSet> = const { RefCell::new(WorkingSet(ArrayVec::new_const())) };
}

/// Regions of memory. They are only ever prefetched, so they need not stay valid.
#[derive(Clone, Debug, Default)]
pub struct WorkingSet(ArrayVec<Region, MOST_REGIONS>);

#[derive(Clone, Copy, Debug)]
struct Region {
    start: usize,
    bytes: usize,
}

impl WorkingSet {
    /// That of the search on this thread which has just called its evaluator.
    #[inline(always)]
    pub fn with_latest<T>(work: impl FnOnce(&mut Self) -> T) -> T {
        LATEST.with_borrow_mut(work)
    }

    #[inline(always)]
    pub(super) fn clear(&mut self) {
        self.0.clear();
    }

    /// Adds the memory of `item`.
    #[inline(always)]
    pub fn add<T: ?Sized>(&mut self, item: &T) {
        self.add_region(ptr::from_ref(item).addr(), size_of_val(item));
    }

    /// Adds the bytes around `item`, such as the stack frames on either side of a local variable.
    #[inline(always)]
    pub fn add_around<T>(&mut self, item: &T, bytes_below: usize, bytes_above: usize) {
        let start = ptr::from_ref(item).addr().saturating_sub(bytes_below);
        self.add_region(start, bytes_below + bytes_above);
    }

    /// Adds the room for `count` more items after these.
    #[inline(always)]
    pub(super) fn add_room_after<T>(&mut self, items: &[T], count: usize) {
        self.add_region(items.as_ptr_range().end.addr(), count * size_of::<T>());
    }

    #[inline(always)]
    fn add_region(&mut self, start: usize, bytes: usize) {
        let _ = self.0.try_push(Region { start, bytes });
    }

    /// Starts to bring it all into the cache.
    #[inline]
    pub fn prefetch(&self) {
        for &Region { start, bytes } in &self.0 {
            let mut line = start - start % LINE_BYTES;
            while line < start + bytes {
                prefetch_far(line);
                line += LINE_BYTES;
            }
        }
    }
}
