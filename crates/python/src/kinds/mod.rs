//! The kinds of agent that call Python.

mod player;
mod register;
mod script;
mod search;
mod user_code;

use std::sync::Arc;

use loa_agents::Registry;
use pyo3::prelude::*;

use self::{player::PlayerKind, search::SearchKind};
pub(crate) use self::{player::limits_for_python, search::search_keys, user_code::UserCode};
use crate::{
    batching::Demand,
    host::{Exceptions, Server},
};

/// Whether the agents of a stored kind play by the user's Python.
pub(crate) fn calls_python(kind: &str) -> bool {
    [player::NAME, search::NAME, loa::ScriptKind::NAME].contains(&kind)
}

/// What one call from Python plays with: every kind of agent, and the way back to the caller.
pub(crate) struct Runtime {
    pub(crate) server: Server,
    pub(crate) registry: Registry,
    pub(crate) demand: Arc<Demand>,
}

impl Runtime {
    /// The built-in kinds, scripts, and a kind for each of the call's `Player`s and `Mcts`es.
    pub(crate) fn new(py: Python<'_>, code: Vec<UserCode>) -> Self {
        let mut this = Self::with_scripts(py, Exceptions::Raised);
        // These cannot play. They say which keys a stored agent's kind has gained since.
        let registry = this.registry.with(PlayerKind::stored()).with(SearchKind::stored());
        this.registry = register::register(registry, code, &this.server.host, &this.demand);
        this
    }

    /// The built-in kinds and scripts.
    pub(crate) fn with_scripts(py: Python<'_>, exceptions: Exceptions) -> Self {
        let (server, demand) = (Server::new(exceptions), Arc::<Demand>::default());
        let registry = loa::registry().with(script::kind(py, &server.host, &demand));
        Self { server, registry, demand }
    }
}
