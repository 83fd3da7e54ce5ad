//! What a solver answers.

use std::fmt;

use loa_core::Move;

use crate::proof::Proof;

/// Why a position has no value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unknown {
    /// The nodes ran out.
    Nodes,
    /// The time ran out.
    Time,
    /// The stop flag was raised.
    Stopped,
    /// The proof did not fit.
    Memory,
    /// No win was found that keeps clear of repetition.
    Repetition,
    /// No win was found that comes before the move limit.
    MoveLimit,
}

impl fmt::Display for Unknown {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Nodes => "out of nodes",
            Self::Time => "out of time",
            Self::Stopped => "stopped",
            Self::Memory => "the proof does not fit in memory",
            Self::Repetition => "every win found repeats a board",
            Self::MoveLimit => "every win found passes the move limit",
        })
    }
}

/// What a solve came to.
#[derive(Debug)]
#[must_use]
pub struct Solution {
    /// The proof, or why there is none.
    pub proof: Result<Proof, Unknown>,
    /// The most promising move, which may lose.
    pub(crate) guess: Option<Move>,
    /// The positions generated, also while the proof was gathered.
    pub nodes: u64,
}
