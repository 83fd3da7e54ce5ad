//! Proofs of Lines of Action positions, and their checker. docs/formats.md describes the file.
//!
//! This crate is internal: it is outside the compatibility promise, and may change in any release.
//! The files that it reads are inside it.

mod claim;
mod flaw;
mod line;
mod verify;
mod walk;
mod word;
mod write;

pub use claim::{Claim, Goal, Identity, Value};
pub use flaw::Flaw;
pub use line::{Line, NodeKey, Status};
pub use verify::{Verified, verify};
pub use write::write;
