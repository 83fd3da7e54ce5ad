//! A tune with every default resolved: the `[tune]` table of its manifest.

use std::{collections::BTreeMap, path::Path};

use loa_agents::{AgentSpec, FromValue, PreparedAgent, Registry, Value, Weights};
use loa_core::{Position, Rules};
use loa_runner::{
    Error,
    support::{OpeningSource, Versions, read_manifest, stored_layout, stored_rules},
};
use serde::{Deserialize, Serialize};

use crate::Result;

/// Rises whenever the same plan and agent could give another result, as with a new feature.
pub(crate) const METHOD_REVISION: u32 = 1;
/// About this many steps are kept in the history, however long the tune.
const SPSA_STEPS_KEPT: u64 = 100;
pub(crate) const START: &str = "the starting point";
pub(crate) const WEIGHTS: &str = "weights";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Manifest {
    #[serde(flatten)]
    pub(crate) versions: Versions,
    pub(crate) tune: Plan,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Plan {
    pub(crate) name: String,
    pub(crate) seed: u64,
    pub(crate) method_revision: u32,
    /// Of each agent kind that plays.
    pub(crate) revisions: BTreeMap<String, u32>,
    #[serde(with = "stored_layout")]
    pub(crate) layout: Position,
    #[serde(with = "stored_rules")]
    pub(crate) rules: Rules,
    pub(crate) openings: OpeningSource,
    /// The starting point.
    pub(crate) agent: AgentSpec,
    pub(crate) method: Method,
    #[serde(rename = "match")]
    pub(crate) closing: Closing,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Method {
    Fit(Fit),
    Spsa(Spsa),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Fit {
    pub(crate) rounds: u64,
    pub(crate) games: u64,
    pub(crate) window: u64,
    pub(crate) regularisation: f64,
    pub(crate) blend: f64,
    pub(crate) random_moves: f64,
    pub(crate) validation: f64,
    pub(crate) round_games: u64,
    /// The weights that may move. Naming these keeps a later release's new features out.
    pub(crate) free: Vec<String>,
    pub(crate) data: Option<Imported>,
}

/// Records that stand in for the first round's self-play. Their positions are kept in the folder.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Imported {
    pub(crate) sha256: String,
    /// The openings that they pass through, which no match may use.
    pub(crate) seen_openings: Vec<u64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Spsa {
    pub(crate) pairs: u64,
    pub(crate) batch: u64,
    pub(crate) stability: f64,
    pub(crate) alpha: f64,
    pub(crate) gamma: f64,
    pub(crate) parameters: Vec<Knob>,
}

/// A number that SPSA turns.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Knob {
    pub(crate) key: String,
    pub(crate) integer: bool,
    pub(crate) start: f64,
    pub(crate) min: f64,
    pub(crate) max: f64,
    pub(crate) step: f64,
    pub(crate) rate: f64,
}

impl Knob {
    /// What an agent is given when the knob stands at `theta`.
    pub(crate) fn value(&self, theta: f64) -> Value {
        let theta = theta.clamp(self.min, self.max);
        if self.integer { Value::Integer(theta.round() as i64) } else { Value::Number(theta) }
    }

    fn set(&self, agent: AgentSpec, theta: f64) -> AgentSpec {
        match table_entry(&self.key, &agent) {
            Some((key, entry, mut table)) => {
                table.insert(entry.to_owned(), self.value(theta));
                agent.with(key, Value::Table(table))
            }
            None => agent.with(&self.key, self.value(theta)),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Closing {
    pub(crate) games: u64,
    /// Who plays it, with the starting values.
    pub(crate) agent: AgentSpec,
    pub(crate) baselines: Vec<Baseline>,
}

/// Other weights that the result also meets.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Baseline {
    pub(crate) name: String,
    pub(crate) weights: Value,
}

impl Plan {
    pub(crate) fn read(dir: &Path) -> Result<Manifest> {
        let manifest: Manifest = read_manifest(dir)?;
        manifest.tune.check().map_err(|error| error.within(dir.display()))?;
        Ok(manifest)
    }

    /// A stored plan may have been edited, and must not make the arithmetic fail.
    fn check(&self) -> Result<()> {
        let counted =
            |counts: &[u64]| counts.iter().all(|n| (1..=crate::file::MOST_GAMES).contains(n));
        let is_sound = match &self.method {
            Method::Fit(fit) => {
                counted(&[fit.rounds, fit.games, fit.window, fit.round_games.saturating_add(1)])
                    && [fit.blend, fit.random_moves, fit.validation]
                        .iter()
                        .all(|x| (0.0..=1.0).contains(x))
            }
            Method::Spsa(spsa) => {
                counted(&[spsa.pairs, spsa.batch]) && spsa.parameters.iter().all(|k| k.min <= k.max)
            }
        };
        match is_sound && counted(&[self.closing.games]) {
            true => Ok(()),
            false => Err(Error::bad_input("a setting in manifest.toml is out of range")),
        }
    }

    pub(crate) fn to_toml(&self) -> String {
        let manifest = Manifest { versions: Versions::current(), tune: self.clone() };
        toml::to_string(&manifest).expect("a plan holds only what TOML can express")
    }

    /// The names of what is tuned, in the order of a step's values.
    pub(crate) fn names(&self) -> Vec<String> {
        match &self.method {
            Method::Fit(fit) => fit.free.clone(),
            Method::Spsa(spsa) => spsa.parameters.iter().map(|knob| knob.key.clone()).collect(),
        }
    }

    /// The number of the step that ends the tuning.
    pub(crate) fn last_step(&self) -> u64 {
        match &self.method {
            Method::Fit(fit) => fit.rounds,
            Method::Spsa(spsa) => spsa.pairs,
        }
    }

    /// The rounds or pairs from one step to the next.
    pub(crate) fn stride(&self) -> u64 {
        match &self.method {
            Method::Fit(_) => 1,
            Method::Spsa(spsa) => spsa.pairs.div_ceil(spsa.batch * SPSA_STEPS_KEPT) * spsa.batch,
        }
    }

    /// The opponents of the closing matches, by name.
    pub(crate) fn opponents(&self) -> Vec<(String, AgentSpec)> {
        let start = &self.closing.agent;
        let other = |b: &Baseline| (b.name.clone(), start.clone().with(WEIGHTS, b.weights.clone()));
        std::iter::once((START.to_owned(), start.clone()))
            .chain(self.closing.baselines.iter().map(other))
            .collect()
    }

    /// The starting weights with the free ones set to `values`.
    pub(crate) fn weights_at(&self, values: &[f64]) -> Result<Weights> {
        let mut weights = weights_of(&self.agent).unwrap_or_default();
        for (name, &value) in self.names().iter().zip(values) {
            weights.set(name, value).map_err(Error::bad_input)?;
        }
        Ok(weights)
    }

    /// `base` with what is tuned set to `values`.
    pub(crate) fn agent_at(&self, base: &AgentSpec, values: &[f64]) -> Result<AgentSpec> {
        Ok(match &self.method {
            Method::Fit(_) => base.clone().with(WEIGHTS, self.weights_at(values)?),
            Method::Spsa(spsa) => (spsa.parameters.iter().zip(values))
                .fold(base.clone(), |spec, (knob, &theta)| knob.set(spec, theta)),
        })
    }

    /// Lines such as `seed: 1 -> 2`.
    pub(crate) fn differences(&self, new: &Self) -> Vec<String> {
        let [old, new] = [self, new].map(|plan| {
            let mut flat = BTreeMap::new();
            flatten("", &toml::Value::try_from(plan).expect("a plan is TOML"), &mut flat);
            flat
        });
        let keys: std::collections::BTreeSet<_> = old.keys().chain(new.keys()).collect();
        let shown =
            |flat: &BTreeMap<_, String>, key| flat.get(key).cloned().unwrap_or("(none)".into());
        let changed = keys.into_iter().filter(|&key| old.get(key) != new.get(key));
        changed.map(|key| format!("{key}: {} -> {}", shown(&old, key), shown(&new, key))).collect()
    }
}

fn flatten(path: &str, value: &toml::Value, flat: &mut BTreeMap<String, String>) {
    let mut within =
        |key: &str, inner| flatten(format!("{path}.{key}").trim_start_matches('.'), inner, flat);
    match value {
        toml::Value::Table(table) => table.iter().for_each(|(key, inner)| within(key, inner)),
        toml::Value::Array(items) => {
            (0..).zip(items).for_each(|(i, item)| within(&i.to_string(), item))
        }
        plain => drop(flat.insert(path.to_owned(), plain.to_string())),
    }
}

/// Splits a name such as `options.Hash` into one of the agent's tables and an entry's name.
pub(crate) fn table_entry<'a>(
    name: &'a str,
    agent: &AgentSpec,
) -> Option<(&'a str, &'a str, BTreeMap<String, Value>)> {
    let (key, entry) = name.split_once('.').filter(|&(key, _)| key != WEIGHTS)?;
    let Value::Table(table) = agent.get(key)? else { return None };
    Some((key, entry, table.clone()))
}

pub(crate) fn weights_of(agent: &AgentSpec) -> Option<Weights> {
    agent.get(WEIGHTS).and_then(Weights::from_value)
}

pub(crate) fn prepare(spec: &AgentSpec, registry: &Registry) -> Result<PreparedAgent> {
    registry.prepare(spec, Path::new(".")).map_err(Error::bad_input)
}
