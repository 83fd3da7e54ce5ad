//! Reading a tune from TOML.

use std::{collections::BTreeMap, fmt::Display, path::PathBuf};

use loa_agents::{AgentFiles, Registry, StoredAgent};
use loa_files::{Result, Setting, check_folder_name};
use loa_runner::OpeningSource;

use crate::{
    method::prepare_at,
    methods::METHODS,
    plan::Plan,
    session::Agents,
    setup::{CLOSING_GAMES, Closing, METHOD_REVISION, MethodSource, SEED, Setup, read_agent},
};

const COMMON_KEYS: [&str; 7] = ["name", "seed", "rules", "layout", "openings", "agent", "match"];

#[derive(Clone, Debug)]
pub(crate) struct TuningFile {
    pub(crate) plan: Plan,
    pub(crate) agents: Agents,
    /// The records that stand in for the first round's games.
    pub(crate) data: Vec<PathBuf>,
}

pub(crate) fn read(file: &Setting, registry: &Registry) -> Result<TuningFile> {
    if let Some(agents) = file.open_table()?.get("agents") {
        let problem = "a tune or training has one [agent]; to play these agents, use `loa run`";
        return Err(agents.error(problem));
    }
    let table = file.table(&[&COMMON_KEYS[..], &METHODS.map(|(key, _)| key)].concat())?;
    let learner = read_agent(table.require("agent")?, registry)?;
    let mut asked_for = METHODS.iter().filter_map(|(key, read)| Some((table.get(key)?, read)));
    let (Some((settings, read_method)), None) = (asked_for.next(), asked_for.next()) else {
        return Err(file.error("it needs one of the tables [fit], [spsa] and [train]"));
    };
    let no_keys = Setting::parse("", file.file())?;
    let matches = table.get("match").unwrap_or(&no_keys);
    let source = MethodSource { settings, matches, agent: &learner, registry };
    let method = read_method(&source)?;
    let data = source.data()?;
    let agents = Agents { learner, of_match: method.match_agent };

    let layout = table.read("layout", Setting::layout)?.unwrap_or_default();
    let rules = table.read("rules", Setting::rules)?.unwrap_or_default();
    let (openings, is_shuffled) =
        table.read("openings", |it| OpeningSource::read(it, layout, rules))?.unwrap_or_default();
    let setup = Setup {
        name: table.read("name", Setting::name)?.unwrap_or_else(|| default_name(file)),
        seed: SEED.read(table, 0)?,
        method_revision: METHOD_REVISION,
        reproducible: Some(agents.learner.is_reproducible() && agents.of_match.is_reproducible()),
        changed_files: Vec::new(),
        revisions: BTreeMap::new(),
        layout,
        rules,
        openings,
        is_shuffled,
        agent: agents.learner.spec().clone(),
        files: AgentFiles::default(),
    };
    let closing = Closing {
        games: CLOSING_GAMES.read_even(matches.open_table()?, 1000)?,
        agent: agents.of_match.spec().clone(),
        files: AgentFiles::default(),
        baselines: method.baselines,
    };
    let mut plan = Plan { setup, method: method.method, closing };

    // The manifest keeps the agent of [match] with the starting values.
    let blame = |key, error: &dyn Display| table.get(key).unwrap_or(file).error(error);
    let at_start =
        prepare_at(plan.method(), &plan.setup, &agents.of_match, &plan.start().last().values)
            .map_err(|error| blame("match", &error))?;
    let store = |key, agent| StoredAgent::of(agent).map_err(|error| blame(key, &error));
    plan.set_stored_agents(&store("agent", &agents.learner)?, &store("match", &at_start)?);
    Ok(TuningFile { plan, agents, data })
}

fn default_name(file: &Setting) -> String {
    let stem = file.file().file_stem().unwrap_or_default().to_string_lossy();
    match check_folder_name(&stem) {
        Ok(()) => stem.into_owned(),
        Err(_) => "tune".to_owned(),
    }
}
