//! Reading a small TOML file of settings.

use std::{collections::BTreeMap, path::Path};

use super::{ConfigError, Value};

const MOST_BYTES: u64 = 1 << 20;

/// Reads the file and hands its table to `interpret`. Errors get the file, and the line if known.
pub(crate) fn read_toml<T>(
    path: &Path,
    interpret: impl FnOnce(BTreeMap<String, Value>) -> Result<T, ConfigError>,
) -> Result<T, ConfigError> {
    let located = |line: Option<usize>, problem: &str| {
        let line = line.map(|line| format!(", line {line}")).unwrap_or_default();
        ConfigError::new(format!("{}{line}: {problem}", path.display()))
    };
    let text = loa_files::read_text(path, MOST_BYTES)
        .map_err(|error| ConfigError::new(error.to_string()))?;
    let table = toml::from_str(&text).map_err(|error| {
        let offset = error.span().map_or(0, |span| span.start);
        ConfigError::new(loa_files::describe_toml_fault(path, &text, offset, error.message()))
    })?;
    interpret(table).map_err(|error| {
        let sets_key = |line: &str| {
            line.split_once('=')
                .is_some_and(|(key, _)| Some(key.trim().trim_matches('"')) == error.key())
        };
        located(text.lines().position(sets_key).map(|index| index + 1), &error.to_string())
    })
}
