//! The integer scale on which the searchers compare estimates with proven results.

use std::cmp::Ordering;

use loa_core::{Color, Outcome};

use crate::Score;

/// A win `n` plies from the root is worth `WIN - n`.
pub(crate) const WIN: i32 = 30_000;
/// Values beyond this are proven.
pub(crate) const PROVEN: i32 = 29_000;
/// Evaluations are clamped to this, so that no margin added to one looks like a proof.
pub(crate) const MOST_POINTS: i32 = 20_000;

/// The value to `side` of a game that ends `ply` plies from the root.
#[inline(always)]
pub(crate) fn of_outcome(outcome: Outcome, side: Color, ply: usize) -> i32 {
    match outcome.winner() {
        Some(winner) if winner == side => WIN - ply as i32,
        Some(_) => ply as i32 - WIN,
        None => 0,
    }
}

pub(crate) fn to_score(value: i32) -> Score {
    match value {
        PROVEN.. => Score::WinIn(WIN.abs_diff(value)),
        _ if value <= -PROVEN => Score::LossIn(WIN.abs_diff(-value)),
        _ => Score::Points(value),
    }
}

impl Score {
    /// The value of a finished game to `side`.
    pub fn at_end(outcome: Outcome, side: Color) -> Self {
        to_score(of_outcome(outcome, side, 0))
    }

    /// The value to the other side, `plies` earlier.
    #[must_use]
    pub fn for_opponent(self, plies: u32) -> Self {
        match self {
            Self::Points(points) => Self::Points(points.saturating_neg()),
            Self::WinIn(distance) => Self::LossIn(distance.saturating_add(plies)),
            Self::LossIn(distance) => Self::WinIn(distance.saturating_add(plies)),
        }
    }

    /// A key that rises from quick losses, through points, to quick wins.
    fn rank(self) -> (i8, i64) {
        match self {
            Self::LossIn(plies) => (-1, plies.into()),
            Self::Points(points) => (0, points.into()),
            Self::WinIn(plies) => (1, -i64::from(plies)),
        }
    }
}

/// The better for its side is the greater: a quick loss is the least, and a quick win the greatest.
impl Ord for Score {
    fn cmp(&self, other: &Self) -> Ordering {
        self.rank().cmp(&other.rank())
    }
}

impl PartialOrd for Score {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
