//! Solves Lines of Action positions. docs/solving.md describes how.
//!
//! This crate is internal: it is outside the compatibility promise, and may change in any release.
//! The files that it writes and the agent kinds that it adds are inside it.

mod attempt;
mod audit;
mod checkpoint;
mod dfpn;
mod folder;
mod gather;
mod kinds;
mod manifest;
mod observer;
mod options;
mod postmortem;
mod proof;
mod prove;
mod settle;
mod solution;
mod solutions;
mod solver;
mod strategy;

pub use audit::StoredProof;
pub use checkpoint::Checkpoint;
pub use folder::SolveFolder;
pub use kinds::with_kinds;
pub use loa_proof::Value;
pub use observer::{Observer, Progress};
pub use postmortem::Postmortem;
pub use proof::Proof;
pub use settle::SettledMoves;
pub use solution::{Solution, Unknown};
pub use solutions::{Finding, Row};
pub use solver::Solver;
