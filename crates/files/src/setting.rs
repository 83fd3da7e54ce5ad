//! A TOML file whose every value remembers its file, line and key.

use std::{
    fmt::{self, Display},
    ops::RangeInclusive,
    path::{Path, PathBuf},
    sync::Arc,
};

use loa_core::{Position, Rules, did_you_mean};
use toml::de::{DeTable, DeValue};

use crate::{
    Error, Result, check_folder_name, plain_key, read_text, toml_fault::describe_toml_fault,
};

const MAX_BYTES: u64 = 4 << 20;

/// One value of a settings file.
#[derive(Clone, Debug)]
pub struct Setting {
    file: Arc<Path>,
    /// `None` if a program built it.
    line: Option<usize>,
    /// The keys that lead here, joined by dots.
    path: String,
    /// Its own key, as written.
    pub written_key: String,
    /// The value.
    pub content: Content,
}

/// A value, by its TOML type.
#[derive(Clone, Debug)]
#[allow(missing_docs, reason = "the variants are TOML's types")]
pub enum Content {
    Switch(bool),
    Integer(i128),
    Float(f64),
    Text(String),
    List(Vec<Setting>),
    Table(Vec<Setting>),
}

/// What a settings file is for, as its keys show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// A folder's own.
    Manifest,
    /// Evaluation weights.
    Weights,
    /// A fit or an SPSA.
    Tune,
    /// An experiment or an agent.
    Other,
}

/// A table's entries, in the order written. Keys match in any letter case, with `-` for `_`.
#[derive(Clone, Copy, Debug)]
pub struct Table<'a> {
    whole: &'a Setting,
    entries: &'a [Setting],
}

impl Setting {
    /// Reads any settings file.
    pub fn read_any(file: &Path) -> Result<Self> {
        Self::parse(&read_text(file, MAX_BYTES)?, file)
    }

    /// Reads a file, unless it is a manifest or a weights file.
    pub fn read(file: &Path) -> Result<Self> {
        let whole = Self::read_any(file)?;
        match whole.purpose() {
            Purpose::Manifest => {
                Err(whole.error("this is a manifest; `loa reproduce` plays its folder again"))
            }
            Purpose::Weights => Err(whole.error(format!(
                "this is a weights file; give it to an agent, as in alphabeta:weights={}",
                file.display()
            ))),
            _ => Ok(whole),
        }
    }

    /// What this whole file is for.
    pub fn purpose(&self) -> Purpose {
        let entries = self.open_table().map_or(&[][..], |table| table.entries);
        let count = |keys: &[&str]| entries.iter().filter(|e| keys.contains(&&*e.key())).count();
        if count(&["program_version"]) > 0 {
            Purpose::Manifest
        } else if count(&["weights"]) > 0 && count(&["weights", "format_version"]) == entries.len()
        {
            Purpose::Weights
        } else if count(&["method", "tune", "spsa", "fit", "train"]) > 0 {
            Purpose::Tune
        } else {
            Purpose::Other
        }
    }

    /// Reads text as if it were `file`.
    pub fn parse(text: &str, file: &Path) -> Result<Self> {
        let line_ends = text.match_indices('\n').map(|(place, _)| place).collect();
        let source = Source { file: file.into(), line_ends };
        let table = DeTable::parse(text).map_err(|error| {
            let offset = error.span().map_or(0, |span| span.start);
            Error::bad_input(describe_toml_fault(file, text, offset, error.message()))
        })?;
        source.setting(&DeValue::Table(table.into_inner()), 0, String::new(), "")
    }

    /// An empty table for a program to fill. Errors name `source` where they would name the file.
    pub fn built_by(source: &str) -> Self {
        Self {
            file: Path::new(source).into(),
            line: None,
            path: String::new(),
            written_key: String::new(),
            content: Content::Table(Vec::new()),
        }
    }

    /// An empty table to fill, and to put in this one under `key`.
    pub fn new_entry(&self, key: &str) -> Self {
        Self {
            file: self.file.clone(),
            line: None,
            path: path_to(&self.path, key),
            written_key: key.to_owned(),
            content: Content::Table(Vec::new()),
        }
    }

    /// Its key, in lower case and with `_` for `-`.
    pub fn key(&self) -> String {
        plain_key(&self.written_key)
    }

