//! State that holds threads or other programs, which a forked child does not inherit.

use std::{mem, process};

/// A value that belongs to the process that made it.
///
/// A child must neither use its threads, which are not there, nor drop it, which would end the
/// parent's engines.
pub(crate) struct PerProcess<T> {
    process: u32,
    /// `None` only while it is being dropped.
    value: Option<Box<T>>,
}

impl<T> PerProcess<T> {
    pub(crate) fn new(value: T) -> Self {
        Self { process: process::id(), value: Some(Box::new(value)) }
    }

    /// The value. In a child it is first replaced by `remake`, which may take parts of the old one.
    pub(crate) fn get<E>(
        &mut self,
        remake: impl FnOnce(&mut T) -> Result<T, E>,
    ) -> Result<&mut T, E> {
        let value = self.value.as_mut().expect("it has not been dropped");
        if self.process != process::id() {
            let new = Box::new(remake(value)?);
            mem::forget(mem::replace(value, new));
            self.process = process::id();
        }
        Ok(value)
    }
}

impl<T> Drop for PerProcess<T> {
    fn drop(&mut self) {
        if self.process != process::id() {
            mem::forget(self.value.take());
        }
    }
}
