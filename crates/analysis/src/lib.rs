//! Having an agent explain a position or a game.
//!
//! This crate is internal: it is outside the compatibility promise, and may change in any release.

mod analyst;
mod game;
mod position;

pub use analyst::{Analyst, RootVisits};
pub use game::PlyAnalysis;
pub use position::{Candidate, Feature, PositionAnalysis};
