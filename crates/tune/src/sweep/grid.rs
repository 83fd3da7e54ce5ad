//! The `[sweep]` table: each combination of its values, as the file that a member would have alone.

use loa_agents::{AgentSpec, Value, swept_values};
use loa_files::{Content, Result, Setting, plain_key};

pub(crate) const SWEEP: &str = "sweep";
/// Each value of this key is a table of any settings, which change together.
pub(super) const RECIPE: &str = "recipe";
const SEED: &str = "seed";
/// Slurm's default limit for the tasks of an array is one more.
const MOST_MEMBERS: usize = 1000;

/// One swept key.
struct Axis {
    /// Its parts, such as `train` and `lambda`.
    path: Vec<String>,
    values: Vec<Setting>,
}

pub(super) struct Grid {
    /// The file without its `[sweep]`.
    base: Setting,
    axes: Vec<Axis>,
}

/// One combination.
#[derive(Clone)]
pub(super) struct Point {
    /// Its value for each of the [keys](Grid::keys), in words.
    pub(super) values: Vec<String>,
    pub(super) file: Setting,
}

impl Axis {
    fn key(&self) -> String {
        plain_key(&self.path.join("."))
    }
}

impl Grid {
    pub(super) fn read(file: &Setting, sweep: &Setting) -> Result<Self> {
        let mut axes = Vec::new();
        read_axes(sweep, &[], &mut axes)?;
        if axes.is_empty() {
            return Err(sweep.error("it names nothing to vary, such as seed = [1, 2, 3]"));
        }
        let members =
            axes.iter().fold(1, |count: usize, axis| count.saturating_mul(axis.values.len()));
        if members > MOST_MEMBERS {
            let problem = format!("it makes {members} members, and the limit is {MOST_MEMBERS}");
            return Err(sweep.error(problem));
        }
        // The seed changes slowest, so that an unfinished sweep already compares every recipe. A
        // whole table goes before a key within it, and the order in which they were written is lost.
        axes.sort_by_cached_key(|axis| (axis.key() != SEED, axis.key() != RECIPE, axis.key()));
        let mut base = file.clone();
        entries_of(&mut base)?.retain(|entry| entry.key() != SWEEP);
        Ok(Self { base, axes })
    }

    /// The swept keys, but for the seed.
    pub(super) fn keys(&self) -> Vec<String> {
        self.axes.iter().map(Axis::key).filter(|key| key != SEED).collect()
    }

    pub(super) fn sweeps_seed(&self) -> bool {
        self.axes.iter().any(|axis| axis.key() == SEED)
    }

    pub(super) fn points(&self) -> Result<Vec<Point>> {
        let mut points = vec![Point { values: Vec::new(), file: self.base.clone() }];
        for axis in &self.axes {
            let mut longer = Vec::new();
            for point in &points {
                for value in &axis.values {
                    longer.push(point.with(axis, value)?);
                }
            }
            points = longer;
        }
        Ok(points)
    }
}

impl Point {
    fn with(&self, axis: &Axis, value: &Setting) -> Result<Self> {
        let mut point = self.clone();
        if axis.key() == RECIPE {
            let table = value.open_table()?;
            point.values.push(table.require("name")?.text()?.to_owned());
            for entry in table.entries().iter().filter(|entry| entry.key() != "name") {
                set(&mut point.file, &path_of(entry), entry)?;
            }
        } else {
            set(&mut point.file, &axis.path, value)?;
            if axis.key() != SEED {
                point.values.push(label(value));
            }
        }
        Ok(point)
    }
}

fn read_axes(table: &Setting, prefix: &[String], axes: &mut Vec<Axis>) -> Result<()> {
    for entry in table.open_table()?.entries() {
        let path = [prefix, &path_of(entry)].concat();
        let values = match &entry.content {
            Content::Table(_) if is_range(entry) => range(entry)?,
            Content::Table(_) if plain_key(&path[0]) != RECIPE => {
                read_axes(entry, &path, axes)?;
                continue;
            }
            _ => entry.one_or_more().to_vec(),
        };
        let axis = Axis { path, values };
        if axis.values.is_empty() {
            return Err(entry.error("the list is empty"));
        }
        if axis.key() == "name" {
            return Err(entry.error("all members have the sweep's name"));
        }
        if axes.iter().any(|earlier| earlier.key() == axis.key()) {
            return Err(entry.error("this key is given twice"));
        }
        axes.push(axis);
    }
    Ok(())
}

