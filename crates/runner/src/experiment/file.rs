//! Reading an experiment from TOML.

use std::path::Path;

use loa_agents::{AgentEntry, Registry};
use loa_files::{Purpose, Result, Setting, Table, check_folder_name, folder_name_for};
use loa_stats::{Sprt, SprtModel};

use super::manifest::{check_games, check_random_moves, games_range};
use crate::{
    Error, Experiment, Format, OpeningSource, comparison::layout_name, limits,
    play::adjudication::Adjudication,
};

const KEYS: [&str; 15] = [
    "name",
    "seed",
    "games",
    "format",
    "matched",
    "rules",
    "layout",
    "anchor",
    "openings",
    "sprt",
    "agents",
    "record_moves",
    "random_moves",
    "time_margin",
    "adjudication",
];

impl Experiment {
    /// Reads an experiment file. It gives one experiment, or one for each entry of a list of `rules` or of `layout`.
    pub fn load(path: &Path, registry: &Registry) -> Result<Vec<Self>, Error> {
        Self::read(&Setting::read(path)?, Some(name_after(path)), registry)
    }

    /// The same for settings from anywhere. With no name at all, it is named after its settings.
    #[doc(hidden)]
    pub fn read(
        file: &Setting,
        default_name: Option<String>,
        registry: &Registry,
    ) -> Result<Vec<Self>, Error> {
        if file.purpose() == Purpose::Tune {
            return Err(
                file.error("this file describes a tune or training; use `loa tune` or `loa train`")
            );
        }
        let table = file.table(&KEYS)?;
        let formats = [
            ("round-robin", Format::RoundRobin),
            ("gauntlet", Format::Gauntlet),
            ("selfplay", Format::SelfPlay),
            ("adaptive", Format::Adaptive),
        ];
        let format = table.read("format", |format| format.choice(&formats))?.unwrap_or_default();
        let mut common = Self {
            name: table.read("name", Setting::name)?.or(default_name),
            time_margin: table
                .read("time_margin", |it| it.whole(limits::TIME_MARGIN))?
                .filter(|&it| it > 0),
            adjudication: table.read("adjudication", Adjudication::read)?,
            seed: table.read("seed", |seed| seed.whole(0..=u64::MAX))?.unwrap_or(0),
            games: table.read("games", |games| read_games(games, format))?,
            format,
            matched: table.read("matched", Setting::switch)?.unwrap_or_default(),
            record_moves: table.read("record_moves", Setting::switch)?.unwrap_or_default(),
            random_moves: table.read("random_moves", |it| read_chance(it, format))?.flatten(),
            sprt: table.read("sprt", read_sprt)?,
            anchor: table.read("anchor", Setting::text)?.map(str::to_owned),
            ..Self::default()
        };
        for agent in table.require("agents")?.one_or_more() {
            if let Ok(table) = agent.open_table() {
                refuse_misplaced_keys(table, registry)?;
            }
            common.add(&AgentEntry::read(agent, registry)?, registry)?;
        }
        if common.sprt.is_none() {
            table.require("games")?;
        }
        // Each key is judged once those that it depends on are known to be right.
        let mut trial = Self { sprt: None, anchor: None, matched: false, ..common.clone() };
        trial.manifest().map_err(|error| table.get("agents").unwrap_or(file).error(error))?;
        trial.matched = common.matched;
        trial.manifest().map_err(|error| table.get("matched").unwrap_or(file).error(error))?;
        trial.anchor.clone_from(&common.anchor);
        trial.manifest().map_err(|error| table.get("anchor").unwrap_or(file).error(error))?;
        common.manifest().map_err(|error| table.get("sprt").unwrap_or(file).error(error))?;

        let rules = read_list(table, "rules", Setting::rules, ToString::to_string)?;
        let layouts = read_list(table, "layout", Setting::layout, layout_name)?;
        if rules.len() * layouts.len() > limits::VARIANTS {
            let count = rules.len() * layouts.len();
            return Err(file.error(format!(
                "that makes {count} variants, and the limit is {}",
                limits::VARIANTS
            )));
        }
        let mut variants = Vec::new();
        for ((layout, layout_name), (rules, rules_name)) in
            layouts.iter().flat_map(|it| rules.iter().map(move |rules| (it, rules)))
        {
            let (layout, rules) = (*layout, *rules);
            let (openings, is_shuffled) =
                table.read("openings", |table| OpeningSource::read(table, layout, rules))?.unzip();
            let names = Vec::from_iter([layout_name, rules_name].into_iter().flatten().cloned());
            let variant = (!names.is_empty()).then(|| names.join(" "));
            variants.push(Self {
                rules,
                layout,
                variant,
                openings,
                is_shuffled: is_shuffled.unwrap_or(false),
                ..common.clone()
            });
        }
        Ok(variants)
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
    let games = setting.whole(games_range(format))?;
    check_games(games, format).map(|()| games).map_err(|error| setting.error(error))
}

fn read_chance(setting: &Setting, format: Format) -> Result<Option<f64>> {
    let chance = setting.number()?;
    if chance == 0.0 {
        return Ok(None);
    }
    check_random_moves(chance, format).map(|()| Some(chance)).map_err(|error| setting.error(error))
}

/// A key's one value, or each of a list with its name.
fn read_list<T: Default + PartialEq>(
    table: Table<'_>,
    key: &str,
    read: impl Fn(&Setting) -> Result<T>,
    name: impl Fn(&T) -> String,
) -> Result<Vec<(T, Option<String>)>> {
    let Some(setting) = table.get(key) else { return Ok(vec![(T::default(), None)]) };
    if !(1..=limits::VARIANTS).contains(&setting.one_or_more().len()) {
        return Err(setting.error(format!("list from 1 to {} variants", limits::VARIANTS)));
    }
    let mut variants: Vec<(T, _)> = Vec::new();
    for item in setting.one_or_more() {
        let value = read(item)?;
        if variants.iter().any(|earlier| earlier.0 == value) {
            return Err(item.error(format!("{} is listed twice", name(&value))));
        }
        let name = setting.is_list().then(|| name(&value));
        variants.push((value, name));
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
