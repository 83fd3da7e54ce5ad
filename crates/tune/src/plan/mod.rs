//! A tune with every default resolved: the `[tune]` table of its manifest.

pub(crate) mod file;
pub(crate) mod openings;
pub(crate) mod read;

use std::{collections::BTreeMap, path::Path};

use loa_agents::{AgentFiles, AgentSpec, FromValue, Registry, StoredAgent, Value, Weights};
use loa_core::{Position, Rules};
use loa_files::{Contents, Differences, Versions, stored_forms};
use loa_runner::{Error, OpeningSource};
use serde::{Deserialize, Serialize};

use crate::{Result, train::plan::Train};

pub(crate) const MOST_GAMES: u64 = 10_000_000;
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
    /// The changes to agents' files that the user chose to go on through.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) changed_files: Vec<String>,
    /// Of each agent kind that plays.
    pub(crate) revisions: BTreeMap<String, u32>,
    #[serde(with = "stored_forms::layout")]
    pub(crate) layout: Position,
    #[serde(with = "stored_forms::rules")]
    pub(crate) rules: Rules,
    /// Whether the seed shuffles a book.
    #[serde(default, rename = "shuffled", skip_serializing_if = "std::ops::Not::not")]
    pub(crate) is_shuffled: bool,
    pub(crate) openings: OpeningSource,
    /// The starting point.
    pub(crate) agent: AgentSpec,
    #[serde(default, skip_serializing_if = "AgentFiles::is_empty")]
    pub(crate) files: AgentFiles,
    pub(crate) method: Method,
    #[serde(rename = "match")]
    pub(crate) closing: Closing,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Method {
    Fit(Fit),
    Spsa(Spsa),
    Train(Train),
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
    pub(crate) parameters: Vec<Parameter>,
}

/// A number that SPSA tunes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Parameter {
    pub(crate) key: String,
    pub(crate) integer: bool,
    pub(crate) start: f64,
    pub(crate) min: f64,
    pub(crate) max: f64,
    pub(crate) step: f64,
    pub(crate) rate: f64,
}

