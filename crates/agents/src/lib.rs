//! Pluggable Lines of Action agents and their evaluation.
//!
//! A [`Registry`] holds [`AgentKind`]s. It turns an [`AgentSpec`] into a [`PreparedAgent`], which
//! spawns a fresh [`Agent`] for each game.
//!
//! ```
//! use loa_agents::{Registry, Rng, rand::SeedableRng};
//! use loa_core::Game;
//!
//! let prepared = Registry::builtin().prepare(&"alphabeta:depth=3".parse()?, ".".as_ref())?;
//! let mut agent = prepared.spawn(Rng::seed_from_u64(1))?;
//! let mut game = Game::default();
//! game.play(agent.choose(&game, prepared.limits())?.mv)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod agent;
mod alphabeta;
mod budget;
mod clock;
mod config;
mod entry;
mod eval;
mod exploring;
mod formula;
mod greedy;
mod kind;
mod limits;
mod logits;
pub mod mcts;
mod prepared;
mod random;
mod registry;
mod stored;
mod value;

pub use agent::{Agent, AgentError, Child, Choice, Forfeit, Rng, Score};
pub use alphabeta::AlphaBeta;
pub use clock::Clock;
pub use config::{AgentSpec, ConfigError, FromValue, Param, ParamType, Settings, Value};
pub use eval::{Evaluator, Network, Term, Weights, expected_score};
pub use kind::{AgentKind, Spawner};
pub use limits::Limits;
pub use mcts::{BatchEvaluator, Leaf, Mcts};
pub use prepared::PreparedAgent;
/// The version of `rand` whose traits [`Rng`] implements.
pub use rand;
pub use registry::Registry;
// Hidden items join this workspace's crates to each other, and may change in any release.
#[doc(hidden)]
pub use {
    config::{SweepPoint, swept_values},
    entry::{AgentEntry, Entrant},
    eval::{Linear, NETWORK, points_for},
    kind::ForeignCode,
    mcts::working_set::WorkingSet,
    random::random_plies,
    stored::{AgentFiles, StoredAgent},
};
