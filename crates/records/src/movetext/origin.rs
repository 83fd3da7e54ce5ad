//! The programs that write PGN, which disagree on the rules and on who `1-0` credits.

use crate::Termination;

/// Where a game's tags show that it came from.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Origin {
    #[default]
    Unknown,
    Cutechess,
    PlayStrategy,
    Cutegames,
}

impl Origin {
    /// What one tag suggests. Of two origins the greater has the surer sign.
    pub(super) fn of_tag(name: &str, value: &str) -> Self {
        match name {
            "site" if value.eq_ignore_ascii_case("cutegames") => Self::Cutegames,
            "fen" if value == "startpos" => Self::Cutegames,
            "site" if value.to_lowercase().contains("playstrategy") => Self::PlayStrategy,
            "p1" | "p2" => Self::PlayStrategy,
            "variant" if value == "linesofaction" => Self::Cutechess,
            _ => Self::Unknown,
        }
    }

    /// The rules there. cutegames asks the engines, so it has none of its own.
    pub(super) fn rules(self) -> Option<&'static str> {
        match self {
            // A repetition must be claimed before the fifth, and the result then says so.
            Self::PlayStrategy => {
                Some("standard:double_connection=draw,blocked=draw,repetition=off")
            }
            Self::Cutechess => Some("standard:blocked=loses,max_plies=10000"),
            Self::Cutegames | Self::Unknown => None,
        }
    }

    /// Reads a `Termination` tag, or cutegames's `Adjudicated`.
    pub(super) fn termination(self, text: &str) -> Option<Termination> {
        match text.trim().to_lowercase().as_str() {
            "time forfeit" | "stalled connection" | "out of time" => Some(Termination::Timeout),
            // There, a player never moved. In cutechess, an engine exited.
            "abandoned" if self == Self::PlayStrategy => Some(Termination::Timeout),
            "abandoned" | "crashed" => Some(Termination::Crash),
            "rules infraction" => Some(Termination::IllegalMove),
            "resigned" => Some(Termination::Resignation),
            "maximum game length" => Some(Termination::MoveLimit),
            _ => Termination::from_name(text),
        }
    }
}
