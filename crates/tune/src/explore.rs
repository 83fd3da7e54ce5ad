//! A player that now and then moves at random, so that a fit sees the positions after mistakes.

use loa_agents::{
    Agent, AgentError, AgentKind, AgentSpec, Choice, ConfigError, Limits, Param, PreparedAgent,
    Registry, Rng, Settings, Spawner,
};
use loa_core::Game;
use rand::{Rng as _, SeedableRng};

use crate::{Result, plan::prepare};

/// `agent`, but with this chance of replacing each move. The score stays the search's own.
pub(crate) fn exploring(agent: &PreparedAgent, chance: f64) -> Result<PreparedAgent> {
    let kind = Exploring { agent: agent.clone(), chance };
    prepare(&AgentSpec::new(kind.name()), &Registry::builtin().with(kind))
}

#[derive(Clone)]
struct Exploring {
    agent: PreparedAgent,
    chance: f64,
}

impl AgentKind for Exploring {
    fn name(&self) -> &str {
        self.agent.spec().kind()
    }

    fn summary(&self) -> &str {
        "Another agent, with some random moves"
    }

    fn revision(&self) -> u32 {
        self.agent.revision()
    }

    fn is_external(&self) -> bool {
        self.agent.is_external()
    }

    fn params(&self) -> Vec<Param> {
        Vec::new()
    }

    fn prepare(&self, _: &Settings) -> Result<Spawner, ConfigError> {
        let kind = self.clone();
        Ok(Spawner::fallible(move |mut rng| {
            let player = kind.agent.spawn(Rng::from_rng(&mut rng))?;
            Ok(Explorer { player, limits: kind.agent.limits().clone(), chance: kind.chance, rng })
        }))
    }
}

struct Explorer {
    player: Box<dyn Agent>,
    limits: Limits,
    chance: f64,
    rng: Rng,
}

impl Agent for Explorer {
    fn choose(&mut self, game: &Game, given: &Limits) -> Result<Choice, AgentError> {
        // The given limits carry the stop flag.
        let (mut limits, own) = (given.clone(), &self.limits);
        (limits.depth, limits.nodes, limits.movetime) = (own.depth, own.nodes, own.movetime);
        let mut choice = self.player.choose(game, &limits)?;
        if self.rng.random_bool(self.chance) {
            choice.mv = game.pick_move(|count| self.rng.random_range(0..count));
            choice.line.clear();
        }
        Ok(choice)
    }
}
