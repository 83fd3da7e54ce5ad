//! The agent `random`.

use loa_core::Game;
use rand::Rng as _;

use crate::{
    Agent, AgentError, AgentKind, Choice, ConfigError, Limits, Param, Rng, Settings, Spawner,
};

pub(crate) struct RandomKind;

impl AgentKind for RandomKind {
    fn name(&self) -> &str {
        "random"
    }

    fn summary(&self) -> &str {
        "Plays each legal move with equal chance"
    }

    fn revision(&self) -> u32 {
        1
    }

    fn params(&self) -> Vec<Param> {
        Vec::new()
    }

    fn prepare(&self, _: &Settings) -> Result<Spawner, ConfigError> {
        Ok(Spawner::new(Random))
    }
}

struct Random(Rng);

impl Agent for Random {
    fn choose(&mut self, game: &Game, _: &Limits) -> Result<Choice, AgentError> {
        crate::agent::check_unfinished(game)?;
        Ok(game.pick_move(|count| self.0.random_range(0..count)).into())
    }
}
