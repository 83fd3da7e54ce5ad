//! An agent as a file's table or a command line gives it, and the agents that its sweeps make.

use std::{
    collections::BTreeMap,
    fmt::Display,
    path::{Path, PathBuf},
};

use loa_files::{Content, Error, Result, Setting, derive_seed, plain_key};

use crate::{
    AgentSpec, ConfigError, Param, ParamType, PreparedAgent, Registry, SweepPoint, Value,
    config::{CONSTANTS, MOST_SWEPT, ORDER, split_formulas, swept_values},
};

/// In an agent's file, the folder that its paths start from, if not the file's own.
const BASE_DIR: &str = "base_dir";

/// An agent with the name that it plays under.
#[derive(Clone, Debug)]
pub struct Entrant {
    /// Its own name, or one made from its settings.
    pub name: String,
    /// Whether the user chose the name.
    pub has_own_name: bool,
    /// The agent.
    pub agent: PreparedAgent,
    /// Its place in a sweep, if it comes from one.
    pub sweep: Option<SweepPoint>,
}

/// One agent, or a grid of them.
#[derive(Debug)]
pub struct AgentEntry {
    name: Option<String>,
    /// The kind or file, with the unswept keys as the user gave them: the default name.
    given: AgentSpec,
    /// The kind, with the keys of any `file`.
    inherited: AgentSpec,
    axes: Vec<(String, Vec<Value>)>,
    params: Vec<Param>,
    /// The folder of the file that this entry stands in.
    base_dir: PathBuf,
    /// From there, the folder that the inherited keys' paths start from.
    inherited_dir: PathBuf,
    /// Where it and its keys were written, for errors.
    whole: Option<Setting>,
    places: BTreeMap<String, Setting>,
}

impl Registry {
    /// Checks a spec and loads its files, whose paths are relative to `base_dir`.
    ///
    /// The spec's kind may be an agent's `.toml` file, and its keys then apply on top.
    pub fn prepare(&self, spec: &AgentSpec, base_dir: &Path) -> Result<PreparedAgent, ConfigError> {
        match AgentEntry::is_file(spec.kind()) {
            true => Ok(AgentEntry::from_spec(spec, base_dir, self)?.single(self)?),
            false => self.prepare_within(spec, base_dir, Path::new("")),
        }
    }
}

impl AgentEntry {
    fn of_kind(kind: &str, base_dir: &Path, registry: &Registry) -> Result<Self> {
        let kind = registry.kind(kind).map_err(Error::bad_input)?.name();
        Ok(Self {
            name: None,
            given: AgentSpec::new(kind),
            inherited: AgentSpec::new(kind),
            axes: Vec::new(),
            params: registry.params(kind).map_err(Error::bad_input)?,
            base_dir: base_dir.to_owned(),
            inherited_dir: PathBuf::new(),
            whole: None,
            places: BTreeMap::new(),
        })
    }

    /// Starts from an agent saved in a file of its own, such as a tune's result.
    fn of_file(file: &str, base_dir: &Path, registry: &Registry) -> Result<Self> {
        let root = Setting::read(&base_dir.join(file))?;
        let table = match root.open_table()?.get("agents").map(Setting::one_or_more) {
            Some([only]) => only,
            _ => &root,
        };
        // Which also keeps files from including each other for ever.
        table.open_table()?.require("kind")?;
        let saved = Self::from_table(table, registry)?;
        let agent = saved.single(registry)?;
        let mut entry = Self::of_kind(agent.spec().kind(), base_dir, registry)?;
        (entry.given, entry.inherited) = (AgentSpec::new(file), agent.given().clone());
        // Weights and networks are taken as loaded, so only text can still hold a path.
        for (key, _) in saved.given.settings() {
            match saved.param(key).map(|param| (param.accepts(), agent.spec().get(param.name()))) {
                Some((accepts, Some(loaded))) if accepts.is_loaded() => {
                    entry.inherited = entry.inherited.with(key, loaded.clone())
                }
                Some((ParamType::Text | ParamType::List, _)) => {
                    entry.inherited_dir = Path::new(file).with_file_name(&saved.inherited_dir);
                }
                _ => {}
            }
        }
        Ok(entry)
    }

