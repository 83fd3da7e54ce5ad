//! A training's settings: the `[train]` table, and its `[match]`.

use std::collections::BTreeMap;

use loa_agents::{AgentSpec, FromValue, NETWORK, Network, PreparedAgent, Value};
use loa_core::Position;
use loa_files::{Content, Result, Setting, Table, refuse, stored_forms};
use loa_network::{Architecture, WIDTH_STEP, WIDTHS};
use serde::{Deserialize, Serialize};

use crate::{
    keys::{
        BLEND, Key, MOST_GAMES, RANDOM_MOVES, ROUND_GAMES, ROUNDS, SHARE, VALIDATION, WINDOW, list,
    },
    setup::{Imported, MethodFile, MethodSource, Setup, read_agent},
    targets::TargetRules,
};

const GAMES: Key<u64> = Key::new("games", 10..=MOST_GAMES);
const NODES: Key<u64> = Key::new("nodes", 1..=1_000_000_000);
const PASSES: Key<f64> = Key::new("passes", 0.01..=1000.0);
const BATCH: Key<u64> = Key::new("batch", 16..=65_536);
const RATE: Key<f64> = Key::new("rate", 1e-7..=0.1);
const ARCHITECTURE: &str = "architecture";
const WIDTH: Key<u64> = Key::new("width", WIDTH_STEP as u64..=*WIDTHS.end() as u64);
const LAMBDA: Key<f64> = Key::new("lambda", SHARE);
const DISCOUNT: Key<f64> = Key::new("discount", SHARE);
const WEIGHT_DECAY: Key<f64> = Key::new("weight_decay", 0.0..=10.0);
const POLICY_WEIGHT: Key<f64> = Key::new("policy_weight", 0.0..=10.0);
const OTHER_SHARE: Key<f64> = Key::new("other_share", SHARE);

/// These may be lists, with a value for each round.
const KEYS_BY_ROUND: [&str; 7] =
    [GAMES.name, NODES.name, RANDOM_MOVES.name, WINDOW.name, PASSES.name, BATCH.name, RATE.name];
