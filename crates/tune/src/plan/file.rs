//! Reading a tune from TOML.

use std::path::{Path, PathBuf};

use loa_agents::{
    AgentEntry, AgentSpec, FromValue, Network, ParamType, PreparedAgent, Registry, StoredAgent,
    Value, Weights,
};
use loa_core::did_you_mean;
use loa_files::{Result, Setting, check_folder_name, plain_key};
use loa_runner::OpeningSource;

use super::{
    Baseline, Closing, Fit, METHOD_REVISION, MOST_GAMES, Method, Parameter, Plan, Spsa, WEIGHTS,
    read::{even, list, number, whole},
    table_entry, weights_of,
};
use crate::train;

const KEYS: [&str; 10] =
    ["name", "seed", "rules", "layout", "openings", "agent", "fit", "spsa", "train", "match"];

/// The plan, its players, and the record files that it is to fit.
pub(crate) fn read(
    path: &Path,
    registry: &Registry,
) -> Result<(Plan, [PreparedAgent; 2], Vec<PathBuf>)> {
    let file = Setting::read(path)?;
    if let Some(agents) = file.open_table()?.get("agents") {
        return Err(agents.error("a tune has one [agent]; to play these agents, use `loa run`"));
    }
    let table = file.table(&KEYS)?;
    let no_keys = Setting::parse("", path)?;
    let player = read_agent(table.require("agent")?, registry)?;
    let matches = table.get("match").unwrap_or(&no_keys);
    let (method, data) = match ["fit", "spsa", "train"].map(|key| table.get(key)) {
        [Some(fit), None, None] => read_fit(fit, player.spec())?,
        [None, Some(spsa), None] => (read_spsa(spsa, player.spec(), registry)?, Vec::new()),
        [None, None, Some(train)] => train::file::read(train, matches, &player, registry)?,
        _ => return Err(file.error("it needs one of the tables [fit], [spsa] and [train]")),
    };
    let (closing, closer) = read_match(matches, &player, &method, registry)?;
    let layout = table.read("layout", Setting::layout)?.unwrap_or_default();
    let rules = table.read("rules", Setting::rules)?.unwrap_or_default();
    let (openings, is_shuffled) =
        table.read("openings", |it| OpeningSource::read(it, layout, rules))?.unwrap_or_default();
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let unnamed = || check_folder_name(&stem).map_or("tune", |()| &stem).to_owned();
    let mut plan = Plan {
        name: table.read("name", Setting::name)?.unwrap_or_else(unnamed),
        seed: whole(table, "seed", 0, 0..=i64::MAX as u64)?,
        method_revision: METHOD_REVISION,
        changed_files: Vec::new(),
        revisions: Default::default(),
        layout,
        rules,
        openings,
        is_shuffled,
        agent: player.spec().clone(),
        files: Default::default(),
        method,
        closing,
    };
    let blame = |key, error: &dyn std::fmt::Display| table.get(key).unwrap_or(&file).error(error);
    let at_start =
        plan.agent_at(closer.spec(), &plan.starting_values()).map_err(|e| blame("match", &e))?;
    let at_start = closer.with_spec(&at_start).map_err(|error| blame("match", &error))?;
    let store = |key, agent| StoredAgent::of(agent).map_err(|error| blame(key, &error));
    plan.set_players([store("agent", &player)?, store("match", &at_start)?]);
    Ok((plan, [player, closer], data))
}

pub(crate) fn read_agent(setting: &Setting, registry: &Registry) -> Result<PreparedAgent> {
    // Compatibility: release 1 took a tune's paths from the working directory.
    Ok(AgentEntry::read(setting, registry)?.single(registry)?.or_found_in(Path::new("")))
}

