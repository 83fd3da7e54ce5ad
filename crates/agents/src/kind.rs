//! What a kind of agent must say of itself.

use std::sync::Arc;

use crate::{Agent, AgentError, ConfigError, Param, Rng, Settings, Value};

/// A family of agents that share code and differ in their parameters.
pub trait AgentKind: Send + Sync + 'static {
    /// The name in `KIND:key=value` and in `kind = "..."`.
    fn name(&self) -> &str;

    /// What it does, in one line.
    fn summary(&self) -> &str;

    /// A number that must rise whenever the same settings and seed could give another move.
    fn revision(&self) -> u32;

    /// Its parameters.
    fn params(&self) -> Vec<Param>;

    /// Does the work that all games with these settings share.
    fn prepare(&self, settings: &Settings) -> Result<Spawner, ConfigError>;

    /// Whether it starts another program, whose games cannot be promised to repeat.
    fn is_external(&self) -> bool {
        false
    }

    /// Whether its settings and the seed decide its play, so that a folder can play its games again.
    fn is_reproducible(&self) -> bool {
        !self.is_external()
    }

    /// How many threads it keeps busy while it chooses a move. A run plays that many times fewer
    /// games at once, and with more than one its games are not expected to repeat.
    fn threads(&self, _settings: &Settings) -> usize {
        1
    }

    /// Whether, with these settings, no move depends on the seed.
    fn is_deterministic(&self, _settings: &Settings) -> bool {
        false
    }

    /// The paths, from [`Settings::base_dir`], that may name files on which its play depends. A
    /// folder keeps the hash of each that exists, and notices when one changes.
    fn files(&self, _settings: &Settings) -> Vec<String> {
        Vec::new()
    }

    /// What else there is to know of a kind that runs the user's Python code.
    #[doc(hidden)]
    fn foreign_code(&self) -> Option<&dyn ForeignCode> {
        None
    }
}

/// A kind that runs the user's code in another language.
pub trait ForeignCode {
    /// The name that folders keep. Each Python function is a kind of its own, and they share one.
    fn stored_name(&self) -> &str;

    /// Declares a key that [`AgentKind::params`] does not list, and that is passed on to the code.
    fn other_param(&self, key: &str, value: &Value) -> Option<Param>;

    /// What was hashed and its hash, for code that is in no file. Folders watch it as they do files.
    fn digest(&self) -> Option<(String, String)> {
        None
    }
}

type Spawn = dyn Fn(Rng) -> Result<Box<dyn Agent>, AgentError> + Send + Sync;

/// Makes a fresh agent for each game. No state that affects play may pass between them.
#[derive(Clone)]
pub struct Spawner(pub(crate) Arc<Spawn>);

impl Spawner {
    /// A spawner that calls `spawn` with each game's generator.
    pub fn new<A: Agent + 'static>(spawn: impl Fn(Rng) -> A + Send + Sync + 'static) -> Self {
        Self::fallible(move |rng| Ok(spawn(rng)))
    }

    /// The same, for agents that can fail to start.
    pub fn fallible<A: Agent + 'static>(
        spawn: impl Fn(Rng) -> Result<A, AgentError> + Send + Sync + 'static,
    ) -> Self {
        Self(Arc::new(move |rng| Ok(Box::new(spawn(rng)?))))
    }
}