/// A key in quotes, such as `"train.lambda"`, means what it would without them.
fn path_of(entry: &Setting) -> Vec<String> {
    entry.written_key.split('.').map(str::to_owned).collect()
}

fn is_range(setting: &Setting) -> bool {
    setting.open_table().is_ok_and(|table| table.get("from").or(table.get("to")).is_some())
}

fn range(setting: &Setting) -> Result<Vec<Setting>> {
    let content = |value: Value| match value {
        Value::Integer(number) => Content::Integer(number.into()),
        other => Content::Float(other.as_number().unwrap_or_default()),
    };
    let values = swept_values(setting)?.unwrap_or_default().into_iter();
    Ok(values.map(|value| relabelled(setting, &setting.written_key, content(value))).collect())
}

/// Sets the key at `path` within `table`. A table of values changes only the keys that it has,
/// unless it is a whole agent.
fn set(table: &mut Setting, path: &[String], value: &Setting) -> Result<()> {
    let Some((key, rest)) = path.split_first() else {
        let (Ok(changes), false) = (value.open_table(), is_agent(value)) else {
            *table = relabelled(value, &table.written_key, value.content.clone());
            return Ok(());
        };
        return changes.entries().iter().try_for_each(|entry| set(table, &path_of(entry), entry));
    };
    let entries = entries_of(table)?;
    let place =
        entries.iter().position(|entry| entry.key() == plain_key(key)).unwrap_or_else(|| {
            entries.push(relabelled(value, key, Content::Table(Vec::new())));
            entries.len() - 1
        });
    set(&mut entries[place], rest, value)
}

fn is_agent(setting: &Setting) -> bool {
    setting.open_table().is_ok_and(|table| table.get("kind").or(table.get("file")).is_some())
}

/// The entries of a table. An agent or rules that were written as text become a table first.
fn entries_of(setting: &mut Setting) -> Result<&mut Vec<Setting>> {
    if let Ok(text) = setting.text() {
        let entry = |key: &str, text: String| relabelled(setting, key, Content::Text(text));
        let entries = match setting.key().as_str() {
            "rules" => vec![entry("preset", text.to_owned())],
            "agent" | "opponent" => {
                let spec: AgentSpec = text.parse().map_err(|error| setting.error(error))?;
                let is_file = spec.kind().to_lowercase().ends_with(".toml");
                let head = entry(if is_file { "file" } else { "kind" }, spec.kind().to_owned());
                let keys = spec.settings().map(|(key, value)| entry(key, value.to_string()));
                [head].into_iter().chain(keys).collect()
            }
            _ => return Err(setting.error("[sweep] sets a key within it, so it must be a table")),
        };
        setting.content = Content::Table(entries);
    }
    setting.open_table()?;
    let Content::Table(entries) = &mut setting.content else { unreachable!("it is a table") };
    Ok(entries)
}

/// A setting with this key and content, whose errors point at `place`.
fn relabelled(place: &Setting, key: &str, content: Content) -> Setting {
    let mut setting = place.clone();
    setting.written_key = key.to_owned();
    setting.content = content;
    setting
}

/// A value in words. A number has one spelling, however it was written.
fn label(value: &Setting) -> String {
    match &value.content {
        Content::Text(text) => text.trim().to_owned(),
        Content::List(items) => format!("[{}]", Vec::from_iter(items.iter().map(label)).join(",")),
        Content::Table(entries) => match entries.iter().find(|entry| entry.key() == "name") {
            Some(name) => label(name),
            None => {
                let pairs = entries.iter().map(|entry| format!("{}={}", entry.key(), label(entry)));
                Vec::from_iter(pairs).join(",")
            }
        },
        other => other.to_string(),
    }
}
