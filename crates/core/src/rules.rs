//! The endings on which authorities disagree. `Rules` is the only judge of an ending.

use crate::{Color, Ending, Move, Outcome, Position, cpu::Cpu, position::Board};

/// What happens when one move connects both sides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DoubleConnection {
    /// The side that moved wins.
    MoverWins,
    /// The game is drawn.
    Draw,
}

/// What happens to a side that has no move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Blocked {
    /// It passes.
    Pass,
    /// It loses.
    Loses,
    /// The game is drawn.
    Draw,
}

/// When repetition draws.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Repetition {
    /// At a position's third occurrence with the same side to move.
    Threefold,
    /// At a board's second occurrence, whoever is to move.
    SecondBoard,
    /// Never.
    Off,
}

/// A choice of endings.
///
/// As text it is a preset with any overrides: `tournament` or `standard:blocked=draw,max_plies=200`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rules {
    pub(crate) double_connection: DoubleConnection,
    pub(crate) blocked: Blocked,
    pub(crate) repetition: Repetition,
    pub(crate) max_plies: u32,
}

impl Rules {
    /// Claude Soucie's rules: the mover wins a double connection, and a blocked side passes.
    pub const STANDARD: Self = Self {
        double_connection: DoubleConnection::MoverWins,
        blocked: Blocked::Pass,
        repetition: Repetition::Threefold,
        max_plies: 1000,
    };
    /// The Computer Olympiad's rules: a double connection is a draw.
    pub const TOURNAMENT: Self =
        Self { double_connection: DoubleConnection::Draw, ..Self::STANDARD };
    /// OpenSpiel's rules: a blocked side loses, and any repeated board is a draw.
    pub const OPENSPIEL: Self =
        Self { blocked: Blocked::Loses, repetition: Repetition::SecondBoard, ..Self::STANDARD };

    /// What happens when one move connects both sides.
    pub fn double_connection(&self) -> DoubleConnection {
        self.double_connection
    }

    /// What happens to a side that has no move.
    pub fn blocked(&self) -> Blocked {
        self.blocked
    }

    /// When repetition draws.
    pub fn repetition(&self) -> Repetition {
        self.repetition
    }

    /// The number of plies at which a game is drawn. A win on the last ply stands.
    #[inline]
    pub fn max_plies(&self) -> u32 {
        self.max_plies
    }

    /// The outcome, if `last` has ended the game in `position`. `earlier` is as for
    /// [`is_repetition`](Self::is_repetition), and is ignored after a capture.
    #[doc(hidden)]
    #[inline(always)]
    pub fn judge<C: Cpu>(
        &self,
        cpu: C,
        position: &Position,
        last: Move,
        earlier: &[Board],
        plies_left: u32,
    ) -> Option<Outcome> {
        match self.judge_connection(position, last.is_capture()) {
            None => {
                let repeats =
                    !last.is_capture() && self.is_repetition(position.board(), earlier, false);
                self.judge_unconnected(cpu, position, repeats, plies_left)
            }
            connected => connected,
        }
    }

    /// The outcome of a position in which nobody is connected.
    #[doc(hidden)]
    #[inline(always)]
    pub fn judge_unconnected<C: Cpu>(
        &self,
        cpu: C,
        position: &Position,
        repeats: bool,
        plies_left: u32,
    ) -> Option<Outcome> {
        if repeats {
            Some(Outcome { winner: None, ending: Ending::Repetition })
        } else if self.blocked != Blocked::Pass && position.landings(cpu).is_empty() {
            self.judge_blocked(position.turn())
        } else if plies_left == 0 {
            Some(Outcome { winner: None, ending: Ending::MoveLimit })
        } else {
            None
        }
    }

    /// The outcome if a side is connected. Without a capture, only the last mover can be.
    #[doc(hidden)]
    #[inline(always)]
    pub fn judge_connection(&self, position: &Position, after_capture: bool) -> Option<Outcome> {
        let mover = !position.turn();
        let mover_connected = position.them().is_connected();
        let other_connected = after_capture && position.us().is_connected();
        let (winner, ending) = match (mover_connected, other_connected) {
            (false, false) => return None,
            (true, false) => (Some(mover), Ending::Connection),
            (false, true) => (Some(!mover), Ending::Connection),
            (true, true) => match self.double_connection {
                DoubleConnection::MoverWins => (Some(mover), Ending::DoubleConnection),
                DoubleConnection::Draw => (None, Ending::DoubleConnection),
            },
        };
        Some(Outcome { winner, ending })
    }

    /// The outcome when `blocked` has no move, or `None` if it passes.
    #[doc(hidden)]
    #[inline]
    pub fn judge_blocked(&self, blocked: Color) -> Option<Outcome> {
        let winner = match self.blocked {
            Blocked::Pass => return None,
            Blocked::Loses => Some(!blocked),
            Blocked::Draw => None,
        };
        Some(Outcome { winner, ending: Ending::Blocked })
    }

    /// Whether `board` draws, given the boards before it, one a ply since the last capture.
    ///
    /// With `early`, a second occurrence counts as a third, as a search may assume.
    #[doc(hidden)]
    #[inline(always)]
    pub fn is_repetition(&self, board: Board, earlier: &[Board], early: bool) -> bool {
        match self.repetition {
            Repetition::Threefold => {
                let mut occurrences = 1 + u32::from(early);
                for round in earlier.rchunks_exact(2) {
                    occurrences += u32::from(round[0] == board);
                }
                occurrences >= 3
            }
            Repetition::SecondBoard => earlier.contains(&board),
            Repetition::Off => false,
        }
    }
}

impl Default for Rules {
    fn default() -> Self {
        Self::STANDARD
    }
}
