//! How a game ends.

use std::fmt;

use crate::Color;

/// The rule that ended a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Ending {
    /// One side's pieces form one group.
    Connection,
    /// One move connected both sides.
    DoubleConnection,
    /// The side to move has no move, and may not pass.
    Blocked,
    /// A position came round again.
    Repetition,
    /// The game reached its greatest length.
    MoveLimit,
}

/// The result of a finished game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Outcome {
    pub(crate) winner: Option<Color>,
    pub(crate) ending: Ending,
}

impl Outcome {
    /// The winner, or `None` for a draw.
    #[inline(always)]
    pub fn winner(self) -> Option<Color> {
        self.winner
    }

    /// The rule that ended the game.
    pub fn ending(self) -> Ending {
        self.ending
    }
}

/// Writes who won and why, such as `Black wins by connecting`.
impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.winner {
            Some(winner) => write!(f, "{winner} wins ")?,
            None => f.write_str("drawn ")?,
        }
        match (self.ending, self.winner) {
            (Ending::Connection, _) => f.write_str("by connecting"),
            (Ending::DoubleConnection, _) => f.write_str("by a move that connects both sides"),
            (Ending::Blocked, Some(winner)) => write!(f, "because {} cannot move", !winner),
            (Ending::Blocked, None) => f.write_str("because the side to move has no move"),
            (Ending::Repetition, _) => f.write_str("by repetition"),
            (Ending::MoveLimit, _) => f.write_str("at the move limit"),
        }
    }
}
