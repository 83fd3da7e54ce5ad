//! The server behind `loa board`, and its page. docs/board.md describes both.
//!
//! The page keeps the game, and sends its start and moves with each question. The server keeps only
//! what the command named and the searches that are running, so it can be restarted under a page.
//!
//! This crate is internal: it is outside the compatibility promise, and may change in any release.

pub mod advice;
mod agents;
mod export;
mod facts;
mod jobs;
mod library;
mod line;
mod page;
mod server;
mod service;
mod tasks;

pub use agents::{Agents, NamedAgent};
pub use library::Library;
pub use server::listen;
pub use service::{Request, Response, Service};

/// An error is a message for the user of the page.
type Result<T> = std::result::Result<T, String>;
