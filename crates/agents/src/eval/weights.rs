//! Named weights, and their files.

use std::{collections::BTreeMap, fmt::Write as _, path::Path, sync::LazyLock};

use loa_core::did_you_mean;
use loa_files::{Setting, Table, plain_key};

use super::features::FEATURES;
use crate::{ConfigError, FromValue, Value};

pub(super) const SIDE_TO_MOVE: &str = "side_to_move";
const FORMAT_VERSION: i64 = 1;
const LARGEST: f64 = 100_000.0;
const BUILT_IN: [(&str, &str); 4] = [
    ("default", include_str!("../../weights/default.toml")),
    ("classic", include_str!("../../weights/classic.toml")),
    ("concentration", include_str!("../../weights/concentration.toml")),
    ("zero", ""),
];

/// `side_to_move`, then for each feature its weight and the mover's extra weight.
static NAMES: LazyLock<Vec<String>> = LazyLock::new(|| {
    let pairs = FEATURES.iter().flat_map(|f| [f.name.to_owned(), format!("{}_mover", f.name)]);
    std::iter::once(SIDE_TO_MOVE.to_owned()).chain(pairs).collect()
});

/// The weights of the built-in evaluation. The default is all zeros.
///
/// Weight `x` multiplies feature `x` of the side to move less that of the other side. Weight
/// `x_mover` multiplies the feature of the side to move alone, and `side_to_move` is a constant.
#[derive(Clone, Debug, PartialEq)]
pub struct Weights(Vec<f64>);

impl Default for Weights {
    fn default() -> Self {
        Self(vec![0.0; NAMES.len()])
    }
}

impl Weights {
    /// Every weight's name. Later releases may add more, anywhere in the order.
    pub fn names() -> impl ExactSizeIterator<Item = &'static str> {
        NAMES.iter().map(String::as_str)
    }

    /// Every feature's name, with what it measures.
    pub fn features() -> impl Iterator<Item = (&'static str, &'static str)> {
        let features = FEATURES.iter().map(|feature| (feature.name, feature.doc));
        std::iter::once((SIDE_TO_MOVE, "1 for the side to move")).chain(features)
    }

    /// A built-in set (`default`, `classic`, `concentration`, `zero`), or else a weights file
    /// whose path is relative to `base_dir`.
    pub fn load(source: &str, base_dir: &Path) -> Result<Self, ConfigError> {
        let source = source.trim();
        if let Some((_, text)) = BUILT_IN.iter().find(|set| set.0.eq_ignore_ascii_case(source)) {
            return Ok(Self::from_file(&Setting::parse(text, source.as_ref())?)?);
        }
        let path = base_dir.join(source);
        if !path.exists() && !source.contains(['.', '/', '\\']) {
            let hint = did_you_mean(source, BUILT_IN.map(|set| set.0));
            return Err(ConfigError::new(format!(
                "no weight set or file is named {source:?}{hint}"
            )));
        }
        let file = Setting::read_any(&path)?;
        if file.open_table()?.entries().is_empty() {
            return Err(file.error("it holds no weights; the set `zero` is all zeros").into());
        }
        Ok(Self::from_file(&file)?)
    }

    /// Reads a file's `[weights]` table. A file of bare `name = value` lines will do as well.
    fn from_file(file: &Setting) -> loa_files::Result<Self> {
        let (file, mut weights) = (file.open_table()?, Self::default());
        if let Some(version) =
            file.get("format_version").filter(|v| v.number().ok() != Some(FORMAT_VERSION as f64))
        {
            return Err(version
                .error(format!("this loa reads weights of format 1, not {}", version.content)));
        }
        let table = file.read("weights", Setting::open_table)?;
        let bare =
            file.entries().iter().filter(|e| !["format_version", "weights"].contains(&&*e.key()));
        if let Some(twice) = bare.clone().find_map(|entry| table?.get(&entry.key())) {
            return Err(twice.error("this weight is given twice"));
        }
        for entry in bare.chain(table.iter().flat_map(Table::entries)) {
            weights
                .set_value(&entry.key(), &Value::of(entry)?)
                .map_err(|error| entry.error(error))?;
        }
        Ok(weights)
    }

    pub(crate) fn from_table(table: &BTreeMap<String, Value>) -> Result<Self, ConfigError> {
        let (mut weights, mut seen) = (Self::default(), Vec::new());
        for (name, value) in table {
            let index = index_of(name)?;
            if seen.contains(&index) {
                return Err(ConfigError::new(format!("{name} is given twice")).at(name));
            }
            seen.push(index);
            weights.set_value(name, value)?;
        }
        Ok(weights)
    }

    /// One weight.
    pub fn get(&self, name: &str) -> Result<f64, ConfigError> {
        Ok(self.0[index_of(name)?])
    }

    /// Sets one weight, to a number within ±100,000.
    pub fn set(&mut self, name: &str, weight: f64) -> Result<(), ConfigError> {
        self.set_value(name, &weight.into())
    }

    pub(crate) fn set_value(&mut self, name: &str, value: &Value) -> Result<(), ConfigError> {
        let index = index_of(name)?;
        self.0[index] =
            value.as_number().filter(|weight| weight.abs() <= LARGEST).ok_or_else(|| {
                let problem =
                    format!("the weight {name} must be a number within ±{LARGEST}, not `{value}`");
                ConfigError::new(problem).at(name)
            })?;
        Ok(())
    }

    /// Every name with its weight, in the order of [`names`](Self::names).
    pub fn iter(&self) -> impl Iterator<Item = (&'static str, f64)> {
        Self::names().zip(self.0.iter().copied())
    }

    /// The text of a weights file, which leaves out the zeros.
    pub fn to_toml(&self) -> String {
        let mut text = format!("format_version = {FORMAT_VERSION}\n\n[weights]\n");
        for (name, weight) in self.iter().filter(|&(_, weight)| weight != 0.0) {
            let _ = writeln!(text, "{name} = {weight:?}");
        }
        text
    }

    pub(super) fn side_to_move(&self) -> f64 {
        self.0[0]
    }

    pub(super) fn of_feature(&self, index: usize) -> [f64; 2] {
        [self.0[1 + 2 * index], self.0[2 + 2 * index]]
    }
}

fn index_of(name: &str) -> Result<usize, ConfigError> {
    let key = plain_key(name);
    Weights::names().position(|known| known == key).ok_or_else(|| {
        let hint = did_you_mean(name, Weights::names());
        ConfigError::new(format!("unknown weight {name:?}{hint}")).at(name)
    })
}

/// A table of the weights that are not zero.
impl From<Weights> for Value {
    fn from(weights: Weights) -> Self {
        let used = weights.iter().filter(|&(_, weight)| weight != 0.0);
        Self::Table(used.map(|(name, weight)| (name.to_owned(), weight.into())).collect())
    }
}

impl FromValue for Weights {
    fn from_value(value: &Value) -> Option<Self> {
        match value {
            Value::Table(table) => Self::from_table(table).ok(),
            _ => None,
        }
    }
}
