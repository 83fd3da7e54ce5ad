//! Large arrays that Python has finished with, to be filled again.
//!
//! Fresh memory costs a page fault for every 4 kB, which takes longer than stepping the games does.
//! No GIL is needed to take a buffer, so a worker can fill one while Python runs.

use std::{mem, ops::RangeInclusive, sync::Mutex};

use numpy::{Element, PyArrayDyn, ndarray::ArrayViewMutD};
use pyo3::prelude::*;

/// Smaller arrays come cheaply from the allocator, and larger ones would tie up too much.
const KEPT_BYTES: RangeInclusive<usize> = 32 << 10..=16 << 20;
/// A loop holds its last arrays while it asks for the next, and a search has two batches out.
const MOST_KEPT: usize = 4;

/// It is only ever tried for its lock, which a forked child may inherit held.
pub(crate) struct BufferPool<T>(Mutex<Vec<Vec<T>>>);

/// Items that go back to their pool when they are dropped.
pub(crate) struct Buffer<T: 'static> {
    items: Vec<T>,
    pool: &'static BufferPool<T>,
}

/// The `base` of a numpy array, which keeps its buffer until the last view of it has gone.
#[pyclass(module = "loa._loa", frozen)]
struct Owner {
    _buffer: Box<dyn Send + Sync>,
}

impl<T: Clone + Default> BufferPool<T> {
    pub(crate) const fn new() -> Self {
        Self(Mutex::new(Vec::new()))
    }

    /// A buffer of at least this length, with any content.
    pub(crate) fn take(&'static self, length: usize) -> Buffer<T> {
        let items = self.take_kept(length).unwrap_or_else(|| vec![T::default(); length]);
        Buffer { items, pool: self }
    }

    fn take_kept(&self, length: usize) -> Option<Vec<T>> {
        let mut kept = self.0.try_lock().ok()?;
        let fitting = kept.iter().position(|items| (length..=2 * length).contains(&items.len()))?;
        Some(kept.remove(fitting))
    }
}

impl<T: Element + 'static> Buffer<T> {
    pub(crate) fn as_mut_slice(&mut self) -> &mut [T] {
        &mut self.items
    }

    /// Its first items as a numpy array, with no copy.
    #[allow(unsafe_code)]
    pub(crate) fn into_array<'py>(
        mut self,
        py: Python<'py>,
        shape: &[usize],
    ) -> PyResult<Bound<'py, PyArrayDyn<T>>> {
        assert!(shape.iter().product::<usize>() <= self.items.len());
        let start = self.items.as_mut_ptr();
        let owner = Bound::new(py, Owner { _buffer: Box::new(self) })?;
        // SAFETY: the shape fits the items, which stay where they are when their `Vec` moves. The
        // array keeps the owner alive, and nothing touches the items until the owner is dropped.
        Ok(unsafe {
            let view = ArrayViewMutD::from_shape_ptr(shape, start);
            PyArrayDyn::borrow_from_array(&view, owner.into_any())
        })
    }
}

impl<T> Drop for Buffer<T> {
    fn drop(&mut self) {
        if KEPT_BYTES.contains(&size_of_val(self.items.as_slice()))
            && let Ok(mut kept) = self.pool.0.try_lock()
        {
            kept.insert(0, mem::take(&mut self.items));
            kept.truncate(MOST_KEPT);
        }
    }
}