    /// An error that names the file, line and key.
    pub fn error(&self, problem: impl Display) -> Error {
        let file = self.file.display();
        Error::bad_input(match (self.path.as_str(), self.line) {
            ("", _) => format!("{file}: {problem}"),
            (key, Some(line)) => format!("{file}, line {line}, key `{key}`: {problem}"),
            (key, None) => format!("{file}, key `{key}`: {problem}"),
        })
    }

    /// The file that it is from.
    pub fn file(&self) -> &Path {
        &self.file
    }

    /// The folder that paths in this file are relative to.
    pub fn base_dir(&self) -> &Path {
        self.file.parent().unwrap_or(Path::new(""))
    }

    /// Text, without stray spaces around it.
    pub fn text(&self) -> Result<&str> {
        match &self.content {
            Content::Text(text) => Ok(text.trim()),
            _ => Err(self.expected("text in quotes")),
        }
    }

    /// A path, relative to this file.
    pub fn path(&self) -> Result<PathBuf> {
        Ok(self.base_dir().join(self.text()?))
    }

    /// The entry of `choices` that this text names.
    pub fn choice<T: Copy>(&self, choices: &[(&str, T)]) -> Result<T> {
        let text = self.text()?;
        let found = choices.iter().find(|choice| plain_key(choice.0) == plain_key(text));
        found.map(|choice| choice.1).ok_or_else(|| {
            let hint = did_you_mean(text, choices.iter().map(|choice| choice.0));
            self.error(format!("unknown value {text:?}{hint}"))
        })
    }

    /// A whole number within `range`.
    pub fn whole(&self, range: RangeInclusive<u64>) -> Result<u64> {
        let number = match &self.content {
            Content::Integer(number) => u64::try_from(*number).ok(),
            Content::Float(x) if x.fract() == 0.0 && (0.0..9e15).contains(x) => Some(*x as u64),
            Content::Text(text) => text.trim().parse().ok(),
            _ => None,
        };
        number.filter(|number| range.contains(number)).ok_or_else(|| {
            self.expected(format!("a whole number from {} to {}", range.start(), range.end()))
        })
    }

    /// `true` or `false`.
    pub fn switch(&self) -> Result<bool> {
        let switch = match &self.content {
            Content::Switch(switch) => Some(*switch),
            Content::Text(text) => plain_key(text).parse().ok(),
            _ => None,
        };
        switch.ok_or_else(|| self.expected("true or false"))
    }

    /// A finite number.
    pub fn number(&self) -> Result<f64> {
        let number = match &self.content {
            Content::Integer(number) => Some(*number as f64),
            Content::Float(number) => Some(*number),
            Content::Text(text) => text.trim().parse().ok(),
            _ => None,
        };
        number.filter(|number| number.is_finite()).ok_or_else(|| self.expected("a number"))
    }

    /// A `name`, which must be fit for a folder.
    pub fn name(&self) -> Result<String> {
        check_folder_name(self.text()?).map_err(|error| self.error(error))?;
        self.text().map(str::to_owned)
    }

    /// A `layout`: a layout's name or a FEN.
    pub fn layout(&self) -> Result<Position> {
        Position::from_layout(self.text()?).map_err(|error| self.error(error))
    }

    /// A `rules`: a preset with any overrides, as text or as a table with the key `preset`.
    pub fn rules(&self) -> Result<Rules> {
        if !matches!(self.content, Content::Table(_)) {
            return self.text()?.parse().map_err(|error| self.error(error));
        }
        let options = Rules::STANDARD.options();
        let keys: Vec<_> = options.iter().map(|option| option.0).chain(["preset"]).collect();
        let table = self.table(&keys)?;
        let preset = table.read("preset", Self::rules)?.unwrap_or_default();
        let mut overrides = table.entries().iter().filter(|entry| entry.key() != "preset");
        overrides.try_fold(preset, |rules, entry| {
            let value = entry.text().map_or_else(|_| entry.content.to_string(), str::to_owned);
            rules.with(&entry.key(), &value).map_err(|error| entry.error(error))
        })
    }

    /// The items of a list, or this value alone.
    pub fn one_or_more(&self) -> &[Self] {
        match &self.content {
            Content::List(items) => items,
            _ => std::slice::from_ref(self),
        }
    }

    /// Whether it is a list.
    pub fn is_list(&self) -> bool {
        matches!(self.content, Content::List(_))
    }

