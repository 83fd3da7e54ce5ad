//! A player that now and then moves at random, so that learning sees the positions after mistakes.

use loa_core::Game;
use rand::{Rng as _, SeedableRng};

use crate::{Agent, AgentError, Choice, Limits, PreparedAgent, Rng, Spawner};

impl PreparedAgent {
    /// This agent, with a `chance` from 0 to 1 of a random move in place of each of its own. The
    /// score stays the search's.
    #[must_use]
    pub fn with_random_moves(&self, chance: f64) -> Self {
        let agent = self.clone();
        let spawner = Spawner::fallible(move |mut rng| {
            Ok(Explorer { player: agent.spawn(Rng::from_rng(&mut rng))?, chance, rng })
        });
        Self { spawner, is_deterministic: false, ..self.clone() }
    }
}

struct Explorer {
    player: Box<dyn Agent>,
    chance: f64,
    rng: Rng,
}

impl Agent for Explorer {
    fn choose(&mut self, game: &Game, limits: &Limits) -> Result<Choice, AgentError> {
        let mut choice = self.player.choose(game, limits)?;
        if self.rng.random_bool(self.chance.clamp(0.0, 1.0)) {
            choice.best.get_or_insert(choice.mv);
            choice.is_random = true;
            choice.mv = game.pick_move(|count| self.rng.random_range(0..count));
            choice.is_exploratory = true;
            choice.line.clear();
        }
        Ok(choice)
    }
}
