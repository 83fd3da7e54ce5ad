//! What an agent is asked, and what it answers.

use std::fmt;

use loa_core::{Game, Move};
use serde::{Serialize, Serializer, ser::SerializeMap};

use crate::Limits;

/// The seeded generator that an agent is given for one game: its only source of chance.
pub type Rng = rand_chacha::ChaCha8Rng;

/// A player of one game.
pub trait Agent: Send {
    /// Chooses a move for the side to move in a game that is not over.
    ///
    /// `game` need not follow from the last call's: a person may undo, or analyse elsewhere.
    fn choose(&mut self, game: &Game, limits: &Limits) -> Result<Choice, AgentError>;

    /// What the user should know of an outside program that has just started, before its games.
    fn warnings(&self) -> Vec<String> {
        Vec::new()
    }
}

/// A move, with whatever the agent knows about it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Choice {
    /// The move to play.
    pub mv: Move,
    /// The position's value to the side that is choosing.
    pub score: Option<Score>,
    /// Whether the search was cut off before it had valued `mv`, so that `score` is an earlier
    /// iteration's or the plain evaluation.
    pub is_score_stale: bool,
    /// Whether `mv` was drawn by chance in place of the best move, whose value `score` still is.
    pub is_exploratory: bool,
    /// That best move, where chance has replaced it.
    pub best: Option<Move>,
    /// Whether the chance was that of [random moves](crate::PreparedAgent::with_random_moves).
    pub is_random: bool,
    /// The depth searched, in plies.
    pub depth: Option<u32>,
    /// The nodes searched, or simulations run.
    pub nodes: Option<u64>,
    /// The expected continuation, starting with `mv`. It may be empty.
    pub line: Vec<Move>,
    /// How often a tree search visited each root move, leaving out those that it never did.
    pub visits: Vec<(Move, u32)>,
    /// Each root move's probability, from a search whose policy is not its visits, as Gumbel's is not.
    pub policy: Vec<(Move, f32)>,
    /// The root's children in a tree search, if [`Limits::with_tree`] asked for them.
    pub children: Vec<Child>,
}

/// What a tree search knows of one move.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Child {
    /// The move.
    pub mv: Move,
    /// The simulations that went through it.
    pub visits: u32,
    /// Their mean result, from 0 to 1, for the side that plays it. Before any, a first estimate.
    pub q: f32,
    /// Its prior. In a search without priors, all are equal.
    pub prior: f32,
    /// The replies, down to the depth that was asked for.
    pub children: Vec<Child>,
}

impl From<Move> for Choice {
    #[inline]
    fn from(mv: Move) -> Self {
        Self {
            mv,
            score: None,
            is_score_stale: false,
            is_exploratory: false,
            best: None,
            is_random: false,
            depth: None,
            nodes: None,
            line: Vec::new(),
            visits: Vec::new(),
            policy: Vec::new(),
            children: Vec::new(),
        }
    }
}

/// A position's value to one side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Score {
    /// An estimate in evaluation points; see [`expected_score`](crate::expected_score).
    Points(i32),
    /// A proven win in at most this many plies.
    WinIn(u32),
    /// A proven loss in at most this many plies.
    LossIn(u32),
}

impl Score {
    /// The expected result, from 0 for a loss to 1 for a win.
    pub fn expected(self) -> f64 {
        match self {
            Self::Points(points) => crate::expected_score(points.into()),
            Self::WinIn(_) => 1.0,
            Self::LossIn(_) => 0.0,
        }
    }
}

/// Writes `+35`, `win in 3` or `loss in 4`, counting plies.
impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&match self {
            Self::Points(points) => format!("{points:+}"),
            Self::WinIn(plies) => format!("win in {plies}"),
            Self::LossIn(plies) => format!("loss in {plies}"),
        })
    }
}

/// One of `points`, `win_in` and `loss_in`, and `expected`.
impl Serialize for Score {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        match self {
            Self::Points(points) => map.serialize_entry("points", points)?,
            Self::WinIn(plies) => map.serialize_entry("win_in", plies)?,
            Self::LossIn(plies) => map.serialize_entry("loss_in", plies)?,
        }
        map.serialize_entry("expected", &self.expected())?;
        map.end()
    }
}

/// Why an agent has no move to give.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum AgentError {
    /// An outside engine misbehaved, as the text tells. It loses this game and the run goes on.
    #[error("{1}")]
    Forfeit(Forfeit, String),
    /// The agent cannot work, and the run must stop.
    #[error("{0}")]
    Failed(String),
}

impl AgentError {
    pub(crate) fn out_of_memory(key: &str, megabytes: usize) -> Self {
        Self::Failed(format!(
            "there is not enough memory for {key}={megabytes} (MB), which each thread's agents take; \
             lower `{key}`, or play on fewer threads"
        ))
    }
}

/// The ways in which an outside engine forfeits a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Forfeit {
    /// It exited.
    Crash,
    /// It did not answer in time.
    Timeout,
    /// It wrote too much.
    Flood,
    /// Its move was illegal.
    IllegalMove,
    /// Its answer made no sense.
    Protocol,
}

pub(crate) fn check_unfinished(game: &Game) -> Result<(), AgentError> {
    match game.outcome() {
        Some(outcome) => Err(AgentError::Failed(format!("there is no move to choose: {outcome}"))),
        None => Ok(()),
    }
}
