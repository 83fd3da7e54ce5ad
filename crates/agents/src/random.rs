//! The agent `random`.

use loa_core::{Game, Position, Rules, fast, with_cpu};
use rand::{Rng as _, RngCore, SeedableRng};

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

/// Plays seeded random games from the start, for `loa bench`, and counts their plies.
///
/// It is in this crate because a debug build optimises that, and not the command's.
pub fn random_plies(games: u32) -> u64 {
    let (start, rules, mut rng) = (Position::start(), Rules::STANDARD, Rng::seed_from_u64(0));
    let mut play = || {
        with_cpu!(|cpu| fast::playout(
            cpu,
            &start,
            &rules,
            rules.max_plies(),
            || rng.next_u32(),
            drop
        ))
    };
    (0..games).map(|_| u64::from(play().1)).sum()
}
