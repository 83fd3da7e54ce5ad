//! Depth-first proof-number search, on any number of threads.
//!
//! It knows positions by their hashes and ignores how they were reached, so nothing that it finds
//! is an answer until `gather` has made a proof of it.

mod engine;
mod entry;
mod expansion;
mod guide;
mod hints;
mod keys;
mod numbers;
mod path;
mod root;
mod round;
mod search;
mod table;

pub(crate) use engine::{Engine, EngineConfig, deep_thread};
pub(crate) use guide::Evaluation;
pub(crate) use root::Root;
pub(crate) use search::SearchResult;
pub(crate) use table::SavedEntry;