    /// A table with any keys.
    pub fn open_table(&self) -> Result<Table<'_>> {
        match &self.content {
            Content::Table(entries) => Ok(Table { whole: self, entries }),
            _ => Err(self.expected("a table")),
        }
    }

    /// A table whose keys are all among `known`.
    pub fn table(&self, known: &[&str]) -> Result<Table<'_>> {
        let table = self.open_table()?;
        match table.entries.iter().find(|entry| !known.contains(&entry.key().as_str())) {
            Some(entry) => {
                Err(entry.error(format!("unknown key{}", did_you_mean(&entry.key(), known))))
            }
            None => Ok(table),
        }
    }

    fn expected(&self, what: impl Display) -> Error {
        self.error(format!("expected {what}, found {}", self.content))
    }
}

impl<'a> Table<'a> {
    /// The entry with this key, if any.
    pub fn get(&self, key: &str) -> Option<&'a Setting> {
        self.entries.iter().find(|entry| entry.key() == key)
    }

    /// The entry with this key, read by `read`, if any.
    pub fn read<T>(
        &self,
        key: &str,
        read: impl FnOnce(&'a Setting) -> Result<T>,
    ) -> Result<Option<T>> {
        self.get(key).map(read).transpose()
    }

    /// The entry with this key, which must be there.
    pub fn require(&self, key: &str) -> Result<&'a Setting> {
        self.get(key).ok_or_else(|| self.whole.error(format!("the key `{key}` is missing")))
    }

    /// Every entry.
    pub fn entries(&self) -> &'a [Setting] {
        self.entries
    }
}

impl Display for Content {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Switch(on) => on.fmt(f),
            Self::Integer(number) => number.fmt(f),
            Self::Float(number) => number.fmt(f),
            Self::Text(text) => write!(f, "{:?}", one_line(text)),
            Self::List(_) => f.write_str("a list"),
            Self::Table(_) => f.write_str("a table"),
        }
    }
}

fn path_to(table: &str, key: &str) -> String {
    let dot = if table.is_empty() { "" } else { "." };
    format!("{table}{dot}{}", one_line(key))
}

fn one_line(text: &str) -> String {
    text.trim().chars().take(80).map(|c| if c.is_control() { ' ' } else { c }).collect()
}

struct Source {
    file: Arc<Path>,
    line_ends: Vec<usize>,
}

impl Source {
    fn line(&self, offset: usize) -> usize {
        1 + self.line_ends.partition_point(|&end| end < offset)
    }

    /// The parser bounds the depth of nesting, and so this recursion.
    fn setting(
        &self,
        value: &DeValue<'_>,
        offset: usize,
        path: String,
        key: &str,
    ) -> Result<Setting> {
        let mut setting = Setting {
            file: self.file.clone(),
            line: Some(self.line(offset)),
            path,
            written_key: key.to_owned(),
            content: Content::Switch(false),
        };
        setting.content = match value {
            DeValue::Boolean(on) => Content::Switch(*on),
            DeValue::String(text) => Content::Text(text.to_string()),
            DeValue::Datetime(date) => Content::Text(date.to_string()),
            DeValue::Integer(number) => Content::Integer(
                i128::from_str_radix(number.as_str(), number.radix())
                    .map_err(|e| setting.error(e))?,
            ),
            DeValue::Float(number) => {
                Content::Float(number.as_str().parse().map_err(|e| setting.error(e))?)
            }
            DeValue::Array(items) => {
                let items = items.iter().map(|item| {
                    self.setting(item.get_ref(), item.span().start, setting.path.clone(), key)
                });
                Content::List(items.collect::<Result<_>>()?)
            }
            DeValue::Table(table) => Content::Table(self.entries(table, &setting.path)?),
        };
        Ok(setting)
    }

    fn entries(&self, table: &DeTable<'_>, path: &str) -> Result<Vec<Setting>> {
        let mut written: Vec<_> = table.iter().collect();
        written.sort_by_key(|(key, _)| key.span().start);
        let mut keys = std::collections::HashSet::new();
        let entries = written.into_iter().map(|(key, value)| {
            let path = path_to(path, key.get_ref());
            let entry = self.setting(value.get_ref(), key.span().start, path, key.get_ref())?;
            if keys.insert(entry.key()) {
                Ok(entry)
            } else {
                Err(entry.error("this key is given twice, in different spellings"))
            }
        });
        entries.collect()
    }
}
