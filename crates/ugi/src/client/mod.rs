//! The agent kind `ugi`: another program as a player.

mod engine;
mod fen;
mod options;
mod process;
mod program;
mod restarts;
mod timer;
mod words;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use loa_agents::{
    Agent, AgentError, AgentKind, Choice, ConfigError, Limits, Param, Rng, Settings, Spawner,
    rand::RngCore,
};
use loa_core::Game;

use self::{engine::Engine, program::Program};

/// The agent kind `ugi`, which plays an outside program.
///
/// Preparing it starts nothing. Spawning it starts the program, or takes one that an earlier game
/// has finished with.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct UgiKind;

impl UgiKind {
    /// The kind, for [`Registry::with`](loa_agents::Registry::with).
    pub fn new() -> Self {
        Self
    }
}

impl AgentKind for UgiKind {
    fn name(&self) -> &str {
        "ugi"
    }

    fn summary(&self) -> &str {
        "An outside program that speaks the Universal Game Interface"
    }

    fn revision(&self) -> u32 {
        1
    }

    fn params(&self) -> Vec<Param> {
        let limits = [Param::depth(), Param::nodes(None), Param::movetime(Some(100)), Param::tc()];
        program::Options::params()
            .into_iter()
            .chain([Param::order(), Param::files()])
            .chain(limits)
            .collect()
    }

    fn prepare(&self, settings: &Settings) -> Result<Spawner, ConfigError> {
        let pool = Arc::new(Pool { program: Program::new(settings)?, idle: Mutex::default() });
        Ok(Spawner::fallible(move |mut rng| {
            let engine = Some(pool.engine_for_new_game(&mut rng)?);
            Ok(Player { pool: Arc::clone(&pool), engine, rng })
        }))
    }

    fn is_external(&self) -> bool {
        true
    }

    fn files(&self, settings: &Settings) -> Vec<String> {
        Program::new(settings).map(|program| program.named_paths()).unwrap_or_default()
    }
}

/// The running copies of one program that are between games.
struct Pool {
    program: Program,
    idle: Mutex<Vec<Engine>>,
}

impl Pool {
    fn idle(&self) -> MutexGuard<'_, Vec<Engine>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn engine_for_new_game(&self, rng: &mut Rng) -> Result<Engine, AgentError> {
        let seed = rng.next_u64();
        let used = self.idle().pop();
        // One that broke down between games has cost nobody a game, and is simply replaced.
        if let Some(mut engine) = used
            && engine.new_game(&self.program, seed).is_ok()
        {
            return Ok(engine);
        }
        restarts::judge(&self.program, Engine::start(&self.program, seed))
    }
}

struct Player {
    pool: Arc<Pool>,
    /// `None` after a forfeit.
    engine: Option<Engine>,
    rng: Rng,
}

impl Agent for Player {
    fn choose(&mut self, game: &Game, limits: &Limits) -> Result<Choice, AgentError> {
        let mut engine = match self.engine.take() {
            Some(engine) => engine,
            None => self.pool.engine_for_new_game(&mut self.rng)?,
        };
        let choice = engine.search(&self.pool.program, game, limits)?;
        self.engine = Some(engine);
        Ok(choice)
    }

    fn warnings(&self) -> Vec<String> {
        self.engine.iter().flat_map(|engine| engine.warnings(&self.pool.program)).collect()
    }
}

impl Drop for Player {
    fn drop(&mut self) {
        self.pool.idle().extend(self.engine.take());
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        self.idle().drain(..).for_each(Engine::quit);
    }
}