fn read_fit(setting: &Setting, agent: &AgentSpec) -> Result<(Method, Vec<PathBuf>)> {
    let table = setting.table(&[
        "rounds",
        "games",
        "window",
        "regularisation",
        "blend",
        "random_moves",
        "validation",
        "round_games",
        "freeze",
        "only",
        "data",
    ])?;
    if weights_of(agent).is_none() {
        return Err(setting.error(format!(
            "{} has no `weights` to fit; [spsa] tunes its parameters",
            agent.kind()
        )));
    }
    if agent.get(loa_agents::NETWORK).and_then(Network::from_value).is_some() {
        return Err(setting
            .error("an agent with a network has no use for weights; [train] learns a network"));
    }
    let named = |key| -> Result<Vec<String>> {
        let checked = |item: &Setting| {
            Weights::default().get(item.text()?).map_err(|error| item.error(error))?;
            Ok(plain_key(item.text()?))
        };
        list(table, key).iter().map(checked).collect()
    };
    // A feature's name covers the mover's extra weight too.
    let covers = |names: &[String], weight: &str| {
        names.iter().any(|name| name == weight || weight.strip_suffix("_mover") == Some(name))
    };
    let (frozen, only) = (named("freeze")?, named("only")?);
    let is_free = |name: &&str| {
        !covers(&frozen, name) && (table.get("only").is_none() || covers(&only, name))
    };
    let free: Vec<String> = Weights::names().filter(is_free).map(String::from).collect();
    if free.is_empty() {
        return Err(setting.error("every weight is frozen, so there is nothing to fit"));
    }
    let data = list(table, "data").iter().map(Setting::path).collect::<Result<Vec<_>>>()?;
    let fit = Fit {
        rounds: whole(table, "rounds", if data.is_empty() { 5 } else { 1 }, 1..=1000)?,
        games: whole(table, "games", 2000, 10..=1_000_000)?,
        window: whole(table, "window", 2, 1..=1000)?,
        regularisation: number(table, "regularisation", 1e-4, 0.0..=1000.0)?,
        blend: number(table, "blend", 0.0, 0.0..=1.0)?,
        random_moves: number(table, "random_moves", 0.02, 0.0..=1.0)?,
        validation: number(table, "validation", 0.1, 0.0..=0.5)?,
        round_games: even(table, "round_games", 200, 0)?,
        free,
        data: None,
    };
    Ok((Method::Fit(fit), data))
}

fn read_spsa(setting: &Setting, agent: &AgentSpec, registry: &Registry) -> Result<Method> {
    let table =
        setting.table(&["pairs", "batch", "rate", "stability", "alpha", "gamma", "parameters"])?;
    let pairs = whole(table, "pairs", 2000, 1..=MOST_GAMES)?;
    let rate = number(table, "rate", 0.02, 1e-9..=1.0)?;
    let mut parameters: Vec<Parameter> = Vec::new();
    for entry in table.require("parameters")?.one_or_more() {
        let parameter = read_parameter(entry, rate, agent, registry)?;
        if parameters.iter().any(|earlier| earlier.key == parameter.key) {
            return Err(entry.error(format!("{} is given twice", parameter.key)));
        }
        parameters.push(parameter);
    }
    if parameters.is_empty() {
        return Err(setting.error("`parameters` names nothing to tune"));
    }
    Ok(Method::Spsa(Spsa {
        pairs,
        batch: whole(table, "batch", 16, 1..=100_000)?,
        stability: number(table, "stability", pairs as f64 / 10.0, 0.0..=1e9)?,
        alpha: number(table, "alpha", 0.602, 0.0..=1.0)?,
        gamma: number(table, "gamma", 0.101, 0.0..=1.0)?,
        parameters,
    }))
}

/// A parameter's name, or a table with `name` and any of `step`, `rate`, `min` and `max`.
fn read_parameter(
    entry: &Setting,
    rate: f64,
    agent: &AgentSpec,
    registry: &Registry,
) -> Result<Parameter> {
    if let Ok(name) = entry.text() {
        return declared_parameter(name, rate, agent, registry)
            .map_err(|problem| entry.error(problem));
    }
    let table = entry.table(&["name", "step", "rate", "min", "max"])?;
    let declared = read_parameter(table.require("name")?, rate, agent, registry)?;
    let parameter = Parameter {
        step: number(table, "step", declared.step, 1e-9..=1e12)?,
        rate: number(table, "rate", rate, 1e-9..=1.0)?,
        min: number(table, "min", declared.min, declared.min..=declared.start)?,
        max: number(table, "max", declared.max, declared.start..=declared.max)?,
        ..declared
    };
    Ok(parameter)
}

