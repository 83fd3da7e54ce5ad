//! What a playout policy must do.

use loa_core::{Move, Position};

use super::cursor::Cursor;
use crate::mcts::Simulation;

/// How the moves of a playout are chosen. Each game gets its own clone.
///
/// The search plays the moves and ends the playout, so the keys `epsilon`, `decisive`, `cutoff` and
/// `cutoff_points` work with every policy.
pub trait Playout: Clone + Send + Sync + 'static {
    /// The default of the key `epsilon` under this policy.
    const EPSILON: f64 = 0.0;

    /// A search starts from `root`.
    fn begin_search(&mut self, root: &Position) {
        let _ = root;
    }

    /// A legal move in the cursor's position, which has at least one. Any other stops the run.
    fn choose(&mut self, cursor: &mut Cursor) -> Move;

    /// Learns from a finished simulation.
    fn learn(&mut self, simulation: &Simulation) {
        let _ = simulation;
    }
}
