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
mod options;
mod postmortem;
mod proof;
mod solver;
mod strategy;

pub use audit::StoredProof;
pub use checkpoint::Checkpoint;
pub use folder::{Row, SolveFolder};
pub use kinds::with_kinds;
pub use loa_proof::Value;
pub use postmortem::Postmortem;
pub use proof::Proof;
pub use solver::{Observer, Progress, Solution, Solver, Unknown};