fn declared_parameter(
    name: &str,
    rate: f64,
    agent: &AgentSpec,
    registry: &Registry,
) -> Result<Parameter, String> {
    if let Some((key, entry, table)) = table_entry(name, agent) {
        let value =
            table.get(entry).filter(|value| value.as_number().is_some_and(|n| n.abs() <= 1e9));
        let value = value.ok_or(format!("{entry} needs a starting number in [agent]'s {key}"))?;
        let start = value.as_number().unwrap_or(0.0);
        let integer =
            !matches!(value, Value::Number(_)) && value.to_string().parse::<i64>().is_ok();
        let step = (start.abs() / 5.0).max(if integer { 1.0 } else { 0.01 });
        return Ok(Parameter {
            key: name.to_owned(),
            integer,
            start,
            min: -1e9,
            max: 1e9,
            step,
            rate,
        });
    }
    let (key, kind) = (plain_key(&name.replace(' ', "")), agent.kind());
    if let (Some(weight), Some(weights)) = (key.strip_prefix("weight."), weights_of(agent)) {
        let start = weights.get(weight).map_err(|error| error.to_string())?;
        let step = (start.abs() / 5.0).max(1.0);
        return Ok(Parameter { key, integer: false, start, min: -1e5, max: 1e5, step, rate });
    }
    let params = registry.params(kind).map_err(|error| error.to_string())?;
    let Some(param) = params.iter().find(|param| param.name() == key) else {
        let hint = did_you_mean(&key, params.iter().map(|param| param.name()));
        return Err(format!("{kind} has no parameter {name:?}{hint}"));
    };
    let (integer, min, max) = match param.accepts() {
        ParamType::Integer(range) => (true, *range.start() as f64, *range.end() as f64),
        ParamType::Number(range) => (false, *range.start(), *range.end()),
        ParamType::Weights => return Err("name each weight to tune, as weight.NAME".to_owned()),
        other => return Err(format!("SPSA tunes numbers, and {key} takes {other}")),
    };
    let start = agent.get(&key).and_then(|value| value.as_number());
    let start = start.ok_or(format!("{key} needs a starting value in [agent]"))?;
    let guess = if param.is_limit() { start / 5.0 } else { (max - min) / 20.0 };
    let step = param.tuning_step().unwrap_or(if integer { guess.max(1.0) } else { guess });
    Ok(Parameter { key, integer, start, min, max, step, rate })
}

fn read_match(
    setting: &Setting,
    player: &PreparedAgent,
    method: &Method,
    registry: &Registry,
) -> Result<(Closing, PreparedAgent)> {
    let known = match method {
        Method::Train(_) => train::file::MATCH_KEYS,
        _ => ["games", "agent", "baselines"],
    };
    let table = setting.table(&known)?;
    if let (Some(agent), Method::Spsa(_)) = (table.get("agent"), method) {
        return Err(
            agent.error("only a [fit] can take another agent; SPSA's result is [agent] itself")
        );
    }
    let closer = match method {
        Method::Train(_) => train::file::read_opponent(setting, registry)?,
        _ => table.read("agent", |agent| read_agent(agent, registry))?.unwrap_or(player.clone()),
    };
    let baseline = |entry: &Setting| {
        if !matches!(method, Method::Fit(_)) {
            return Err(entry.error(format!("baselines are other {WEIGHTS}, for a [fit]")));
        }
        let weights = Weights::load(entry.text()?, entry.base_dir()).map_err(|e| entry.error(e))?;
        Ok(Baseline { name: entry.text()?.to_owned(), weights: weights.into() })
    };
    let closing = Closing {
        games: even(table, "games", 1000, 2)?,
        agent: closer.spec().clone(),
        files: Default::default(),
        baselines: list(table, "baselines").iter().map(baseline).collect::<Result<_>>()?,
    };
    Ok((closing, closer))
}
