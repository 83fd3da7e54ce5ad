//! Intervals, Elo, SPRT and ratings for game results: numbers in, numbers out.
//!
//! Every interval is a 95% interval, and no value is ever NaN or infinite.
//!
//! ```
//! use loa_stats::{GameResult, Sprt, SprtModel, Tally};
//!
//! let mut tally = Tally::from_pairs([20, 0, 45, 0, 35]);
//! tally.add_pair(GameResult::Win, GameResult::Draw);
//! assert!(tally.elo().low().is_some_and(|low| low > 0.0));
//!
//! let test = Sprt::new(SprtModel::Normalized, 0.0, 20.0)?;
//! assert_eq!(test.decide(test.llr(&tally)), None);
//! # Ok::<(), loa_stats::InvalidSetting>(())
//! ```

mod allocation;
mod cluster;
mod difference;
mod estimate;
mod interval;
mod pair;
mod pentanomial;
mod ratings;
mod results;
mod seeds;
mod sprt;
mod spsa;
mod student;
mod tally;

pub use estimate::{Elo, Score, elo_from_score, score_from_elo};
pub use ratings::Ratings;
pub use sprt::{Sprt, SprtDecision, SprtModel};
pub use tally::{GameResult, Tally, Wald};
// Hidden items join this workspace's crates to each other, and may change in any release.
#[doc(hidden)]
pub use {
    allocation::{Encounter, allocate},
    difference::{ByOpening, Difference},
    pair::{Fingerprint, Pair, PairCounter, PairedGame},
    results::{Measure, Pairing, Results, ResultsBuilder},
    seeds::{BySeed, Lead},
    spsa::{SpsaSchedule, SpsaStep},
};

/// The normal quantile that leaves 2.5% in each tail.
const Z95: f64 = 1.959_963_984_540_054;

/// Normalized Elo per standard deviation of one game's score.
const NORMALIZED_SCALE: f64 = 800.0 / std::f64::consts::LN_10;

/// A setting of a test or schedule that is out of range.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct InvalidSetting(String);

fn require(holds: bool, message: impl FnOnce() -> String) -> Result<(), InvalidSetting> {
    if holds { Ok(()) } else { Err(InvalidSetting(message())) }
}
