//! A number that SPSA tunes.

use std::collections::BTreeMap;

use loa_agents::{AgentSpec, FromValue, ParamType, Registry, Value, Weights};
use loa_core::did_you_mean;
use loa_files::plain_key;
use serde::{Deserialize, Serialize};

use crate::setup::WEIGHTS;

/// The bounds of an entry of a table, such as an outside engine's option, which declares none.
const MOST_IN_TABLE: f64 = 1e9;
const MOST_WEIGHT: f64 = 1e5;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Parameter {
    pub(super) key: String,
    pub(super) integer: bool,
    pub(super) start: f64,
    pub(super) min: f64,
    pub(super) max: f64,
    pub(super) step: f64,
    pub(super) rate: f64,
}

impl Parameter {
    /// The parameter of `agent` with this name, with the range and step that its kind declares.
    pub(super) fn declared(
        name: &str,
        rate: f64,
        agent: &AgentSpec,
        registry: &Registry,
    ) -> Result<Self, String> {
        if let Some(entry) = TableEntry::find(name, agent) {
            return Self::of_table(name, rate, &entry);
        }
        let (key, kind) = (plain_key(&name.replace(' ', "")), agent.kind());
        let weights = agent.get(WEIGHTS).and_then(Weights::from_value);
        if let (Some(weight), Some(weights)) = (key.strip_prefix("weight."), weights) {
            let start = weights.get(weight).map_err(|error| error.to_string())?;
            let (min, max, step) = (-MOST_WEIGHT, MOST_WEIGHT, (start.abs() / 5.0).max(1.0));
            return Ok(Self { key, integer: false, start, min, max, step, rate });
        }
        if let Some(start) =
            agent.get(&key).filter(|_| key.starts_with("const.")).and_then(Value::as_number)
        {
            // A formula's constants come in all sizes, so only one of 0 gets a step of a fixed size.
            let step = if start == 0.0 { 0.1 } else { start.abs() / 5.0 };
            return Ok(Self { key, integer: false, start, min: -1e9, max: 1e9, step, rate });
        }
        let params = registry.params(kind).map_err(|error| error.to_string())?;
        let Some(param) = params.iter().find(|param| param.name() == key) else {
            if let Some(passed_on) = agent.get(&key) {
                let parameter = Self::undeclared(&key, rate, passed_on);
                return parameter
                    .ok_or_else(|| format!("SPSA tunes numbers, and {key} is not one"));
            }
            let constants =
                agent.settings().map(|(key, _)| key).filter(|key| key.starts_with("const."));
            let hint = did_you_mean(&key, constants.chain(params.iter().map(|param| param.name())));
            return Err(format!("{kind} has no parameter {name:?}{hint}"));
        };
        let (integer, min, max) = match param.accepts() {
            ParamType::Integer(range) => (true, *range.start() as f64, *range.end() as f64),
            ParamType::Number(range) => (false, *range.start(), *range.end()),
            ParamType::Weights => return Err("name each weight to tune, as weight.NAME".to_owned()),
            other => return Err(format!("SPSA tunes numbers, and {key} takes {other}")),
        };
        let Some(start) = agent.get(&key).and_then(Value::as_number) else {
            return Err(format!("{key} needs a starting value in [agent]"));
        };
        let guess = if param.is_limit() { start / 5.0 } else { (max - min) / 20.0 };
        let step = param.tuning_step().unwrap_or(if integer { guess.max(1.0) } else { guess });
        Ok(Self { key, integer, start, min, max, step, rate })
    }

    fn of_table(name: &str, rate: f64, entry: &TableEntry<'_>) -> Result<Self, String> {
        let value = entry.table.get(entry.name);
        value.and_then(|value| Self::undeclared(name, rate, value)).ok_or_else(|| {
            format!("{} needs a starting number in [agent]'s {}", entry.name, entry.key)
        })
    }

    /// A number with no declared range, such as an outside engine's option or a script's own key.
    fn undeclared(name: &str, rate: f64, value: &Value) -> Option<Self> {
        let start = value.as_number().filter(|start| start.abs() <= MOST_IN_TABLE)?;
        let integer =
            !matches!(value, Value::Number(_)) && value.to_string().parse::<i64>().is_ok();
        let step = (start.abs() / 5.0).max(if integer { 1.0 } else { 0.01 });
        let (min, max) = (-MOST_IN_TABLE, MOST_IN_TABLE);
        Some(Self { key: name.to_owned(), integer, start, min, max, step, rate })
    }

    pub(super) fn clamp(&self, theta: f64) -> f64 {
        theta.clamp(self.min, self.max)
    }

    /// What an agent is given when the parameter stands at `theta`.
    pub(super) fn value(&self, theta: f64) -> Value {
        let theta = self.clamp(theta);
        if self.integer { Value::Integer(theta.round() as i64) } else { Value::Number(theta) }
    }

    pub(super) fn set(&self, agent: AgentSpec, theta: f64) -> AgentSpec {
        match TableEntry::find(&self.key, &agent) {
            Some(TableEntry { key, name, mut table }) => {
                table.insert(name.to_owned(), self.value(theta));
                agent.with(key, Value::Table(table))
            }
            None => agent.with(&self.key, self.value(theta)),
        }
    }
}

/// A name such as `options.Hash`: the `key` of one of the agent's tables, and a `name` within it.
struct TableEntry<'a> {
    key: &'a str,
    name: &'a str,
    table: BTreeMap<String, Value>,
}

impl<'a> TableEntry<'a> {
    fn find(dotted: &'a str, agent: &AgentSpec) -> Option<Self> {
        let (key, name) = dotted.split_once('.').filter(|&(key, _)| key != WEIGHTS)?;
        let Value::Table(table) = agent.get(key)? else { return None };
        Some(Self { key, name, table: table.clone() })
    }
}
