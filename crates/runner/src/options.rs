//! How a run's folder is opened.

use loa_folders::OpenOptions;

use crate::Workers;

/// How to open a [`Run`](crate::Run).
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct RunOptions {
    /// The threads and the stop flag.
    pub workers: Workers,
    /// Whether to move earlier results aside and start over.
    pub fresh: bool,
    /// Whether to go on although an agent's files have changed. The manifest records it.
    pub allow_changed_files: bool,
}

impl RunOptions {
    pub(crate) fn for_opening(&self) -> OpenOptions {
        OpenOptions { fresh: self.fresh, allow_changed_files: self.allow_changed_files }
    }
}
