//! A new agent: it moves at random, but likes to capture.

use loa_agents::{
    Agent, AgentError, AgentKind, Choice, ConfigError, Limits, Param, Rng, Settings, Spawner,
    parameters,
    rand::{Rng as _, seq::IndexedRandom},
};
use loa_core::Game;

parameters! {
    struct Options {
        /// The chance of capturing when it can
        appetite: f64 = Param::number(0.5, 0.0..=1.0).step(0.2),
    }
}

pub struct HunterKind;

impl AgentKind for HunterKind {
    fn name(&self) -> &str {
        "hunter"
    }

    fn summary(&self) -> &str {
        "Moves at random, but likes to capture"
    }

    fn revision(&self) -> u32 {
        1
    }

    fn params(&self) -> Vec<Param> {
        Options::params()
    }

    fn prepare(&self, settings: &Settings) -> Result<Spawner, ConfigError> {
        let Options { appetite } = Options::read(settings)?;
        Ok(Spawner::new(move |rng| Hunter { appetite, rng }))
    }
}

struct Hunter {
    appetite: f64,
    rng: Rng,
}

impl Agent for Hunter {
    fn choose(&mut self, game: &Game, _: &Limits) -> Result<Choice, AgentError> {
        let mut moves = game.legal_moves().to_vec();
        if moves.iter().any(|mv| mv.is_capture()) && self.rng.random_bool(self.appetite) {
            moves.retain(|mv| mv.is_capture());
        }
        let mv =
            moves.choose(&mut self.rng).ok_or(AgentError::Failed("the game is over".into()))?;
        Ok(Choice::from(*mv))
    }
}
