//! Large arrays that Python has finished with, to be filled again.
//!
//! Fresh memory costs a page fault for every 4 kB, which takes longer than stepping the games does.

use std::{ops::RangeInclusive, sync::Mutex};

use numpy::{Element, PyArray1, PyUntypedArrayMethods};
use pyo3::prelude::*;

/// Smaller arrays come cheaply from the allocator, and larger ones would tie up too much.
const KEPT_BYTES: RangeInclusive<usize> = 32 << 10..=16 << 20;
/// A loop holds its last arrays while it asks for the next.
const MOST_KEPT: usize = 4;

pub(crate) struct Spares<T>(Mutex<Vec<Py<PyArray1<T>>>>);

impl<T: Element> Spares<T> {
    pub(crate) const fn new() -> Self {
        Self(Mutex::new(Vec::new()))
    }

    /// An array of at least this length, with any content, to which nothing else refers.
    ///
    /// Hand out only views of it. Each view of a view refers to it too, so its count shows them all.
    pub(crate) fn take<'py>(&self, py: Python<'py>, length: usize) -> Bound<'py, PyArray1<T>> {
        let fresh = || PyArray1::zeros(py, length, false);
        let Some(mut kept) =
            self.0.try_lock().ok().filter(|_| KEPT_BYTES.contains(&(length * size_of::<T>())))
        else {
            return fresh();
        };
        let is_free = |array: &&Py<PyArray1<T>>| {
            // SAFETY: the pointer is to a live object, and this thread is attached.
            #[allow(unsafe_code)]
            let references = unsafe { pyo3::ffi::Py_REFCNT(array.as_ptr()) };
            references == 1 && (length..=2 * length).contains(&array.bind(py).len())
        };
        if let Some(free) = kept.iter().find(is_free) {
            return free.bind(py).clone();
        }
        let array = fresh();
        kept.insert(0, array.clone().unbind());
        kept.truncate(MOST_KEPT);
        array
    }
}
