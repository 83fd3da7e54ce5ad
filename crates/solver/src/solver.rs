//! A solver's settings, and solving one position with them.

use std::{ops::RangeInclusive, path::Path, time::Instant};

use loa_agents::{AgentSpec, ConfigError, Limits, Linear, NETWORK, Network, Param, Settings};
use loa_core::{Game, Position};
use loa_network::Activations;

use crate::{
    attempt::{Attempt, drawn_by_history},
    checkpoint,
    dfpn::{Engine, EngineConfig, Evaluation, deep_thread},
    observer::{Observer, Progress},
    options::Options,
    proof::Proof,
    prove::prove,
    solution::{Solution, Unknown},
};

pub(crate) const NAME: &str = "solver";
/// With no more plies left than this, the search counts them from the start. With more, it does so
/// only if the proof that it finds is too long.
const NEAR_LIMIT: u32 = 60;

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
    /// The memory that may be asked for.
    pub const MEGABYTES: RangeInclusive<i64> = 1..=1 << 24;

    pub(crate) fn params() -> Vec<Param> {
        let evaluation = vec![
            Param::network("default").named(
                NETWORK,
                "The network that guides it: `default`, `second`, a file, or `none` for `weights`",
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
        let mut attempt = Attempt {
            game,
            avoided: &avoided,
            engine: self.engine(game, &avoided),
            counts_plies: game.plies_left() <= NEAR_LIMIT,
            limits,
            deadline: limits.movetime.and_then(|time| Instant::now().checked_add(time)),
            memory: self.memory,
            observer,
            progress: Progress::default(),
            guess: None,
        };
        let is_resumed =
            observer.saved().is_some_and(|saved| checkpoint::restore(&mut attempt.engine, saved));
        let mut proof = self.prove_within_move_limit(&mut attempt);
        // A win that cannot be played out may be a damaged checkpoint's lie, so it is done without.
        if is_resumed && matches!(proof, Err(Unknown::Repetition)) {
            let nodes = attempt.engine.nodes;
            attempt.engine = self.engine(game, &avoided);
            attempt.engine.nodes = nodes;
            proof = self.prove_within_move_limit(&mut attempt);
        }
        Solution { proof, guess: attempt.guess, nodes: attempt.engine.nodes }
    }

    fn engine(&self, game: &Game, avoided: &[Position]) -> Engine {
        let mut options = self.options.clone();
        // The history makes some positions drawn, but not their images.
        options.symmetry &= avoided.is_empty();
        let config = EngineConfig {
            options,
            evaluation: self.evaluation.clone(),
            rules: *game.rules(),
            // The rest is for the proof.
            most_table_bytes: self.memory / 4 * 3,
            threads: self.threads,
        };
        Engine::new(config, game.position())
    }

    fn prove_within_move_limit(&self, attempt: &mut Attempt) -> Result<Proof, Unknown> {
        let game = attempt.game;
        let mover_leads =
            game.outcome().is_some() || self.evaluation.clone().points(game.position()) >= 0;
        let favourite = if mover_leads { game.turn() } else { !game.turn() };
        match prove(attempt, favourite) {
            Err(Unknown::MoveLimit) => {
                attempt.counts_plies = true;
                prove(attempt, favourite)
            }
            other => other,
        }
    }
}
