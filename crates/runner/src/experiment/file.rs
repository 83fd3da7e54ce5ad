//! Reading an experiment from TOML.

use std::path::Path;

use loa_agents::{AgentEntry, Registry};
use loa_core::Rules;
use loa_files::{Purpose, Result, Setting, Table, check_folder_name, folder_name_for};
use loa_stats::{Sprt, SprtModel};

use super::manifest::{check_games, check_random_moves};
use crate::{Error, Experiment, Format, OpeningSource, limits};

const KEYS: [&str; 12] = [
    "name",
    "seed",
    "games",
    "format",
    "rules",
    "layout",
    "anchor",
    "openings",
    "sprt",
    "agents",
    "record_moves",
    "random_moves",
];

impl Experiment {
    /// Reads an experiment file. It gives one experiment, or one for each entry of a list of `rules`.
    pub fn load(path: &Path, registry: &Registry) -> Result<Vec<Self>, Error> {
        let file = Setting::read(path)?;
        if file.purpose() == Purpose::Tune {
            return Err(file.error("this file describes a tune; use `loa tune`").into());
        }
        let table = file.table(&KEYS)?;
        let formats = [
            ("round-robin", Format::RoundRobin),
            ("gauntlet", Format::Gauntlet),
            ("selfplay", Format::SelfPlay),
        ];
        let format = table.read("format", |format| format.choice(&formats))?.unwrap_or_default();
        let mut common = Self {
            name: Some(table.read("name", Setting::name)?.unwrap_or_else(|| name_after(path))),
            is_variant: table.get("rules").is_some_and(Setting::is_list),
            seed: table.read("seed", |seed| seed.whole(0..=u64::MAX))?.unwrap_or(0),
            games: table.read("games", |games| read_games(games, format))?,
            format,
            record_moves: table.read("record_moves", Setting::switch)?.unwrap_or_default(),
            random_moves: table.read("random_moves", |it| read_chance(it, format))?.flatten(),
            layout: table.read("layout", Setting::layout)?.unwrap_or_default(),
            sprt: table.read("sprt", read_sprt)?,
            anchor: table.read("anchor", Setting::text)?.map(str::to_owned),
            ..Self::default()
        };
        for agent in table.require("agents")?.one_or_more() {
            agent.open_table().map_or(Ok(()), |table| refuse_misplaced_keys(table, registry))?;
            common.add(&AgentEntry::read(agent, registry)?, registry)?;
        }
        if common.sprt.is_none() {
            table.require("games")?;
        }
        // Each key is judged once those that it depends on are known to be right.
        let mut trial = Self { sprt: None, anchor: None, ..common.clone() };
        trial.manifest().map_err(|error| table.get("agents").unwrap_or(&file).error(error))?;
        trial.anchor.clone_from(&common.anchor);
        trial.manifest().map_err(|error| table.get("anchor").unwrap_or(&file).error(error))?;
        common.manifest().map_err(|error| table.get("sprt").unwrap_or(&file).error(error))?;

        let variants =
            table.read("rules", read_variants)?.unwrap_or_else(|| vec![Rules::default()]);
        let under = |rules| {
            let openings =
                table.read("openings", |table| OpeningSource::read(table, common.layout, rules))?;
            Ok(Self { rules, openings, ..common.clone() })
        };
        variants.into_iter().map(under).collect()
    }
}

/// In TOML a key that is added at the end of the file lands in the last agent's table.
fn refuse_misplaced_keys(agent: Table<'_>, registry: &Registry) -> Result<()> {
    let kind = agent.get("kind").and_then(|kind| registry.params(kind.text().ok()?).ok());
    let Some(params) = kind else { return Ok(()) };
    let is_misplaced =
        |key: &str| KEYS[1..].contains(&key) && params.iter().all(|p| p.name() != key);
    match agent.entries().iter().find(|entry| is_misplaced(&entry.key())) {
        Some(entry) => {
            Err(entry.error("this key belongs at the top of the file, above every [table]"))
        }
        None => Ok(()),
    }
}

fn name_after(path: &Path) -> String {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    if check_folder_name(&stem).is_ok() { stem.into_owned() } else { folder_name_for(&stem) }
}

fn read_games(setting: &Setting, format: Format) -> Result<u64> {
    let games = setting.whole(format.games_per_pair()..=limits::GAMES_PER_PAIRING)?;
    check_games(games, format).map(|()| games).map_err(|error| setting.error(error))
}

fn read_chance(setting: &Setting, format: Format) -> Result<Option<f64>> {
    let Some(chance) = Some(setting.number()?).filter(|&chance| chance != 0.0) else {
        return Ok(None);
    };
    check_random_moves(chance, format).map(|()| Some(chance)).map_err(|error| setting.error(error))
}

fn read_variants(setting: &Setting) -> Result<Vec<Rules>> {
    if !(1..=limits::RULE_VARIANTS).contains(&setting.one_or_more().len()) {
        return Err(setting.error(format!("list from 1 to {} variants", limits::RULE_VARIANTS)));
    }
    let mut variants = Vec::new();
    for item in setting.one_or_more() {
        let rules = item.rules()?;
        if variants.contains(&rules) {
            return Err(item.error(format!("the rules {rules} are listed twice")));
        }
        variants.push(rules);
    }
    Ok(variants)
}

fn read_sprt(setting: &Setting) -> Result<Sprt> {
    let table = setting.table(&["elo0", "elo1", "alpha", "beta", "model"])?;
    let read_model = |model: &Setting| model.text()?.parse().map_err(|error| model.error(error));
    let model: SprtModel = table.read("model", read_model)?.unwrap_or_default();
    let test = Sprt::new(model, table.require("elo0")?.number()?, table.require("elo1")?.number()?);
    let test = test.map_err(|error| setting.error(error))?;
    let alpha = table.read("alpha", Setting::number)?.unwrap_or(test.alpha());
    let beta = table.read("beta", Setting::number)?.unwrap_or(test.beta());
    test.with_error_rates(alpha, beta).map_err(|error| setting.error(error))
}