const OTHER_KEYS: [&str; 15] = [
    ROUNDS.name,
    ARCHITECTURE,
    WIDTH.name,
    LAMBDA.name,
    BLEND.name,
    DISCOUNT.name,
    "cut_at_sampled_moves",
    "policy_at_random_moves",
    WEIGHT_DECAY.name,
    POLICY_WEIGHT.name,
    VALIDATION.name,
    "other_layouts",
    OTHER_SHARE.name,
    ROUND_GAMES.name,
    "data",
];
const SELF_PLAY_NODES: u64 = 500;
const MATCH_NODES: u64 = 2000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Train {
    #[serde(default, skip_serializing_if = "is_the_first")]
    pub(super) architecture: Architecture,
    pub(super) width: usize,
    lambda: f64,
    blend: f64,
    discount: f64,
    /// `None` leaves it to the folder's revision.
    pub(super) cut_at_sampled_moves: Option<bool>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    policy_at_random_moves: bool,
    pub(super) weight_decay: f64,
    pub(super) policy_weight: f64,
    pub(super) validation: f64,
    pub(super) other_layouts: Vec<Layout>,
    pub(super) other_share: f64,
    pub(super) round_games: u64,
    /// The name of the agent that every match is against.
    pub(super) opponent: String,
    /// The learner's nodes in those matches.
    pub(super) match_nodes: Option<u64>,
    /// The learner's other keys that are different there, such as its noise.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    match_learner: BTreeMap<String, Value>,
    pub(super) data: Option<Imported>,
    /// Each in full, so that no round depends on how many follow it.
    pub(super) rounds: Vec<Round>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Layout(#[serde(with = "stored_forms::layout")] pub(super) Position);

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Round {
    pub(super) games: u64,
    /// This replaces the agent's own limits.
    pub(super) nodes: Option<u64>,
    pub(super) random_moves: f64,
    pub(super) window: u64,
    pub(super) passes: f64,
    pub(super) batch: u64,
    pub(super) rate: f64,
}

impl Train {
    pub(crate) fn read(source: &MethodSource<'_>) -> Result<MethodFile<Self>> {
        let MethodSource { settings, agent, registry, .. } = *source;
        let table = settings.table(&[&KEYS_BY_ROUND[..], &OTHER_KEYS].concat())?;
        let matches = source.matches.table(&["games", NODES.name, "learner", "opponent"])?;
        let kind = agent.spec().kind();
        let params = registry.params(kind).map_err(|error| settings.error(error))?;
        let takes = |key| params.iter().any(|param| param.name() == key);
        if !takes(NETWORK) {
            let problem = format!("{kind} takes no `{NETWORK}`, so it has none to train");
            return Err(settings.error(problem));
        }
        let takes_nodes = takes(NODES.name);
        if !takes_nodes && let Some(nodes) = table.get(NODES.name).or(matches.get(NODES.name)) {
            return Err(nodes.error(format!("{kind} has no limit of nodes")));
        }
        let has_limit =
            params.iter().any(|it| it.is_limit() && agent.given().get(it.name()).is_some());
        let default_nodes = (takes_nodes && !has_limit).then_some(SELF_PLAY_NODES);
        let default_rounds = if source.data()?.is_empty() { 10 } else { 1 };

        let layouts = list(table, "other_layouts").iter().map(|it| it.layout().map(Layout));
        let other_layouts = layouts.collect::<Result<Vec<_>>>()?;
        if other_layouts.is_empty()
            && let Some(share) = table.get(OTHER_SHARE.name)
        {
            return Err(share.error("there are no `other_layouts` to share the games with"));
        }
        let match_nodes = NODES.read(matches, MATCH_NODES)?;
        let opponent = read_opponent(source, match_nodes)?;
        let train = Self {
            architecture: read_architecture(table, agent)?,
            width: read_width(table, agent)?,
            lambda: LAMBDA.read(table, 0.85)?,
            blend: BLEND.read(table, 0.3)?,
            discount: DISCOUNT.read(table, 1.0)?,
            cut_at_sampled_moves: table.read("cut_at_sampled_moves", Setting::switch)?,
            policy_at_random_moves: table
                .read("policy_at_random_moves", Setting::switch)?
                .unwrap_or(false),
            weight_decay: WEIGHT_DECAY.read(table, 0.05)?,
            policy_weight: POLICY_WEIGHT.read(table, 0.03)?,
            validation: VALIDATION.read(table, 0.02)?,
            other_share: OTHER_SHARE
                .read(table, if other_layouts.is_empty() { 0.0 } else { 0.2 })?,
            other_layouts,
            round_games: ROUND_GAMES.read_even(table, 200)?,
            opponent: opponent.given().to_string(),
            match_nodes: takes_nodes.then_some(match_nodes),
            match_learner: matches
                .read("learner", |keys| read_changes(keys, agent))?
                .unwrap_or_default(),
            data: None,
            rounds: read_rounds(table, default_rounds, default_nodes)?,
        };
        Ok(MethodFile { method: train, match_agent: opponent, baselines: Vec::new() })
    }

    pub(super) fn check_ranges(&self) -> Result<()> {
        WIDTH.check(self.width as u64)?;
        if !self.width.is_multiple_of(WIDTH_STEP) {
            refuse!("`width` is out of range: it must be a multiple of {WIDTH_STEP}");
        }
        LAMBDA.check(self.lambda)?;
        BLEND.check(self.blend)?;
        DISCOUNT.check(self.discount)?;
        WEIGHT_DECAY.check(self.weight_decay)?;
        POLICY_WEIGHT.check(self.policy_weight)?;
        VALIDATION.check(self.validation)?;
        OTHER_SHARE.check(self.other_share)?;
        ROUND_GAMES.check(self.round_games)?;
        self.match_nodes.map(|nodes| NODES.check(nodes)).transpose()?;
        ROUNDS.check(self.rounds.len() as u64)?;
        for round in &self.rounds {
            GAMES.check(round.games)?;
            round.nodes.map(|nodes| NODES.check(nodes)).transpose()?;
            RANDOM_MOVES.check(round.random_moves)?;
            WINDOW.check(round.window)?;
            PASSES.check(round.passes)?;
            BATCH.check(round.batch)?;
            RATE.check(round.rate)?;
        }
        Ok(())
    }

    pub(super) fn target_rules(&self, setup: &Setup) -> TargetRules {
        TargetRules {
            lambda: self.lambda,
            blend: self.blend,
            discount: self.discount,
            cut_at_random_moves: true,
            cut_at_sampled_moves: self.cut_at_sampled_moves.unwrap_or(setup.is_revision_1()),
            policy_at_random_moves: self.policy_at_random_moves,
        }
    }

    /// The learner as it plays the matches, but for its network and its nodes.
    pub(super) fn in_matches(&self, learner: &AgentSpec) -> AgentSpec {
        let mut agent = learner.clone();
        for (key, value) in &self.match_learner {
            agent = agent.with(key, value.clone());
        }
        agent
    }

    /// Rounds count from 1.
    pub(super) fn round(&self, round: u64) -> &Round {
        &self.rounds[round as usize - 1]
    }

    /// The number of a round's first game.
    pub(super) fn first_game(&self, round: u64) -> u64 {
        self.rounds[..round as usize - 1].iter().map(|round| round.games).sum()
    }
}

pub(super) fn network_of(agent: &PreparedAgent) -> Option<Network> {
    agent.spec().get(NETWORK).and_then(Network::from_value)
}

/// By default, `alphabeta` with as many nodes as the learner.
fn read_opponent(source: &MethodSource<'_>, nodes: u64) -> Result<PreparedAgent> {
    let MethodSource { matches, registry, .. } = *source;
    if let Some(opponent) = matches.open_table()?.get("opponent") {
        return read_agent(opponent, registry);
    }
    let spec = AgentSpec::new("alphabeta").with(NODES.name, nodes as i64);
    registry.prepare(&spec, matches.base_dir()).map_err(|error| matches.error(error))
}

/// The parameters of `agent` that these keys change, with their new values.
fn read_changes(keys: &Setting, agent: &PreparedAgent) -> Result<BTreeMap<String, Value>> {
    let mut spec = agent.spec().clone();
    for entry in keys.open_table()?.entries() {
        if [NETWORK, "preset", "nodes", "depth", "movetime", "tc"].contains(&entry.key().as_str()) {
            return Err(entry.error(
                "the learner plays its matches with the round's network, [agent]'s preset, and \
                 the `nodes` of [match]",
            ));
        }
        let text = match &entry.content {
            Content::List(_) | Content::Table(_) => {
                return Err(entry.error("it must be one value; write a dotted key in quotes"));
            }
            Content::Text(text) => text.clone(),
            other => other.to_string(),
        };
        spec = spec.with(entry.key(), text.as_str());
    }
    let changed = agent.with_spec(&spec).map_err(|error| keys.error(error))?;
    let is_new = |&(key, value): &(&str, &Value)| agent.spec().get(key) != Some(value);
    let changes = changed.spec().settings().filter(is_new);
    Ok(changes.map(|(key, value)| (key.to_owned(), value.clone())).collect())
}

/// A manifest leaves this one out, as those did that were written when there was no other.
fn is_the_first(architecture: &Architecture) -> bool {
    *architecture == Architecture::Loa1
}

fn read_architecture(table: Table<'_>, agent: &PreparedAgent) -> Result<Architecture> {
    let start = network_of(agent).map(|network| network.file().architecture());
    let Some(setting) = table.get(ARCHITECTURE) else { return Ok(start.unwrap_or_default()) };
    let architecture = setting.choice(&Architecture::NAMED)?;
    if let Some(start) = start.filter(|&start| start != architecture) {
        return Err(setting.error(format!("the agent's network is {start}, and stays so")));
    }
    Ok(architecture)
}

fn read_width(table: Table<'_>, agent: &PreparedAgent) -> Result<usize> {
    let start = network_of(agent).map(|network| network.file().width());
    let width = WIDTH.read(table, start.unwrap_or(WIDTH_STEP) as u64)? as usize;
    let Some(setting) = table.get(WIDTH.name) else { return Ok(width) };
    if !width.is_multiple_of(WIDTH_STEP) {
        return Err(setting.error(format!("it must be a multiple of {WIDTH_STEP}")));
    }
    if let Some(start) = start.filter(|&start| start != width) {
        return Err(setting.error(format!("the agent's network is {start} wide, and stays so")));
    }
    Ok(width)
}

fn read_rounds(table: Table<'_>, default: u64, default_nodes: Option<u64>) -> Result<Vec<Round>> {
    let mut longest = 1;
    for setting in KEYS_BY_ROUND.iter().filter_map(|key| table.get(key)) {
        if setting.one_or_more().is_empty() {
            return Err(setting.error("the list is empty"));
        }
        longest = longest.max(setting.one_or_more().len() as u64);
    }
    let default = if longest > 1 { longest.min(*ROUNDS.range.end()) } else { default };
    let round = |index: usize| {
        Ok(Round {
            games: GAMES.read_item(table, index)?.unwrap_or(5000),
            nodes: NODES.read_item(table, index)?.or(default_nodes),
            random_moves: RANDOM_MOVES.read_item(table, index)?.unwrap_or(0.1),
            window: WINDOW.read_item(table, index)?.unwrap_or(3),
            passes: PASSES.read_item(table, index)?.unwrap_or(4.0),
            batch: BATCH.read_item(table, index)?.unwrap_or(1024),
            rate: RATE.read_item(table, index)?.unwrap_or(0.003),
        })
    };
    (0..ROUNDS.read(table, default)? as usize).map(round).collect()
}
