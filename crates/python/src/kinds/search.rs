//! The kind `python-mcts`: our tree search over a function that evaluates.

use std::sync::{Arc, Mutex, PoisonError};

use loa_agents::{
    AgentError, AgentKind, BatchEvaluator, ConfigError, ForeignCode, Leaf, Mcts, Param, Settings,
    Spawner, Value,
};

use super::user_code::{NO_CODE, UserCode, version_param};
use crate::{
    batching::{self, Demand, Evaluator},
    host::Host,
};

pub(super) const NAME: &str = "python-mcts";
const SUMMARY: &str = "Tree search over a Python function";

pub(super) struct SearchKind {
    search: Mcts,
    /// `None` for the kind that only reads manifests.
    code: Option<Arc<UserCode>>,
}

/// `None` if there is no code to call.
#[derive(Clone)]
struct PythonEvaluator(Option<Arc<Evaluator>>);

impl BatchEvaluator for PythonEvaluator {
    fn evaluate(&mut self, leaves: &mut [Leaf]) -> Result<(), AgentError> {
        match &self.0 {
            Some(evaluator) => batching::evaluate(evaluator, leaves),
            None => Err(AgentError::Failed(NO_CODE.to_owned())),
        }
    }
}

/// Makes an evaluator for each value of the code's own keys. Agents that differ only in their
/// search share one, and so share their batches.
struct Evaluators {
    code: Arc<UserCode>,
    most_rows: usize,
    host: Host,
    made: Mutex<Vec<Arc<Evaluator>>>,
}

impl Evaluators {
    fn get(&self, settings: &Settings) -> Result<Arc<Evaluator>, ConfigError> {
        let keys = self.code.own_keys(settings)?;
        let mut made = self.made.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(evaluator) = made.iter().find(|evaluator| evaluator.keys == keys) {
            return Ok(evaluator.clone());
        }
        let evaluator = Arc::new(Evaluator {
            agent: self.code.agent.clone(),
            name: self.code.name.clone(),
            keys,
            most_rows: self.most_rows,
            host: self.host.clone(),
        });
        made.push(evaluator.clone());
        Ok(evaluator)
    }
}

impl SearchKind {
    pub(super) fn new(code: UserCode, most_rows: usize, host: &Host, demand: &Arc<Demand>) -> Self {
        let (code, host, demand) = (Arc::new(code), host.clone(), demand.clone());
        let evaluators = Evaluators { code: code.clone(), most_rows, host, made: Mutex::default() };
        let build = move |settings: &Settings| {
            let leaves = settings.get("leaves").unwrap_or(1);
            demand.add(most_rows, leaves, settings.limits().is_timed());
            Ok(PythonEvaluator(Some(evaluators.get(settings)?)))
        };
        let search = Mcts::with_evaluator(&code.kind, SUMMARY, 0, code.params(), build);
        Self { search, code: Some(code) }
    }

    pub(super) fn stored() -> Self {
        let build = |_: &Settings| Ok(PythonEvaluator(None));
        let search = Mcts::with_evaluator(NAME, SUMMARY, 0, vec![version_param()], build);
        Self { search, code: None }
    }
}

impl AgentKind for SearchKind {
    fn name(&self) -> &str {
        self.search.name()
    }

    fn summary(&self) -> &str {
        SUMMARY
    }

    fn revision(&self) -> u32 {
        self.search.revision()
    }

    fn params(&self) -> Vec<Param> {
        self.search.params()
    }

    fn prepare(&self, settings: &Settings) -> Result<Spawner, ConfigError> {
        self.search.prepare(settings)
    }

    fn is_reproducible(&self) -> bool {
        false
    }

    fn foreign_code(&self) -> Option<&dyn ForeignCode> {
        Some(self)
    }
}

impl ForeignCode for SearchKind {
    fn stored_name(&self) -> &str {
        NAME
    }

    fn other_param(&self, key: &str, value: &Value) -> Option<Param> {
        let is_evaluators = self.code.is_none() && !key.starts_with("const.");
        is_evaluators.then(|| loa::user_param(key, value))
    }

    fn digest(&self) -> Option<(String, String)> {
        self.code.as_ref()?.digest.clone()
    }
}

/// The keys of the search, which are not passed on to an evaluator.
#[pyo3::pyfunction]
pub(crate) fn search_keys() -> Vec<&'static str> {
    SearchKind::stored().params().iter().map(Param::name).chain(["preset", "const"]).collect()
}
