//! SPSA's settings: the `[spsa]` table, and its `[match]`.

use loa_files::{Result, Setting, refuse};
use serde::{Deserialize, Serialize};

use super::parameter::Parameter;
use crate::{
    keys::{Key, MOST_GAMES, SHARE, list},
    setup::{MethodFile, MethodSource},
};

const PAIRS: Key<u64> = Key::new("pairs", 1..=MOST_GAMES);
const BATCH: Key<u64> = Key::new("batch", 1..=100_000);
const RATE: Key<f64> = Key::new("rate", 1e-9..=1.0);
const STABILITY: Key<f64> = Key::new("stability", 0.0..=1e9);
const ALPHA: Key<f64> = Key::new("alpha", SHARE);
const GAMMA: Key<f64> = Key::new("gamma", SHARE);
const STEP: Key<f64> = Key::new("step", 1e-9..=1e12);
const KEYS: [&str; 7] =
    [PAIRS.name, BATCH.name, RATE.name, STABILITY.name, ALPHA.name, GAMMA.name, "parameters"];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Spsa {
    pub(super) pairs: u64,
    pub(super) batch: u64,
    pub(super) stability: f64,
    pub(super) alpha: f64,
    pub(super) gamma: f64,
    pub(super) parameters: Vec<Parameter>,
}

impl Spsa {
    pub(crate) fn read(source: &MethodSource<'_>) -> Result<MethodFile<Self>> {
        let table = source.settings.table(&KEYS)?;
        let pairs = PAIRS.read(table, 2000)?;
        let rate = RATE.read(table, 0.02)?;
        let mut parameters: Vec<Parameter> = Vec::new();
        for entry in table.require("parameters")?.one_or_more() {
            let parameter = read_parameter(entry, rate, source)?;
            if parameters.iter().any(|earlier| earlier.key == parameter.key) {
                return Err(entry.error(format!("{} is given twice", parameter.key)));
            }
            parameters.push(parameter);
        }
        if parameters.is_empty() {
            return Err(source.settings.error("`parameters` names nothing to tune"));
        }
        let spsa = Self {
            pairs,
            batch: BATCH.read(table, 16)?,
            stability: STABILITY.read(table, pairs as f64 / 10.0)?,
            alpha: ALPHA.read(table, 0.602)?,
            gamma: GAMMA.read(table, 0.101)?,
            parameters,
        };
        let matches = source.matches.table(&["games", "agent", "baselines"])?;
        if let Some(agent) = matches.get("agent") {
            let problem = "only a [fit] can take another agent; SPSA's result is [agent] itself";
            return Err(agent.error(problem));
        }
        if let Some(baseline) = list(matches, "baselines").first() {
            return Err(baseline.error("baselines are other weights, for a [fit]"));
        }
        Ok(MethodFile { method: spsa, match_agent: source.agent.clone(), baselines: Vec::new() })
    }

    pub(super) fn check_ranges(&self) -> Result<()> {
        PAIRS.check(self.pairs)?;
        BATCH.check(self.batch)?;
        STABILITY.check(self.stability)?;
        ALPHA.check(self.alpha)?;
        GAMMA.check(self.gamma)?;
        for Parameter { key, start, min, max, rate, .. } in &self.parameters {
            RATE.check(*rate)?;
            if !(min..=max).contains(&start) {
                refuse!("{key} is out of range: it starts outside its `min` and `max`");
            }
        }
        Ok(())
    }
}

/// A parameter's name, or a table with `name` and any of `step`, `rate`, `min` and `max`.
fn read_parameter(entry: &Setting, rate: f64, source: &MethodSource<'_>) -> Result<Parameter> {
    if let Ok(name) = entry.text() {
        return Parameter::declared(name, rate, source.agent.spec(), source.registry)
            .map_err(|problem| entry.error(problem));
    }
    let table = entry.table(&["name", STEP.name, RATE.name, "min", "max"])?;
    let declared = read_parameter(table.require("name")?, rate, source)?;
    Ok(Parameter {
        step: STEP.read(table, declared.step)?,
        rate: RATE.read(table, rate)?,
        min: Key::new("min", declared.min..=declared.start).read(table, declared.min)?,
        max: Key::new("max", declared.start..=declared.max).read(table, declared.max)?,
        ..declared
    })
}
