//! The kind `python`: a function that chooses moves.

use std::sync::Arc;

use loa_agents::{
    Agent, AgentError, AgentKind, AgentSpec, Choice, ConfigError, ForeignCode, Limits, Param,
    Settings, Spawner, Value, rand::Rng as _,
};
use pyo3::{prelude::*, types::PyDict};

use super::user_code::{NO_CODE, UserCode, version_param};
use crate::{choice::read_answer, game::Game, host::Host, settings::to_dict};

pub(super) const NAME: &str = "python";

pub(super) struct PlayerKind {
    /// `None` for the kind that only reads manifests.
    function: Option<Arc<Function>>,
}

struct Function {
    code: UserCode,
    host: Host,
}

impl PlayerKind {
    pub(super) fn new(code: UserCode, host: &Host) -> Self {
        Self { function: Some(Arc::new(Function { code, host: host.clone() })) }
    }

    pub(super) fn stored() -> Self {
        Self { function: None }
    }

    fn code(&self) -> Option<&UserCode> {
        self.function.as_ref().map(|function| &function.code)
    }
}

impl AgentKind for PlayerKind {
    fn name(&self) -> &str {
        self.code().map_or(NAME, |code| &code.kind)
    }

    fn summary(&self) -> &str {
        "A Python function"
    }

    fn revision(&self) -> u32 {
        1
    }

    fn params(&self) -> Vec<Param> {
        let limits = vec![Param::depth(), Param::nodes(None), Param::movetime(None), Param::tc()];
        [limits, self.code().map_or_else(|| vec![version_param()], UserCode::params)].concat()
    }

    fn prepare(&self, settings: &Settings) -> Result<Spawner, ConfigError> {
        let Some(function) = self.function.clone() else {
            return Ok(loa::unplayable(NO_CODE));
        };
        let keys = Arc::new(function.code.own_keys(settings)?);
        Ok(Spawner::new(move |mut rng| Player {
            function: function.clone(),
            keys: keys.clone(),
            seed: rng.random(),
            turn: None,
        }))
    }

    fn is_reproducible(&self) -> bool {
        false
    }

    fn foreign_code(&self) -> Option<&dyn ForeignCode> {
        Some(self)
    }
}

impl ForeignCode for PlayerKind {
    fn stored_name(&self) -> &str {
        NAME
    }

    fn other_param(&self, key: &str, value: &Value) -> Option<Param> {
        self.function.is_none().then(|| loa::user_param(key, value))
    }

    fn digest(&self) -> Option<(String, String)> {
        self.code()?.digest.clone()
    }
}

/// The function in one game.
struct Player {
    function: Arc<Function>,
    keys: Arc<AgentSpec>,
    seed: u128,
    /// The game's `loa.Turn`, or Python's None if the function takes none. Made at the first move.
    turn: Option<Py<PyAny>>,
}

impl Agent for Player {
    fn choose(&mut self, game: &loa_core::Game, limits: &Limits) -> Result<Choice, AgentError> {
        let (function, keys) = (self.function.clone(), self.keys.clone());
        let (seed, turn) = (self.seed, self.turn.take());
        let (game, limits) = (Box::new(game.clone()), limits.clone());
        let (choice, turn) = self.function.host.call(move |py| {
            let agent = function.code.agent.bind(py);
            let turn = match turn {
                Some(turn) => turn.into_bound(py),
                None => agent.call_method1("_new_turn", (to_dict(py, &keys)?, seed))?,
            };
            // It gets a copy of the game, so it may try moves out.
            let arguments = (Game(game.clone()), &turn, limits_for_python(py, &limits)?);
            let answer = agent.call_method1("_answer", arguments)?;
            Ok((read_answer(&function.code.name, &game, &answer)?, turn.unbind()))
        })?;
        self.turn = Some(turn);
        Ok(choice)
    }
}

/// The attributes of a `loa.Turn` that may change from move to move.
pub(crate) fn limits_for_python<'py>(
    py: Python<'py>,
    limits: &Limits,
) -> PyResult<Bound<'py, PyDict>> {
    let dict = PyDict::new(py);
    dict.set_item("depth", limits.depth)?;
    dict.set_item("nodes", limits.nodes)?;
    dict.set_item("movetime", limits.movetime.map(|time| time.as_millis() as u64))?;
    dict.set_item("clock", limits.clock.map(|clock| clock.left.as_secs_f64()))?;
    dict.set_item("increment", limits.clock.map(|clock| clock.increment.as_secs_f64()))?;
    Ok(dict)
}