    fn is_file(kind: &str) -> bool {
        kind.to_lowercase().ends_with(".toml")
    }

    /// Reads `KIND:key=value,...`, where `KIND` may be a `.toml` file and `[a,b]` is a sweep.
    pub fn from_text(text: &str, base_dir: &Path, registry: &Registry) -> Result<Self> {
        Self::from_spec(&text.parse().map_err(Error::bad_input)?, base_dir, registry)
    }

    fn from_spec(spec: &AgentSpec, base_dir: &Path, registry: &Registry) -> Result<Self> {
        let mut entry = match spec.kind() {
            file if Self::is_file(file) => Self::of_file(file, base_dir, registry)?,
            kind => Self::of_kind(kind, base_dir, registry)?,
        };
        for (key, value) in spec.settings() {
            let (key, text) = (plain_key(key), value.to_string());
            let list = text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
            match list.filter(|_| entry.is_sweepable(&key)) {
                _ if key == "name" => entry.name = Some(text.trim().to_owned()),
                Some(list) => {
                    let values = match entry.param(&key).map(Param::accepts) {
                        Some(ParamType::Formula) => {
                            split_formulas(list).into_iter().map(Value::Text).collect()
                        }
                        _ => list.split(',').map(|value| value.trim().into()).collect(),
                    };
                    if Vec::is_empty(&values) {
                        return Err(entry.error(Some(&key), format!("the list of {key} is empty")));
                    }
                    entry.set(key, values, true)?
                }
                None => entry.set(key, vec![value.clone()], false)?,
            }
        }
        Ok(entry)
    }

    /// Reads a table, or text as the command line has it.
    pub fn read(setting: &Setting, registry: &Registry) -> Result<Self> {
        let Ok(text) = setting.text() else { return Self::from_table(setting, registry) };
        let entry = Self::from_text(text, setting.base_dir(), registry);
        Ok(Self { whole: Some(setting.clone()), ..entry.map_err(|error| setting.error(error))? })
    }

    fn from_table(setting: &Setting, registry: &Registry) -> Result<Self> {
        let (table, base_dir) = (setting.open_table()?, setting.base_dir());
        let (source, entry) = match (table.get("kind"), table.get("file")) {
            (None, Some(file)) => (file, Self::of_file(file.text()?, base_dir, registry)),
            (Some(kind), _) => (kind, Self::of_kind(kind.text()?, base_dir, registry)),
            (None, None) => {
                return Err(setting.error("give the agent a `kind`, or a `file` to load"));
            }
        };
        let mut entry = entry.map_err(|error| source.error(error))?;
        entry.whole = Some(setting.clone());
        for item in table.entries().iter().filter(|item| item.key() != source.key()) {
            let key = item.key();
            let is_weights = entry.param(&key).is_some_and(|p| *p.accepts() == ParamType::Weights);
            match &item.content {
                _ if key == "name" => {
                    entry.name = Some(item.text()?.to_owned());
                    entry.places.insert(key, item.clone());
                }
                _ if key == BASE_DIR && entry.param(&key).is_none() => {
                    entry.inherited_dir = item.text()?.into()
                }
                Content::Table(members) if entry.is_group(&key) => {
                    entry.read_group(&key, members.iter())?
                }
                Content::Table(weights) if is_weights => {
                    let is_plain =
                        |w: &&Setting| !matches!(w.content, Content::List(_) | Content::Table(_));
                    let plain =
                        weights.iter().filter(is_plain).map(|w| Ok((w.key(), Value::of(w)?)));
                    entry.places.insert(key.clone(), item.clone());
                    entry.set(key, vec![Value::Table(plain.collect::<Result<_>>()?)], false)?;
                    entry
                        .read_group("weight", weights.iter().filter(|weight| !is_plain(weight)))?;
                }
                Content::Table(entries) => {
                    entry.read_key(key, item)?;
                    entry.inherited.written_order =
                        entries.iter().map(|e| e.written_key.clone()).collect();
                }
                _ => entry.read_key(key, item)?,
            }
        }
        Ok(entry)
    }

