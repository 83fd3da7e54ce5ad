//! Having an agent explain a position or a game.

mod analyst;
mod game;
mod position;

pub use analyst::{Analyst, RootVisits};
pub use game::PlyAnalysis;
pub use position::{Candidate, Feature, PositionAnalysis};
