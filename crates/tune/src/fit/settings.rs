//! A fit's settings: the `[fit]` table, and its `[match]`.

use loa_agents::{AgentSpec, FromValue, NETWORK, Network, Weights};
use loa_files::{Result, Setting, Table, plain_key};
use serde::{Deserialize, Serialize};

use crate::{
    keys::{BLEND, Key, RANDOM_MOVES, ROUND_GAMES, ROUNDS, VALIDATION, WINDOW, list},
    setup::{Baseline, Imported, MethodFile, MethodSource, WEIGHTS, read_agent},
};

const GAMES: Key<u64> = Key::new("games", 10..=1_000_000);
const REGULARISATION: Key<f64> = Key::new("regularisation", 0.0..=1000.0);
const KEYS: [&str; 11] = [
    ROUNDS.name,
    GAMES.name,
    WINDOW.name,
    REGULARISATION.name,
    BLEND.name,
    RANDOM_MOVES.name,
    VALIDATION.name,
    ROUND_GAMES.name,
    "freeze",
    "only",
    "data",
];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Fit {
    pub(super) rounds: u64,
    pub(super) games: u64,
    pub(super) window: u64,
    pub(super) regularisation: f64,
    pub(super) blend: f64,
    pub(super) random_moves: f64,
    pub(super) validation: f64,
    pub(super) round_games: u64,
    /// The weights that may move. Naming these keeps a later release's new features out.
    pub(super) free: Vec<String>,
    pub(super) data: Option<Imported>,
}

impl Fit {
    pub(crate) fn read(source: &MethodSource<'_>) -> Result<MethodFile<Self>> {
        let (settings, agent) = (source.settings, source.agent.spec());
        let table = settings.table(&KEYS)?;
        if weights_of(agent).is_none() {
            let kind = agent.kind();
            return Err(settings
                .error(format!("{kind} has no `weights` to fit; [spsa] tunes its parameters")));
        }
        if agent.get(NETWORK).and_then(Network::from_value).is_some() {
            return Err(settings.error(
                "an agent with a network has no use for weights; [train] learns a network",
            ));
        }
        let fit = Self {
            rounds: ROUNDS.read(table, if source.data()?.is_empty() { 5 } else { 1 })?,
            games: GAMES.read(table, 2000)?,
            window: WINDOW.read(table, 2)?,
            regularisation: REGULARISATION.read(table, 1e-4)?,
            blend: BLEND.read(table, 0.0)?,
            random_moves: RANDOM_MOVES.read(table, 0.02)?,
            validation: VALIDATION.read(table, 0.1)?,
            round_games: ROUND_GAMES.read_even(table, 200)?,
            free: read_free_weights(table)?,
            data: None,
        };
        if fit.free.is_empty() {
            return Err(settings.error("every weight is frozen, so there is nothing to fit"));
        }
        let matches = source.matches.table(&["games", "agent", "baselines"])?;
        let match_agent = matches.read("agent", |agent| read_agent(agent, source.registry))?;
        Ok(MethodFile {
            method: fit,
            match_agent: match_agent.unwrap_or_else(|| source.agent.clone()),
            baselines: list(matches, "baselines")
                .iter()
                .map(read_baseline)
                .collect::<Result<_>>()?,
        })
    }

    pub(super) fn check_ranges(&self) -> Result<()> {
        ROUNDS.check(self.rounds)?;
        GAMES.check(self.games)?;
        WINDOW.check(self.window)?;
        REGULARISATION.check(self.regularisation)?;
        BLEND.check(self.blend)?;
        RANDOM_MOVES.check(self.random_moves)?;
        VALIDATION.check(self.validation)?;
        ROUND_GAMES.check(self.round_games)
    }
}

pub(super) fn weights_of(agent: &AgentSpec) -> Option<Weights> {
    agent.get(WEIGHTS).and_then(Weights::from_value)
}

fn read_free_weights(table: Table<'_>) -> Result<Vec<String>> {
    let frozen = read_weight_names(table, "freeze")?;
    let only = read_weight_names(table, "only")?;
    // A feature's name covers the mover's extra weight too.
    let covers = |names: &[String], weight: &str| {
        names.iter().any(|name| name == weight || weight.strip_suffix("_mover") == Some(name))
    };
    let is_free = |name: &&str| {
        !covers(&frozen, name) && (table.get("only").is_none() || covers(&only, name))
    };
    Ok(Weights::names().filter(is_free).map(String::from).collect())
}

fn read_weight_names(table: Table<'_>, key: &str) -> Result<Vec<String>> {
    let mut names = Vec::new();
    for item in list(table, key) {
        Weights::default().get(item.text()?).map_err(|error| item.error(error))?;
        names.push(plain_key(item.text()?));
    }
    Ok(names)
}

fn read_baseline(entry: &Setting) -> Result<Baseline> {
    let name = entry.text()?;
    let weights = Weights::load(name, entry.base_dir()).map_err(|error| entry.error(error))?;
    Ok(Baseline { name: name.to_owned(), weights: weights.into() })
}
