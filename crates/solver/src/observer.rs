//! Following a solve while it runs.

use std::io::Read;

use loa_core::Move;

use crate::checkpoint::Checkpoint;

/// How far a solve has come.
#[derive(Clone, Copy, Debug, Default)]
pub struct Progress {
    /// The nodes so far.
    pub nodes: u64,
    /// The move that it is trying to prove, if the side to move is the one attacking.
    pub attempt: Option<Move>,
    /// How many first replies the defender has.
    pub replies: usize,
    /// How many of them are refuted.
    pub refuted: usize,
    /// The positions of the proof that have been gathered, once the search has found one.
    pub gathered: u64,
}

/// Follows a solve. `()` does nothing.
pub trait Observer: Sync {
    /// Is called hundreds of times a second.
    fn progress(&self, _: Progress) {}

    /// Is called at growing intervals, and when a limit ends the search.
    fn checkpoint(&self, _: &Checkpoint) {}

    /// The last checkpoint of an earlier solve of the same game with the same settings.
    fn saved(&self) -> Option<Box<dyn Read>> {
        None
    }
}

impl Observer for () {}
