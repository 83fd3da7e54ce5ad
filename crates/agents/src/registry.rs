//! Kinds of agent, and the way from a spec to a player.

use std::{fmt, path::Path, sync::Arc};

use loa_core::did_you_mean;

use crate::{
    Agent, AgentError, AgentSpec, AlphaBeta, ConfigError, Limits, Param, Rng, Settings,
    greedy::GreedyKind, mcts::MctsKind, random::RandomKind,
};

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
}

type Spawn = dyn Fn(Rng) -> Result<Box<dyn Agent>, AgentError> + Send + Sync;

/// Makes a fresh agent for each game. No state that affects play may pass between them.
#[derive(Clone)]
pub struct Spawner(Arc<Spawn>);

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

/// An agent whose settings are checked and loaded. Cloning it is cheap.
#[derive(Clone)]
pub struct PreparedAgent {
    spec: Arc<AgentSpec>,
    revision: u32,
    limits: Limits,
    is_external: bool,
    spawner: Spawner,
}

impl PreparedAgent {
    /// Its spec with every default and weight written out, so that it needs no file.
    pub fn spec(&self) -> &AgentSpec {
        &self.spec
    }

    /// Its kind's [`revision`](AgentKind::revision).
    pub fn revision(&self) -> u32 {
        self.revision
    }

    /// The limits to pass to [`Agent::choose`].
    pub fn limits(&self) -> &Limits {
        &self.limits
    }

    /// Whether it starts another program.
    pub fn is_external(&self) -> bool {
        self.is_external
    }

    /// Whether a seed decides its play: it watches no clock and starts no program.
    pub fn is_reproducible(&self) -> bool {
        self.limits.movetime.is_none() && !self.is_external
    }

    /// A player for one game.
    pub fn spawn(&self, rng: Rng) -> Result<Box<dyn Agent>, AgentError> {
        (self.spawner.0)(rng)
    }
}

impl fmt::Debug for PreparedAgent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "PreparedAgent({})", self.spec)
    }
}

/// The agent kinds that a program knows.
#[derive(Clone)]
pub struct Registry {
    kinds: Vec<Arc<dyn AgentKind>>,
}

impl Registry {
    /// `random`, `greedy`, `alphabeta` and `mcts`.
    pub fn builtin() -> Self {
        Self { kinds: Vec::new() }
            .with(RandomKind)
            .with(GreedyKind)
            .with(AlphaBeta::builtin())
            .with(MctsKind)
    }

    /// This registry and one more kind, which replaces any of the same name.
    #[must_use]
    pub fn with(mut self, kind: impl AgentKind) -> Self {
        self.kinds.retain(|known| known.name() != kind.name());
        self.kinds.push(Arc::new(kind));
        self
    }

    /// Every kind, in the order of registration.
    pub fn kinds(&self) -> impl Iterator<Item = &dyn AgentKind> {
        self.kinds.iter().map(Arc::as_ref)
    }

    /// The kind of this name.
    pub fn kind(&self, name: &str) -> Result<&dyn AgentKind, ConfigError> {
        self.kinds().find(|kind| kind.name().eq_ignore_ascii_case(name.trim())).ok_or_else(|| {
            let hint = did_you_mean(name, self.kinds().map(AgentKind::name));
            ConfigError::new(format!("unknown agent kind {name:?}{hint}")).at("kind")
        })
    }

    /// The keys that a kind accepts: its own parameters, and `preset` if it has presets.
    pub fn params(&self, kind: &str) -> Result<Vec<Param>, ConfigError> {
        Ok(Settings::with_preset(self.kind(kind)?.params()))
    }

    /// Checks a spec and loads its files, whose paths are relative to `base_dir`.
    pub fn prepare(&self, spec: &AgentSpec, base_dir: &Path) -> Result<PreparedAgent, ConfigError> {
        let kind = self.kind(spec.kind())?;
        let settings = Settings::resolve(spec, &self.params(spec.kind())?, base_dir)?;
        Ok(PreparedAgent {
            spec: Arc::new(settings.to_spec(kind.name())),
            revision: kind.revision(),
            limits: settings.limits(),
            is_external: kind.is_external(),
            spawner: kind.prepare(&settings)?,
        })
    }
}
