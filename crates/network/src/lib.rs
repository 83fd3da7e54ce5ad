//! A value and policy network for Lines of Action. docs/learning.md describes its layers.
//!
//! This crate is internal: it is outside the compatibility promise, and may change in any release.
//! The files that it reads are inside it.

mod architecture;
mod features;
mod file;
mod inference;
mod learn;
mod network;
mod shape;
mod simd;
mod tensors;
#[cfg(test)]
mod tests;
mod view;

pub use architecture::Architecture;
pub use features::{ACTIVE_IN_MOVE, Features, MOVE_INPUTS};
pub use inference::Activations;
pub use learn::{Dataset, Learner, Losses, Schedule};
pub use network::{Network, Provenance};
pub use tensors::{WIDTH_STEP, WIDTHS};
