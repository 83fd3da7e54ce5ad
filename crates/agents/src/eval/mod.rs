//! Judging a position without searching it.

mod features;
mod geometry;
mod linear;
mod network;
mod side;
mod weights;

use std::f64::consts::LN_10;

pub use linear::{Linear, Term};
use loa_core::{Move, Position, fast::Cpu};
pub use network::NETWORK;
pub use network::Network;
pub use weights::Weights;

/// The expected result, from 0 to 1, of a side that leads by `points`.
///
/// Points are on the Elo scale: fitted weights make a lead of 400 mean odds of ten to one.
pub fn expected_score(points: f64) -> f64 {
    1.0 / (1.0 + libm::exp(-points * LN_10 / 400.0))
}

/// The inverse of [`expected_score`], within ±2,000 points.
pub fn points_for(expected: f64) -> i32 {
    let expected = expected.clamp(1e-5, 1.0 - 1e-5);
    (400.0 * libm::log10(expected / (1.0 - expected))).round() as i32
}

pub(crate) fn weights_param() -> crate::Param {
    let doc = "Evaluation weights: `default`, `classic`, `concentration`, `zero` or a file";
    crate::Param::weights("default").named("weights", doc)
}

/// An evaluation function for alpha-beta search. Each game gets its own clone.
///
/// One with incremental state, such as a network's accumulator, follows the search through
/// `reset`, `push` and `pop`.
pub trait Evaluator: Clone + Send + Sync + 'static {
    /// The value of an unfinished position to its side to move, in points; see
    /// [`expected_score`]. It must depend on the position alone, and is clamped to ±20,000.
    fn evaluate(&mut self, position: &Position) -> i32;

    /// A search starts from `root`.
    fn reset(&mut self, root: &Position) {
        let _ = root;
    }

    /// The search plays `mv`, which may be a pass, in `position`.
    fn push(&mut self, position: &Position, mv: Move) {
        let _ = (position, mv);
    }

    /// The search takes back the last move pushed.
    fn pop(&mut self) {}

    #[doc(hidden)]
    #[inline(always)]
    fn evaluate_on<C: Cpu>(&mut self, _cpu: C, position: &Position) -> i32 {
        self.evaluate(position)
    }

    #[doc(hidden)]
    const HAS_POLICY: bool = false;

    #[doc(hidden)]
    #[inline(always)]
    fn logits_on<C: Cpu>(&mut self, _cpu: C, _: &Position, _moves: &[Move], _logits: &mut [f32]) {}
}
