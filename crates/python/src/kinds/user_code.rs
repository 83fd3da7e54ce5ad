//! A `Player` or an `Mcts`, as the package hands it over.

use std::sync::Arc;

use loa_agents::{AgentSpec, ConfigError, Param, Settings};
use pyo3::prelude::*;

use crate::settings::value_of;

/// The attributes of `loa._agents.UserCode`.
#[derive(FromPyObject)]
pub(crate) struct UserCode {
    /// The `kind` by which the call's settings name it.
    pub(super) kind: String,
    pub(crate) name: String,
    /// The agent, or a weak proxy for it where the agent itself holds what is made from this.
    #[pyo3(from_py_with = shared)]
    pub(super) agent: Arc<Py<PyAny>>,
    /// The most rows in a call of an evaluator, or `None` if the code chooses moves.
    pub(super) batch: Option<usize>,
    /// The keys that are passed on to the code.
    #[pyo3(from_py_with = params)]
    own_params: Vec<Param>,
    pub(super) digest: Option<(String, String)>,
    pub(crate) has_version: bool,
}

fn shared(agent: &Bound<PyAny>) -> PyResult<Arc<Py<PyAny>>> {
    Ok(Arc::new(agent.clone().unbind()))
}

/// Each key comes with a value of its type.
fn params(examples: &Bound<PyAny>) -> PyResult<Vec<Param>> {
    let examples: Vec<(String, Bound<PyAny>)> = examples.extract()?;
    examples.iter().map(|(key, value)| Ok(loa::user_param(key, &value_of(value)?))).collect()
}

pub(super) fn version_param() -> Param {
    Param::text("").named("version", "The user's word for which code and weights these are")
}

/// What preparing an agent from a folder's manifest gives when it is asked to play.
pub(super) const NO_CODE: &str = "a folder does not hold this agent's code, so it cannot play";

impl UserCode {
    /// `version`, and the code's own keys.
    pub(super) fn params(&self) -> Vec<Param> {
        [vec![version_param()], self.own_params.clone()].concat()
    }

    /// One agent's values of the code's own keys.
    pub(super) fn own_keys(&self, settings: &Settings) -> Result<AgentSpec, ConfigError> {
        let (all, mut own) = (settings.to_spec(&self.kind), AgentSpec::new(&self.kind));
        for key in self.own_params.iter().map(Param::name) {
            let missing = || ConfigError::new(format!("{key} is required")).at(key);
            own = own.with(key, all.get(key).cloned().ok_or_else(missing)?);
        }
        Ok(own)
    }
}