impl Parameter {
    /// What an agent is given when it stands at `theta`.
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
    /// Who plays it, with the starting values. In a training, this is the opponent.
    pub(crate) agent: AgentSpec,
    #[serde(default, skip_serializing_if = "AgentFiles::is_empty")]
    pub(crate) files: AgentFiles,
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
        let mut manifest: Manifest = loa_files::read_manifest(dir, &Contents::Tune)?;
        let mut players = manifest.tune.players();
        players.iter_mut().for_each(|player| player.find_network_in(dir));
        manifest.tune.set_players(players);
        manifest.tune.check().map_err(|error| error.within(dir.display()))?;
        Ok(manifest)
    }

    /// A stored plan may have been edited, and must not make the arithmetic fail.
    fn check(&self) -> Result<()> {
        let counted = |counts: &[u64]| counts.iter().all(|n| (1..=MOST_GAMES).contains(n));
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
            Method::Train(train) => train.is_sound(),
        };
        match is_sound && counted(&[self.closing.games]) {
            true => Ok(()),
            false => Err(Error::bad_input("a setting in manifest.toml is out of range")),
        }
    }

    pub(crate) fn to_toml(&self) -> String {
        loa_files::to_toml(&Manifest { versions: Versions::default(), tune: self.clone() })
    }

    /// Who plays the tuning games, and who the closing matches.
    pub(crate) fn players(&self) -> [StoredAgent; 2] {
        [(&self.agent, &self.files), (&self.closing.agent, &self.closing.files)].map(
            |(spec, files)| {
                let revision = self.revisions.get(spec.kind()).copied().unwrap_or_default();
                StoredAgent::from_parts(spec, revision, files.clone())
            },
        )
    }

    pub(crate) fn set_players(&mut self, players: [StoredAgent; 2]) {
        self.revisions = players.iter().map(|it| (it.kind().to_owned(), it.revision())).collect();
        [(self.agent, self.files), (self.closing.agent, self.closing.files)] =
            players.map(|it| (it.spec(), it.files().clone()));
    }

    pub(crate) fn starting_values(&self) -> Vec<f64> {
        match &self.method {
            Method::Fit(fit) => {
                let weights = weights_of(&self.agent).unwrap_or_default();
                fit.free.iter().map(|name| weights.get(name).unwrap_or(0.0)).collect()
            }
            Method::Spsa(spsa) => spsa.parameters.iter().map(|parameter| parameter.start).collect(),
            Method::Train(_) => Vec::new(),
        }
    }

    /// What a step's number counts.
    pub(crate) fn step_unit(&self) -> &'static str {
        if matches!(self.method, Method::Spsa(_)) { "pairs" } else { "round" }
    }

    /// The names of what is tuned, in the order of a step's values.
    pub(crate) fn names(&self) -> Vec<String> {
        match &self.method {
            Method::Fit(fit) => fit.free.clone(),
            Method::Spsa(spsa) => {
                spsa.parameters.iter().map(|parameter| parameter.key.clone()).collect()
            }
            Method::Train(_) => Vec::new(),
        }
    }

    /// The number of the step that ends the tuning.
    pub(crate) fn last_step(&self) -> u64 {
        match &self.method {
            Method::Fit(fit) => fit.rounds,
            Method::Spsa(spsa) => spsa.pairs,
            Method::Train(train) => train.rounds.len() as u64,
        }
    }

    /// The rounds or pairs from one step to the next.
    pub(crate) fn stride(&self) -> u64 {
        match &self.method {
            Method::Fit(_) | Method::Train(_) => 1,
            Method::Spsa(spsa) => spsa.pairs.div_ceil(spsa.batch * SPSA_STEPS_KEPT) * spsa.batch,
        }
    }

    /// The opponents of the closing matches: the starting point, then each baseline with its weights.
    pub(crate) fn opponents(&self) -> Vec<(String, Option<&Value>)> {
        if let Method::Train(train) = &self.method {
            return vec![(train.opponent.clone(), None)];
        }
        let baselines = self.closing.baselines.iter().map(|b| (b.name.clone(), Some(&b.weights)));
        std::iter::once((START.to_owned(), None)).chain(baselines).collect()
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
                .fold(base.clone(), |spec, (parameter, &theta)| parameter.set(spec, theta)),
            Method::Train(_) => base.clone(),
        })
    }

    /// The records or positions that stand in for the first round's self-play.
    pub(crate) fn imported(&self) -> Option<&Imported> {
        match &self.method {
            Method::Fit(fit) => fit.data.as_ref(),
            Method::Spsa(_) => None,
            Method::Train(train) => train.data.as_ref(),
        }
    }

    /// The games of the match after each round.
    pub(crate) fn round_games(&self) -> u64 {
        match &self.method {
            Method::Fit(fit) => fit.round_games,
            Method::Spsa(_) => 0,
            Method::Train(train) => train.round_games,
        }
    }

    /// The games played to learn from, up to this step.
    pub(crate) fn training_games(&self, step: u64) -> u64 {
        let (step, skipped) = (step.min(self.last_step()), u64::from(self.imported().is_some()));
        match &self.method {
            Method::Fit(fit) => step.saturating_sub(skipped) * fit.games,
            Method::Spsa(_) => 2 * step,
            Method::Train(train) => {
                let rounds = train.rounds[..step as usize].iter().skip(skipped as usize);
                rounds.map(|round| round.games).sum()
            }
        }
    }

    /// Every difference that bears on the first `done` steps, but for the agents' files. Later
    /// rounds may be added or changed. SPSA's steps all depend on its length.
    pub(crate) fn differences(&self, new: &Self, done: u64, registry: &Registry) -> Differences {
        let [old, new] = [self, new].map(|plan| {
            let mut plan = plan.clone();
            match &mut plan.method {
                Method::Fit(fit) => fit.rounds = fit.rounds.min(done),
                Method::Spsa(_) => {}
                Method::Train(train) => train.rounds.truncate(done as usize),
            }
            plan.set_players(plan.players().map(|player| player.comparable(registry)));
            plan
        });
        Differences::between(&old, &new, &["changed_files"])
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
