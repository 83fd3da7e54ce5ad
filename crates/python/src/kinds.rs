//! The kinds of agent that call Python.

use std::{mem::take, path::Path, sync::Arc};

use loa_agents::{
    Agent, AgentError, AgentKind, AgentSpec, BatchEvaluator, Choice, ConfigError, Leaf, Limits,
    Mcts, Param, PreparedAgent, Registry, Settings, Spawner,
};
use loa_core::{Move, Position};
use numpy::{PyReadonlyArray1, PyReadonlyArray2};
use pyo3::prelude::*;

use crate::{
    arrays::observe,
    error::bad_value,
    game::{Game, read_move},
    host::Host,
    lanes,
};

const PLAYER: &str = "python";
const SEARCH: &str = "python-mcts";

/// An agent as the package hands it over. With no `function`, `kind` is a built-in agent's text.
#[pyclass(module = "loa._loa", frozen)]
pub(crate) struct Entrant {
    pub(crate) kind: String,
    pub(crate) name: Option<String>,
    pub(crate) function: Option<Arc<Py<PyAny>>>,
    settings: Vec<(String, String)>,
}

#[pymethods]
impl Entrant {
    #[new]
    fn new(
        kind: String,
        name: Option<String>,
        function: Option<Py<PyAny>>,
        settings: Vec<(String, String)>,
    ) -> Self {
        Self { kind, name, function: function.map(Arc::new), settings }
    }
}

impl Entrant {
    /// Prepares it, and adds its kind to `registry` if it calls Python.
    pub(crate) fn prepare(&self, host: &Host, registry: &mut Registry) -> PyResult<PreparedAgent> {
        if let Some(callable) = self.function.clone() {
            let (host, name) = (host.clone(), self.name.clone().unwrap_or_default());
            let (function, is_search) =
                (Arc::new(Function { callable, host, name }), self.kind == SEARCH);
            *registry = registry.clone().with(PythonKind::new(function, is_search));
        }
        let spec: AgentSpec = self.kind.parse().map_err(bad_value)?;
        let spec =
            self.settings.iter().fold(spec, |spec, (key, value)| spec.with(key, value.as_str()));
        registry.prepare(&spec, Path::new("")).map_err(bad_value)
    }
}

/// The user's function.
pub(crate) struct Function {
    callable: Arc<Py<PyAny>>,
    host: Host,
    name: String,
}

/// A leaf's own parts, on their way to Python and back.
#[derive(Clone)]
pub(crate) struct Query {
    position: Position,
    moves: Vec<Move>,
    value: f32,
    logits: Vec<f32>,
}

impl Function {
    /// The package has wrapped the function, and checks what it returns.
    pub(crate) fn evaluate(&self, mut queries: Vec<Query>) -> Result<Vec<Query>, AgentError> {
        let callable = self.callable.clone();
        self.host.call(move |py| {
            // Only a book can mix boards, and the rows of one array cannot.
            for batch in queries.chunk_by_mut(|a, b| a.position.size() == b.position.size()) {
                let arrays =
                    observe(py, batch[0].position.size(), batch.iter().map(|it| &it.position))?;
                let (values, logits): (PyReadonlyArray1<f32>, PyReadonlyArray2<f32>) =
                    callable.bind(py).call1(arrays)?.extract()?;
                let (values, logits) = (values.as_array(), logits.as_array());
                for ((query, &value), row) in batch.iter_mut().zip(values).zip(logits.rows()) {
                    query.value = value;
                    for (logit, mv) in query.logits.iter_mut().zip(&query.moves) {
                        *logit = row[mv.action().index()];
                    }
                }
            }
            Ok(queries)
        })
    }
}

#[derive(Clone)]
struct Caller(Arc<Function>);

/// The function as a search's evaluator.
#[derive(Clone)]
struct Asker {
    function: Arc<Function>,
    /// Empty between calls. Keeping it saves an allocation for each leaf.
    queries: Vec<Query>,
}

impl BatchEvaluator for Asker {
    fn evaluate(&mut self, leaves: &mut [Leaf]) -> Result<(), AgentError> {
        let query = |leaf: &mut Leaf| Query {
            position: leaf.position,
            moves: take(&mut leaf.moves),
            value: leaf.value,
            logits: take(&mut leaf.logits),
        };
        self.queries.extend(leaves.iter_mut().map(query));
        self.queries = lanes::evaluate(&self.function, take(&mut self.queries))?;
        let answers = self.queries.drain(..);
        for (leaf, Query { moves, value, logits, .. }) in leaves.iter_mut().zip(answers) {
            (leaf.moves, leaf.value, leaf.logits) = (moves, value, logits);
        }
        Ok(())
    }
}

impl Agent for Caller {
    fn choose(&mut self, game: &loa_core::Game, _: &Limits) -> Result<Choice, AgentError> {
        let (function, game) = (self.0.clone(), game.clone());
        self.0.host.call(move |py| {
            // It gets a copy, so it may try moves out.
            let given = function.callable.bind(py).call1((Game(game.clone().into()),))?;
            let mv = read_move(&game, &given).map_err(|error| {
                let place = format!("{}, in {}: {}", function.name, game.fen(), error.value(py));
                PyErr::from_type(error.get_type(py), place)
            })?;
            Ok(mv.into())
        })
    }
}

/// A function that chooses moves, or the tree search over one that evaluates.
struct PythonKind {
    caller: Caller,
    search: Option<Mcts>,
}

fn version() -> Param {
    Param::text("").named("version", "The user's word for which code and weights these are")
}

impl PythonKind {
    fn new(function: Arc<Function>, is_search: bool) -> Self {
        let caller = Caller(function.clone());
        let build =
            move |_: &Settings| Ok(Asker { function: function.clone(), queries: Vec::new() });
        let summary = "Tree search over a Python function";
        Self {
            caller,
            search: is_search
                .then(|| Mcts::with_evaluator(SEARCH, summary, 0, vec![version()], build)),
        }
    }
}

impl AgentKind for PythonKind {
    fn name(&self) -> &str {
        self.search.as_ref().map_or(PLAYER, Mcts::name)
    }

    fn summary(&self) -> &str {
        self.search.as_ref().map_or("A Python function", Mcts::summary)
    }

    fn revision(&self) -> u32 {
        self.search.as_ref().map_or(1, Mcts::revision)
    }

    fn params(&self) -> Vec<Param> {
        self.search.as_ref().map_or_else(|| vec![version()], Mcts::params)
    }

    fn prepare(&self, settings: &Settings) -> Result<Spawner, ConfigError> {
        let caller = self.caller.clone();
        self.search.as_ref().map_or_else(
            || Ok(Spawner::new(move |_| caller.clone())),
            |search| search.prepare(settings),
        )
    }

    fn is_reproducible(&self) -> bool {
        false
    }
}
