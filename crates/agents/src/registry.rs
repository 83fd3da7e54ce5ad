//! Kinds of agent, and the way from a spec to a player.

use std::{path::Path, sync::Arc};

use loa_core::did_you_mean;

use crate::{
    Agent, AgentEntry, AgentError, AgentSpec, AlphaBeta, ConfigError, Param, PreparedAgent, Rng,
    Settings, greedy::GreedyKind, mcts::MctsKind, random::RandomKind,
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

    /// Whether, with these settings, no move depends on the seed.
    fn is_deterministic(&self, _settings: &Settings) -> bool {
        false
    }

    /// The paths, from [`Settings::base_dir`], that may name files on which its play depends. A
    /// folder keeps the hash of each that exists, and notices when one changes.
    fn files(&self, _settings: &Settings) -> Vec<String> {
        Vec::new()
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
        self.find(name).map(Arc::as_ref)
    }

    fn find(&self, name: &str) -> Result<&Arc<dyn AgentKind>, ConfigError> {
        self.kinds.iter().find(|kind| kind.name().eq_ignore_ascii_case(name.trim())).ok_or_else(
            || {
                let hint = did_you_mean(name, self.kinds().map(AgentKind::name));
                ConfigError::new(format!("unknown agent kind {name:?}{hint}")).at("kind")
            },
        )
    }

    /// The keys that a kind accepts: its own parameters, and `preset` if it has presets.
    pub fn params(&self, kind: &str) -> Result<Vec<Param>, ConfigError> {
        Ok(Settings::with_preset(self.kind(kind)?.params()))
    }

    /// Whether a kind [is deterministic](AgentKind::is_deterministic) with its default settings.
    pub fn is_deterministic(&self, kind: &str) -> Result<bool, ConfigError> {
        let defaults =
            Settings::resolve(&AgentSpec::new(kind), &self.params(kind)?, Path::new(""))?;
        Ok(self.kind(kind)?.is_deterministic(&defaults))
    }

    /// Checks a spec and loads its files, whose paths are relative to `base_dir`.
    ///
    /// The spec's kind may be an agent's `.toml` file, and its keys then apply on top.
    pub fn prepare(&self, spec: &AgentSpec, base_dir: &Path) -> Result<PreparedAgent, ConfigError> {
        match AgentEntry::is_file(spec.kind()) {
            true => Ok(AgentEntry::from_spec(spec, base_dir, self)?.single(self)?),
            false => self.prepare_within(spec, base_dir, Path::new("")),
        }
    }

    /// Prepares a kind whose paths start from `subfolder` of `base_dir`.
    pub(crate) fn prepare_within(
        &self,
        spec: &AgentSpec,
        base_dir: &Path,
        subfolder: &Path,
    ) -> Result<PreparedAgent, ConfigError> {
        PreparedAgent::new(self.find(spec.kind())?.clone(), spec, base_dir, subfolder)
    }
}
