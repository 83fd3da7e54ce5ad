//! The kinds of agent that a program knows.

use std::{path::Path, sync::Arc};

use loa_core::did_you_mean;

use crate::{
    AgentKind, AgentSpec, AlphaBeta, ConfigError, Mcts, Param, PreparedAgent, Settings,
    greedy::GreedyKind, random::RandomKind,
};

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
            .with(Mcts::builtin())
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
                let hint = match name.ends_with(".py") {
                    true => format!("; a Python function is script:file={name},object=FUNCTION"),
                    false => did_you_mean(name, self.kinds().map(AgentKind::name)),
                };
                ConfigError::new(format!("unknown agent kind {name:?}{hint}")).at("kind")
            },
        )
    }

    /// The keys that a kind accepts: its own parameters, and `preset` if it has presets.
    pub fn params(&self, kind: &str) -> Result<Vec<Param>, ConfigError> {
        Ok(Settings::with_preset(self.kind(kind)?.params()))
    }

    /// As [`prepare_within`](Self::prepare_within), but a key that `may_drop` allows is left out,
    /// and not refused, if the others leave it without effect.
    pub(crate) fn prepare_dropping_idle(
        &self,
        mut spec: AgentSpec,
        base_dir: &Path,
        subfolder: &Path,
        may_drop: impl Fn(&str) -> bool,
    ) -> Result<PreparedAgent, ConfigError> {
        loop {
            match self.prepare_within(&spec, base_dir, subfolder) {
                Err(error) if error.is_about_idle_key => match error.key() {
                    Some(key) if may_drop(key) && spec.get(key).is_some() => {
                        spec = spec.without(key)
                    }
                    _ => return Err(error),
                },
                prepared => return prepared,
            }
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
