//! An agent as a user writes it down.

use std::{collections::BTreeMap, fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use super::{ConfigError, Value};

/// A kind and some settings, not yet checked: `alphabeta:depth=4,weights=classic`.
///
/// In that text, quotes or parentheses keep a comma in a value. With serde it is one table with a `kind` key.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AgentSpec {
    kind: String,
    #[serde(flatten)]
    settings: BTreeMap<String, Value>,
    /// The names in a table among the settings, as a file had them.
    #[serde(skip)]
    pub(crate) written_order: Vec<String>,
}

impl AgentSpec {
    /// This kind, with no settings.
    pub fn new(kind: impl Into<String>) -> Self {
        Self { kind: kind.into(), settings: BTreeMap::new(), written_order: Vec::new() }
    }

    /// The same agent with one key set or replaced.
    #[must_use]
    pub fn with(mut self, key: impl Into<String>, value: impl Into<Value>) -> Self {
        self.settings.insert(key.into(), value.into());
        self
    }

    /// The same agent with each of these keys set or replaced.
    pub(crate) fn with_all<'a, K: ToString>(
        self,
        settings: impl IntoIterator<Item = (K, &'a Value)>,
    ) -> Self {
        settings
            .into_iter()
            .fold(self, |spec, (key, value)| spec.with(key.to_string(), value.clone()))
    }

    /// The same agent with one key unset.
    #[must_use]
    pub fn without(mut self, key: &str) -> Self {
        self.settings.remove(key);
        self
    }

    /// The kind's name.
    pub fn kind(&self) -> &str {
        &self.kind
    }

    /// One key's value.
    pub fn get(&self, key: &str) -> Option<&Value> {
        self.settings.get(key)
    }

    /// Every key and value, in alphabetical order.
    pub fn settings(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.settings.iter().map(|(key, value)| (key.as_str(), value))
    }
}

impl FromStr for AgentSpec {
    type Err = ConfigError;

    fn from_str(text: &str) -> Result<Self, ConfigError> {
        // An agent's file may start with a Windows drive.
        let is_drive = |at: usize| at == 1 && text[at + 1..].starts_with(['\\', '/']);
        let colon = text.match_indices(':').map(|(at, _)| at).find(|&at| !is_drive(at));
        let (kind, settings) = colon.map_or((text, ""), |at| (&text[..at], &text[at + 1..]));
        let mut spec = Self::new(kind.trim());
        for setting in split_settings(settings) {
            let Some((key, value)) = setting.split_once('=') else {
                return Err(ConfigError::new(format!(
                    "{setting:?} has no value; write an agent as KIND:key=value,key=value"
                )));
            };
            if spec.settings.insert(key.trim().to_owned(), unquote(value).into()).is_some() {
                return Err(ConfigError::new(format!("{key} is given twice")).at(key));
            }
        }
        Ok(spec)
    }
}

impl fmt::Display for AgentSpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.kind)?;
        for (index, (key, value)) in self.settings().enumerate() {
            let (lead, value) = (if index == 0 { ':' } else { ',' }, value.to_string());
            let quote = if split_outside_brackets(&value).count() > 1 { "\"" } else { "" };
            write!(f, "{lead}{key}={quote}{value}{quote}")?;
        }
        Ok(())
    }
}

/// The `key=value` parts of an agent. A formula's commas stay in it: since a formula has no `=`,
/// whatever follows an open parenthesis and lacks one still belongs to the value.
fn split_settings(text: &str) -> Vec<&str> {
    join_open_parts(text, |next| !next.contains('='))
}

/// The formulas of a sweep's list.
pub(crate) fn split_formulas(list: &str) -> Vec<String> {
    join_open_parts(list, |_| true).iter().map(|formula| unquote(formula).to_owned()).collect()
}

/// Splits at commas, and joins each part that `may_follow` to one that has a parenthesis open.
fn join_open_parts(text: &str, may_follow: impl Fn(&str) -> bool) -> Vec<&str> {
    let is_open = |part: &str| part.matches('(').count() > part.matches(')').count();
    let offset = |part: &str| part.as_ptr().addr() - text.as_ptr().addr();
    let mut parts: Vec<&str> = Vec::new();
    for part in split_outside_brackets(text) {
        match parts.last_mut() {
            Some(last) if is_open(last) && may_follow(part) => {
                *last = &text[offset(last)..offset(part) + part.len()];
            }
            _ => parts.push(part),
        }
    }
    parts
}

/// Splits at the commas that no bracket or double quote encloses, and drops empty parts.
pub(super) fn split_outside_brackets(text: &str) -> impl Iterator<Item = &str> {
    let (mut depth, mut quoted) = (0_u32, false);
    text.split(move |letter| {
        match letter {
            '"' => quoted = !quoted,
            '[' | '{' if !quoted => depth += 1,
            ']' | '}' if !quoted => depth = depth.saturating_sub(1),
            _ => {}
        }
        letter == ',' && depth == 0 && !quoted
    })
    .map(str::trim)
    .filter(|part| !part.is_empty())
}

pub(super) fn unquote(text: &str) -> &str {
    let text = text.trim();
    let inner = text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    inner.filter(|inner| !inner.contains('"')).unwrap_or(text)
}
