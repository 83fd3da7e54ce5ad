//! The interpreter of the kind `script`, which loads a file and plays what it finds there.

use std::sync::{Arc, Mutex, PoisonError};

use loa::{Script, ScriptKind};
use loa_agents::{Agent, AgentEntry, AgentError, Choice, Limits, PreparedAgent, Rng, Spawner};
use loa_core::Game;
use loa_runner::Stopwatch;
use pyo3::{prelude::*, types::PyDict};

use super::{register::register, user_code::UserCode};
use crate::{
    batching::{Demand, is_in_coroutine},
    error::{bad_value, of_library},
    host::Host,
    settings::{Source, to_dict},
};

/// What the scripts of one call share.
struct Interpreter {
    host: Host,
    demand: Arc<Demand>,
    /// By path, so that a file is run once for all of its agents.
    modules: Py<PyDict>,
    /// Held by the script that is choosing a move. Python runs one at a time in any case, and a
    /// search that waited for another between its calls would lose that time from its clock.
    mover: Mutex<()>,
}

pub(super) fn kind(py: Python<'_>, host: &Host, demand: &Arc<Demand>) -> ScriptKind {
    let interpreter = Arc::new(Interpreter {
        host: host.clone(),
        demand: demand.clone(),
        modules: PyDict::new(py).unbind(),
        mover: Mutex::default(),
    });
    ScriptKind::new(move |script| {
        let lazy =
            LazyScript { script, interpreter: interpreter.clone(), loaded: Mutex::default() };
        Spawner::fallible(move |rng| lazy.spawn(rng))
    })
}

impl Interpreter {
    /// Runs the file, and prepares its object with the script's keys on top of its own.
    fn load(&self, py: Python<'_>, script: &Script) -> PyResult<PreparedAgent> {
        let arguments = (&self.modules, &script.file, &script.object, to_dict(py, &script.keys)?);
        let (table, code): (Source, Vec<UserCode>) =
            py.import("loa._scripts")?.call_method1("load", arguments)?.extract()?;
        let registry = register(loa::registry(), code, &self.host, &self.demand);
        let entry = AgentEntry::read(&table.read()?, &registry).map_err(of_library)?;
        let agent = entry.single(&registry).map_err(of_library)?;
        if agent.limits().clock.is_some() && script.keys.get("tc").is_none() {
            return Err(bad_value(format!(
                "{} has a `tc` that the referee cannot see; give it where the script is named",
                script.object
            )));
        }
        Ok(agent)
    }
}

/// A script that is run when its first agent is spawned.
struct LazyScript {
    script: Script,
    interpreter: Arc<Interpreter>,
    loaded: Mutex<Option<PreparedAgent>>,
}

impl LazyScript {
    fn spawn(&self, rng: Rng) -> Result<ScriptAgent, AgentError> {
        let mut loaded = self.loaded.lock().unwrap_or_else(PoisonError::into_inner);
        let prepared = match &mut *loaded {
            Some(prepared) => prepared,
            empty => {
                let (interpreter, script) = (self.interpreter.clone(), self.script.clone());
                empty.insert(self.interpreter.host.call(move |py| interpreter.load(py, &script))?)
            }
        };
        Ok(ScriptAgent {
            agent: prepared.spawn(rng)?,
            own_limits: prepared.limits().clone(),
            takes_depth: prepared.params().iter().any(|param| param.name() == "depth"),
            interpreter: self.interpreter.clone(),
        })
    }
}

struct ScriptAgent {
    agent: Box<dyn Agent>,
    own_limits: Limits,
    takes_depth: bool,
    interpreter: Arc<Interpreter>,
}

impl ScriptAgent {
    /// The limits that were asked for, or the object's own if none of those would end its search.
    fn limits(&self, asked: &Limits) -> Limits {
        let mut limits = asked.clone();
        let has_depth = asked.depth.is_some() && self.takes_depth;
        if !has_depth && asked.nodes.is_none() && !asked.is_timed() {
            let own = &self.own_limits;
            (limits.depth, limits.nodes, limits.movetime) = (own.depth, own.nodes, own.movetime);
        }
        limits
    }
}

impl Agent for ScriptAgent {
    fn choose(&mut self, game: &Game, limits: &Limits) -> Result<Choice, AgentError> {
        let limits = self.limits(limits);
        // A coroutine must hold no lock while it is suspended, and it never has a clock.
        if is_in_coroutine() {
            return self.agent.choose(game, &limits);
        }
        let stopwatch = Stopwatch::start();
        let _mover = self.interpreter.mover.lock().unwrap_or_else(PoisonError::into_inner);
        stopwatch.count_as_waiting(Default::default());
        self.agent.choose(game, &limits)
    }
}
