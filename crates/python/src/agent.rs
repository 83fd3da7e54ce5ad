//! Asking one agent for a move.

use std::sync::{Mutex, MutexGuard, TryLockError};

use loa_agents::{Agent, AgentEntry, PreparedAgent, Rng, rand::SeedableRng};
use pyo3::{prelude::*, types::PyDict};

use crate::{
    choice::ChoiceFields,
    error::{bad_value, failure, of_library},
    fork::PerProcess,
    game::Game,
    host::Server,
    kinds::{Runtime, UserCode, limits_for_python},
    settings::Source,
};

/// One agent's state from move to move.
#[pyclass(module = "loa._loa", frozen)]
pub(crate) struct Chooser {
    /// The agent's, or that which the agents of a sweep share.
    #[pyo3(get)]
    name: String,
    server: Server,
    seed: u64,
    /// `None` if the settings make several agents.
    state: Option<Mutex<PerProcess<State>>>,
}

struct State {
    prepared: PreparedAgent,
    /// Made at the first move, since an outside engine is a process.
    agent: Option<Box<dyn Agent>>,
}

impl State {
    fn after_fork(&mut self) -> PyResult<Self> {
        let agent = self.agent.take_if(|_| !self.prepared.is_external());
        Ok(Self { prepared: prepared_again(&self.prepared)?, agent })
    }
}

/// The same agent, sharing no outside engine with the first.
pub(crate) fn prepared_again(agent: &PreparedAgent) -> PyResult<PreparedAgent> {
    match agent.is_external() {
        true => agent.with_spec(agent.given()).map_err(bad_value),
        false => Ok(agent.clone()),
    }
}

/// Takes a lock, or raises `busy`. Waiting could deadlock code that the holder has called.
pub(crate) fn try_lock<'a, T>(mutex: &'a Mutex<T>, busy: &str) -> PyResult<MutexGuard<'a, T>> {
    match mutex.try_lock() {
        Ok(guard) => Ok(guard),
        Err(TryLockError::Poisoned(poisoned)) => Ok(poisoned.into_inner()),
        Err(TryLockError::WouldBlock) => Err(failure(busy)),
    }
}

impl Chooser {
    /// The state in which to choose a move in `game`.
    fn lock(&self, game: &loa_core::Game) -> PyResult<MutexGuard<'_, PerProcess<State>>> {
        if let Some(outcome) = game.outcome() {
            return Err(bad_value(format!("there is no move to choose: {outcome}")));
        }
        let Some(state) = &self.state else {
            return Err(bad_value("a sweep is several agents; give each key one value to choose"));
        };
        try_lock(state, "this agent is already choosing a move; give each thread its own copy")
    }
}

#[pymethods]
impl Chooser {
    /// Checks the settings of every agent that the table makes.
    #[new]
    fn new(py: Python<'_>, table: Source, code: Vec<UserCode>, seed: u64) -> PyResult<Self> {
        let Runtime { server, registry, .. } = Runtime::new(py, code);
        let entry = AgentEntry::read(&table.read()?, &registry).map_err(of_library)?;
        let entrants = entry.expand(&registry).map_err(of_library)?;
        let name =
            entrants[0].sweep.as_ref().map_or(&entrants[0].name, |point| &point.base).clone();
        let state = match entrants.as_slice() {
            [only] => Some(State { prepared: only.agent.clone(), agent: None }),
            _ => None,
        };
        Ok(Self {
            name,
            server,
            seed,
            state: state.map(|state| Mutex::new(PerProcess::new(state))),
        })
    }

    fn limits<'py>(&self, py: Python<'py>, game: &Game) -> PyResult<Bound<'py, PyDict>> {
        limits_for_python(py, self.lock(&game.0)?.get(State::after_fork)?.prepared.limits())
    }

    fn choose(&self, game: &Bound<Game>, tree: u32) -> PyResult<ChoiceFields> {
        let (py, game) = (game.py(), game.try_borrow()?.0.clone());
        let mut state = self.lock(&game)?;
        let State { prepared, agent } = state.get(State::after_fork)?;
        let limits =
            prepared.limits().clone().with_stop(self.server.host.stop.clone()).with_tree(tree);
        // After an exception the next move starts with a new agent.
        let kept = agent.take();
        let (kept, choice) = self.server.run(py, || {
            let mut agent = match kept {
                Some(agent) => agent,
                None => prepared.spawn(Rng::seed_from_u64(self.seed)).map_err(failure)?,
            };
            let choice = agent.choose(&game, &limits).map_err(failure)?;
            Ok((agent, choice))
        })?;
        *agent = Some(kept);
        Ok(choice.into())
    }
}
