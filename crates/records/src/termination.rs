//! How a game ended, on the board or off it.

use std::fmt;

use loa_core::{Color, Ending, Outcome};

/// Every way a game ends. [`name`](Self::name) gives the word that files hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Termination {
    /// One side's pieces form one group.
    Connection,
    /// One move connected both sides.
    DoubleConnection,
    /// The side to move had no legal move.
    Blocked,
    /// A position was repeated.
    Repetition,
    /// The game reached the rules' limit on its length.
    MoveLimit,
    /// The loser resigned.
    Resignation,
    /// The record gives a result that the board does not show.
    StatedResult,
    /// The loser's program exited.
    Crash,
    /// The loser did not move in time.
    Timeout,
    /// The loser's program wrote too much.
    Flood,
    /// The loser chose an illegal move.
    IllegalMove,
    /// The loser's program broke the engine protocol.
    Protocol,
    /// The game was cut short, since both sides' scores agreed on its result.
    Adjudication,
}

impl Termination {
    /// All of them, in the order that reports list them.
    pub const ALL: &[Self] = &[
        Self::Connection,
        Self::DoubleConnection,
        Self::Blocked,
        Self::Repetition,
        Self::MoveLimit,
        Self::Resignation,
        Self::StatedResult,
        Self::Crash,
        Self::Timeout,
        Self::Flood,
        Self::IllegalMove,
        Self::Protocol,
        Self::Adjudication,
    ];

    /// The value of the `termination` column. It never changes.
    pub fn name(self) -> &'static str {
        match self {
            Self::Connection => "connection",
            Self::DoubleConnection => "double-connection",
            Self::Blocked => "blocked",
            Self::Repetition => "repetition",
            Self::MoveLimit => "move-limit",
            Self::Resignation => "resignation",
            Self::StatedResult => "stated-result",
            Self::Crash => "crash",
            Self::Timeout => "timeout",
            Self::Flood => "flood",
            Self::IllegalMove => "illegal-move",
            Self::Protocol => "protocol",
            Self::Adjudication => "adjudication",
        }
    }

    /// Reads a name in any letter case, with spaces or underscores for hyphens.
    pub fn from_name(name: &str) -> Option<Self> {
        let find = |name: &str| Self::ALL.iter().copied().find(|known| known.name() == name);
        // Our own spelling comes first, since a report asks this of millions of rows.
        find(name).or_else(|| find(&loa_files::plain_key(name).replace('_', "-")))
    }

    /// Whether the loser lost by a fault, not by play.
    pub fn is_forfeit(self) -> bool {
        matches!(
            self,
            Self::Crash | Self::Timeout | Self::Flood | Self::IllegalMove | Self::Protocol
        )
    }
}

impl From<Ending> for Termination {
    fn from(ending: Ending) -> Self {
        match ending {
            Ending::Connection => Self::Connection,
            Ending::DoubleConnection => Self::DoubleConnection,
            Ending::Blocked => Self::Blocked,
            Ending::Repetition => Self::Repetition,
            Ending::MoveLimit => Self::MoveLimit,
            _ => Self::StatedResult,
        }
    }
}

impl fmt::Display for Termination {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// Who won a finished game, and how. It displays as a sentence: `White wins by resignation`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Verdict {
    winner: Option<Color>,
    termination: Termination,
}

impl Verdict {
    /// A `winner` of `None` is a draw.
    pub fn new(winner: Option<Color>, termination: Termination) -> Self {
        Self { winner, termination }
    }

    /// The winner, or `None` for a draw.
    pub fn winner(self) -> Option<Color> {
        self.winner
    }

    /// The value of the `winner` column: `black`, `white` or `draw`.
    pub fn winner_name(self) -> &'static str {
        match self.winner {
            Some(Color::Black) => "black",
            Some(Color::White) => "white",
            None => "draw",
        }
    }

    /// How the game ended.
    pub fn termination(self) -> Termination {
        self.termination
    }
}

impl From<Outcome> for Verdict {
    fn from(outcome: Outcome) -> Self {
        Self::new(outcome.winner(), outcome.ending().into())
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (result, loser) = match self.winner {
            Some(Color::Black) => ("Black wins", "White"),
            Some(Color::White) => ("White wins", "Black"),
            None => ("Drawn", "a side"),
        };
        f.write_str(result)?;
        match self.termination {
            Termination::Connection => f.write_str(" by connection"),
            Termination::DoubleConnection => f.write_str(": one move connected both sides"),
            Termination::Blocked => write!(f, ": {loser} has no legal move"),
            Termination::Repetition => f.write_str(" by repetition"),
            Termination::MoveLimit => f.write_str(" at the move limit"),
            Termination::Resignation => f.write_str(" by resignation"),
            Termination::StatedResult => f.write_str(", as the record states"),
            Termination::Adjudication => f.write_str(" by adjudication"),
            forfeit => write!(f, " by forfeit ({forfeit})"),
        }
    }
}
