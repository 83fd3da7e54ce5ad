//! Positions to learn from, as the arrays of a numpy `.npz` file.

mod npy;
mod npz;
mod read;
mod write;

use loa_core::{Move, Position};

pub use read::PositionReader;
pub use write::PositionWriter;

/// A position in which an agent moved, with what came of it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PositionRow {
    /// The pieces and the side to move.
    pub position: Position,
    /// The game's number.
    pub game: u32,
    /// The plies played so far.
    pub ply: u32,
    /// The move played. `None` only if the file has no `action` array.
    pub played: Option<Move>,
    /// What the search expected for the mover, from 0 to 1.
    pub score: Option<f32>,
    /// How the game ended for the mover, from 0 to 1. `None` if it was unfinished.
    pub result: Option<f32>,
    /// How often the search visited each move, leaving out those that it never did.
    pub visits: Vec<(Move, u32)>,
}

impl PositionRow {
    /// A row with no score, result or visits.
    pub fn new(position: Position, game: u32, ply: u32, played: Move) -> Self {
        let (played, visits) = (Some(played), Vec::new());
        Self { position, game, ply, played, score: None, result: None, visits }
    }
}