    /// Whether keys of the form `key.NAME` exist, which TOML reads as a table.
    fn is_group(&self, key: &str) -> bool {
        (key == "weight" || key == CONSTANTS) && self.param(key).is_none()
    }

    fn read_group<'a>(
        &mut self,
        group: &str,
        mut members: impl Iterator<Item = &'a Setting>,
    ) -> Result<()> {
        members.try_for_each(|member| self.read_key(format!("{group}.{}", member.key()), member))
    }

    fn read_key(&mut self, key: String, setting: &Setting) -> Result<()> {
        self.places.insert(key.clone(), setting.clone());
        match if self.is_sweepable(&key) { swept_values(setting)? } else { None } {
            Some(values) => self.set(key, values, true),
            None => self.set(key, vec![Value::of(setting)?], false),
        }
    }

    fn set(&mut self, key: String, mut values: Vec<Value>, is_swept: bool) -> Result<()> {
        if self.given.get(&key).is_some() || self.axes.iter().any(|axis| axis.0 == key) {
            return Err(self.error(Some(&key), format!("{key} is given twice")));
        }
        // A limit given here replaces those of a file, as it replaces the default limit.
        if self.param(&key).is_some_and(Param::is_limit) {
            let limits = self.params.iter().filter(|param| param.is_limit());
            self.inherited = limits.fold(self.inherited.clone(), |spec, p| spec.without(p.name()));
        }
        if self.param(&key).is_some_and(|param| *param.accepts() == ParamType::Table) {
            self.inherited = self.inherited.clone().without(ORDER);
            self.inherited.written_order.clear();
        }
        match is_swept {
            true => self.axes.push((key, values)),
            false => self.given = self.given.clone().with(key, values.remove(0)),
        }
        Ok(())
    }

    fn param(&self, key: &str) -> Option<&Param> {
        self.params.iter().find(|param| plain_key(param.name()) == key)
    }

    fn is_sweepable(&self, key: &str) -> bool {
        let takes_one =
            |param: &Param| !matches!(param.accepts(), ParamType::List | ParamType::Table);
        // A key that is not listed is a weight, a constant or a script's own, or is refused later.
        self.param(key).map_or(!self.is_group(key), takes_one)
    }

    /// An error that points at where `key` was written.
    pub fn error(&self, key: Option<&str>, problem: impl Display) -> Error {
        match key.and_then(|key| self.places.get(key)).or(self.whole.as_ref()) {
            Some(place) => place.error(problem),
            None => Error::bad_input(problem),
        }
    }

    /// Its one agent. A sweep is refused.
    pub fn single(&self, registry: &Registry) -> Result<PreparedAgent> {
        match self.axes.first() {
            Some((key, _)) => {
                Err(self.error(Some(key), "only one value is allowed here, not a sweep"))
            }
            None => self.prepare(&[], registry),
        }
    }

    fn prepare(&self, point: &[(&str, &Value)], registry: &Registry) -> Result<PreparedAgent> {
        let locate = |error: ConfigError| self.error(error.key(), &error);
        let (mut spec, mut dir) = (self.inherited.clone(), self.inherited_dir.as_path());
        let is_from_file = self.given.kind() != self.inherited.kind();
        for (key, value) in self.given.settings().chain(point.iter().copied()) {
            let param = self.param(key).filter(|_| is_from_file);
            let loaded = param.filter(|param| param.accepts().is_loaded());
            let loaded = loaded
                .map(|param| param.check(value, &self.base_dir).map_err(|e| locate(e.at(key))));
            spec = spec.with(key, loaded.transpose()?.unwrap_or_else(|| value.clone()));
            // An agent has one folder: that of whoever names its program.
            if param.is_some_and(|param| *param.accepts() == ParamType::Text) {
                dir = Path::new("");
            }
        }
        let is_own =
            |key: &str| self.given.get(key).is_some() || point.iter().any(|at| at.0 == key);
        // A file's key gives way to those written on top of it, if they leave it idle.
        let may_drop = |key: &str| is_from_file && !is_own(key);
        let agent =
            registry.prepare_dropping_idle(spec, &self.base_dir, dir, may_drop).map_err(locate)?;
        // Compatibility: release 1 took an agent file's paths from the experiment's folder.
        Ok(if dir == Path::new("") { agent } else { agent.or_found_in(&self.base_dir) })
    }

    /// As [`single`](Self::single), but with its paths starting from `dir` if its files are only there.
    pub fn single_or_found_in(&self, dir: &Path, registry: &Registry) -> Result<PreparedAgent> {
        Ok(self.single(registry)?.or_found_in(dir))
    }

    /// An agent for each point of the grid, with the last swept key changing fastest.
    pub fn expand(&self, registry: &Registry) -> Result<Vec<Entrant>> {
        let size = self.axes.iter().fold(1, |size: usize, axis| size.saturating_mul(axis.1.len()));
        if size > MOST_SWEPT {
            let problem = format!("the sweep makes {size} agents, and the limit is {MOST_SWEPT}");
            return Err(self.error(None, problem));
        }
        let mut points = vec![Vec::new()];
        for (key, values) in &self.axes {
            let longer =
                |point: Vec<_>| values.iter().map(move |v| [&point[..], &[(&**key, v)]].concat());
            points = points.into_iter().flat_map(longer).collect();
        }
        let mut entrants: Vec<Entrant> = Vec::new();
        for point in points {
            let entrant = self.entrant(&point, self.prepare(&point, registry)?);
            if entrants.iter().any(|earlier| earlier.name == entrant.name) {
                return Err(self.error(None, format!("the sweep makes {} twice", entrant.name)));
            }
            entrants.push(entrant);
        }
        Ok(entrants)
    }

    fn entrant(&self, point: &[(&str, &Value)], agent: PreparedAgent) -> Entrant {
        // Names seed the games, so each value is spelt one way, however it was written.
        let spelt = |key: &str, value: &Value| match (agent.spec().get(key), value) {
            (Some(Value::Table(_)), Value::Text(set)) if !set.contains(['.', '/', '\\', '{']) => {
                set.trim().to_lowercase()
            }
            (Some(Value::Table(_) | Value::Text(_)), _) if !self.has_one_spelling(key) => {
                value.to_string()
            }
            (Some(Value::Network(network)), Value::Text(path)) if !network.is_built_in() => {
                path.trim().to_owned()
            }
            (Some(checked), _) => checked.to_string(),
            (None, _) => value.as_number().map_or_else(|| value.to_string(), |x| x.to_string()),
        };
        let label = |head: &str, keys: &mut dyn Iterator<Item = (&str, &Value)>| {
            let spec = keys.fold(AgentSpec::new(head), |spec, (k, v)| spec.with(k, spelt(k, v)));
            shortened(spec.to_string())
        };
        let (mut fixed, mut swept) = (self.given.settings(), point.iter().copied());
        let (base, name) = match &self.name {
            Some(name) if point.is_empty() => (name.clone(), name.clone()),
            Some(name) => (name.clone(), label(name, &mut swept)),
            None => (
                label(self.given.kind(), &mut fixed),
                label(self.given.kind(), &mut self.given.settings().chain(swept)),
            ),
        };
        let at: Vec<_> =
            point.iter().map(|&(key, value)| (key.to_owned(), spelt(key, value))).collect();
        let sweep = (!at.is_empty()).then_some(SweepPoint { base, at });
        Entrant { name, has_own_name: self.name.is_some(), agent, sweep }
    }

    fn has_one_spelling(&self, key: &str) -> bool {
        self.param(key)
            .is_some_and(|param| matches!(param.accepts(), ParamType::Choice(_) | ParamType::Clock))
    }
}

/// A default name that would be too long to read ends in a hash instead.
fn shortened(name: String) -> String {
    let name = name.replace(char::is_control, " ").trim().to_owned();
    if name.chars().count() <= 120 {
        return name;
    }
    let head: String = name.chars().take(60).collect();
    format!("{head}~{:06x}", derive_seed(0, &[&name], 0) >> 24)
}
