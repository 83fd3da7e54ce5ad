//! Reading the `[train]` table, and a training's `[match]`.

use std::path::PathBuf;

use loa_agents::NETWORK;
use loa_agents::{AgentSpec, FromValue, Network, PreparedAgent, Registry};
use loa_files::{Result, Setting, Table};
use loa_network::{WIDTH_STEP, WIDTHS};

use super::plan::{BATCH, GAMES, Layout, PASSES, RATE, ROUNDS, Round, SHARE, Train, WEIGHT};
use crate::plan::{
    Method,
    file::read_agent,
    read::{even, list, number, whole, within},
};

const KEYS: [&str; 19] = [
    "rounds",
    "games",
    "nodes",
    "window",
    "passes",
    "batch",
    "rate",
    "width",
    "lambda",
    "blend",
    "discount",
    "weight_decay",
    "policy_weight",
    "random_moves",
    "validation",
    "other_layouts",
    "other_share",
    "round_games",
    "data",
];
pub(crate) const MATCH_KEYS: [&str; 3] = ["games", "nodes", "opponent"];
const MOST_NODES: u64 = 1_000_000_000;
const SELF_PLAY_NODES: u64 = 500;
const MATCH_NODES: u64 = 2000;

/// The method, and the files of positions that it is to start from.
pub(crate) fn read(
    setting: &Setting,
    matches: &Setting,
    player: &PreparedAgent,
    registry: &Registry,
) -> Result<(Method, Vec<PathBuf>)> {
    let (table, matches_table) = (setting.table(&KEYS)?, matches.table(&MATCH_KEYS)?);
    let kind = player.spec().kind();
    let params = registry.params(kind).map_err(|error| setting.error(error))?;
    let takes = |key| params.iter().any(|param| param.name() == key);
    if !takes(NETWORK) {
        return Err(setting.error(format!("{kind} takes no `{NETWORK}`, so it has none to train")));
    }
    if let Some(nodes) =
        table.get("nodes").or(matches_table.get("nodes")).filter(|_| !takes("nodes"))
    {
        return Err(nodes.error(format!("{kind} has no limit of nodes")));
    }
    let is_limited =
        params.iter().any(|it| it.is_limit() && player.given().get(it.name()).is_some());
    let own_nodes = (takes("nodes") && !is_limited).then_some(SELF_PLAY_NODES);
    let data = list(table, "data").iter().map(Setting::path).collect::<Result<Vec<_>>>()?;
    let other_layouts =
        list(table, "other_layouts").iter().map(|layout| layout.layout().map(Layout));
    let other_layouts = other_layouts.collect::<Result<Vec<_>>>()?;
    let opponent = read_opponent(matches, registry)?;
    let train = Train {
        width: read_width(table, player)?,
        lambda: number(table, "lambda", 0.85, SHARE)?,
        blend: number(table, "blend", 0.3, SHARE)?,
        discount: number(table, "discount", 1.0, SHARE)?,
        weight_decay: number(table, "weight_decay", 0.05, WEIGHT)?,
        policy_weight: number(table, "policy_weight", 0.03, WEIGHT)?,
        validation: number(table, "validation", 0.02, 0.0..=0.5)?,
        other_share: number(
            table,
            "other_share",
            if other_layouts.is_empty() { 0.0 } else { 0.2 },
            SHARE,
        )?,
        other_layouts,
        round_games: even(table, "round_games", 200, 0)?,
        opponent: opponent.given().to_string(),
        match_nodes: Some(whole(matches_table, "nodes", MATCH_NODES, 1..=MOST_NODES)?)
            .filter(|_| takes("nodes")),
        data: None,
        rounds: read_rounds(table, if data.is_empty() { 10 } else { 1 }, own_nodes)?,
    };
    match table.get("other_share").filter(|_| train.other_layouts.is_empty()) {
        Some(share) => Err(share.error("there are no `other_layouts` to share the games with")),
        None => Ok((Method::Train(train), data)),
    }
}

/// By default, `alphabeta` with as many nodes as the learner.
pub(crate) fn read_opponent(matches: &Setting, registry: &Registry) -> Result<PreparedAgent> {
    let table = matches.table(&MATCH_KEYS)?;
    if let Some(opponent) = table.get("opponent") {
        return read_agent(opponent, registry);
    }
    let nodes = whole(table, "nodes", MATCH_NODES, 1..=MOST_NODES)?;
    let spec = AgentSpec::new("alphabeta").with("nodes", nodes as i64);
    registry.prepare(&spec, matches.base_dir()).map_err(|error| matches.error(error))
}

fn read_width(table: Table<'_>, player: &PreparedAgent) -> Result<usize> {
    let start =
        player.spec().get(NETWORK).and_then(Network::from_value).map(|it| it.file().width());
    let Some(setting) = table.get("width") else { return Ok(start.unwrap_or(WIDTH_STEP)) };
    match setting.whole(WIDTH_STEP as u64..=*WIDTHS.end() as u64)? as usize {
        width if !width.is_multiple_of(WIDTH_STEP) => {
            Err(setting.error(format!("it must be a multiple of {WIDTH_STEP}")))
        }
        width => match start.filter(|&start| start != width) {
            Some(start) => {
                Err(setting.error(format!("the agent's network is {start} wide, and stays so")))
            }
            None => Ok(width),
        },
    }
}

fn read_rounds(table: Table<'_>, default: u64, nodes: Option<u64>) -> Result<Vec<Round>> {
    let by_round = ["games", "nodes", "random_moves", "window", "passes", "batch", "rate"];
    if let Some(empty) =
        by_round.iter().filter_map(|key| table.get(key)).find(|it| it.one_or_more().is_empty())
    {
        return Err(empty.error("the list is empty"));
    }
    let longest =
        by_round.iter().map(|key| list(table, key).len() as u64).max().filter(|&length| length > 1);
    let rounds = whole(table, "rounds", longest.unwrap_or(default).min(*ROUNDS.end()), ROUNDS)?;
    let round = |index: usize| {
        // A list's last value holds for the rounds after it.
        let at = |key| list(table, key).get(index).or(list(table, key).last());
        let whole = |key, range| at(key).map(|setting| setting.whole(range)).transpose();
        let number = |key, range| at(key).map(|setting| within(setting, range)).transpose();
        Ok(Round {
            games: whole("games", GAMES)?.unwrap_or(5000),
            nodes: whole("nodes", 1..=MOST_NODES)?.or(nodes),
            random_moves: number("random_moves", SHARE)?.unwrap_or(0.1),
            window: whole("window", ROUNDS)?.unwrap_or(3),
            passes: number("passes", PASSES)?.unwrap_or(4.0),
            batch: whole("batch", BATCH)?.unwrap_or(1024),
            rate: number("rate", RATE)?.unwrap_or(0.003),
        })
    };
    (0..rounds as usize).map(round).collect()
}
