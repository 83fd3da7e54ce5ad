//! The one way to open, resume and reproduce a folder of results, whatever it holds.
//!
//! A kind of folder implements [`FolderKind`] for its manifest. To work in a folder it calls
//! [`open()`], checks any results that are there, and then calls [`Opened::record`]. To check a
//! folder it calls [`read`], and gets the agents that can play again from a [`Rerun`].
//!
//! This crate is internal: it is outside the compatibility promise, and may change in any release.

mod find;
mod kind;
mod open;
mod rerun;

pub use find::find_folders;
pub use kind::{FolderKind, NamedAgent, comparable, read, write};
pub use open::{OpenOptions, Opened, Request, Resumed, changed_files, open, resume};
pub use rerun::{AgentSources, Rerun};
