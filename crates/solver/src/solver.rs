//! What a solver is asked, and what it answers.

use std::{fmt, io::Read, path::Path, time::Instant};

use loa_agents::{AgentSpec, ConfigError, Limits, Linear, NETWORK, Network, Param, Settings};
use loa_core::{Game, Move};
use loa_network::Activations;

use crate::{
    Checkpoint, Proof,
    attempt::{Attempt, drawn_by_history},
    checkpoint,
    dfpn::{Engine, Evaluation, deep_thread},
    options::Options,
};

pub(crate) const NAME: &str = "solver";
/// With no more plies left than this, the search counts them from the start. With more, it does so
/// only if the proof that it finds is too long.
const NEAR_LIMIT: u32 = 60;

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

/// How far a solve has come.
#[derive(Clone, Copy, Debug, Default)]
pub struct Progress {
    /// The nodes so far.
    pub nodes: u64,
    /// The move that it is trying to prove, if the side to move is the one attacking.
    pub attempt: Option<Move>,
    /// How many of the defender's first replies are refuted, and how many there are.
    pub refuted: [usize; 2],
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

/// A solver's settings.
#[derive(Clone)]
pub struct Solver {
    options: Options,
    evaluation: Evaluation,
    /// Every key with its value.
    pub(crate) spec: AgentSpec,
    /// The most bytes for the table and the proof.
    pub memory: usize,
    /// With one, a solve repeats exactly.
    pub threads: usize,
}

impl Solver {
    pub(crate) fn params() -> Vec<Param> {
        let evaluation = vec![
            Param::network("default").named(
                NETWORK,
                "The network that guides it: `default`, a file, or `none` for `weights`",
            ),
            Param::weights("default").named(
                "weights",
                "Evaluation weights, if there is no network; `zero` gives no guidance",
            ),
        ];
        [evaluation, Options::params()].concat()
    }

    /// A solver with these `key=value,...`, whose paths start from the working directory.
    pub fn new(keys: &str) -> Result<Self, ConfigError> {
        let spec = format!("{NAME}:{keys}").parse()?;
        Self::read(&Settings::resolve(&spec, &Self::params(), Path::new(""))?)
    }

    pub(crate) fn read(settings: &Settings) -> Result<Self, ConfigError> {
        let evaluation = match settings.get::<Network>(NETWORK) {
            Ok(network) => Evaluation::Network(Activations::new(network.file()).into()),
            Err(_) => Evaluation::Linear(Linear::new(&settings.get("weights")?).into()),
        };
        Ok(Self {
            options: Options::read(settings)?,
            evaluation,
            spec: settings.to_spec(NAME),
            memory: 1 << 30,
            threads: 1,
        })
    }

    /// Solves the position at the end of `game`, within the nodes, time and stop flag of `limits`.
    pub fn solve(&self, game: &Game, limits: &Limits, observer: &dyn Observer) -> Solution {
        let solve = || self.solve_here(game, limits, observer);
        std::thread::scope(|scope| match deep_thread().spawn_scoped(scope, solve) {
            Ok(thread) => thread.join().expect("no solve panics"),
            Err(_) => solve(),
        })
    }

    fn solve_here(&self, game: &Game, limits: &Limits, observer: &dyn Observer) -> Solution {
        let avoided = drawn_by_history(game);
        let mut engine = Engine::new(
            (&self.options, &self.evaluation),
            (game.position(), *game.rules()),
            avoided.is_empty(),
            (self.memory / 4 * 3, self.threads),
        );
        if let Some(saved) = observer.saved() {
            checkpoint::restore(&mut engine, saved);
        }
        let mut attempt = Attempt {
            game,
            avoided: &avoided,
            engine,
            counts_plies: game.plies_left() <= NEAR_LIMIT,
            limits,
            deadline: limits.movetime.and_then(|time| Instant::now().checked_add(time)),
            memory: self.memory,
            observer,
            progress: Progress::default(),
            guess: None,
        };
        let leads =
            game.outcome().is_some() || self.evaluation.clone().points(game.position()) >= 0;
        let favourite = if leads { game.turn() } else { !game.turn() };
        let mut proof = attempt.prove(favourite);
        if matches!(proof, Err(Unknown::MoveLimit)) {
            attempt.counts_plies = true;
            proof = attempt.prove(favourite);
        }
        Solution { proof, guess: attempt.guess, nodes: attempt.engine.nodes }
    }
}
