//! Rules as text, for flags, experiment files and records.

use std::{fmt, str::FromStr};

use crate::{Blocked, DoubleConnection, Repetition, Rules, did_you_mean};

const PRESETS: [(&str, Rules); 3] = [
    ("standard", Rules::STANDARD),
    ("tournament", Rules::TOURNAMENT),
    ("openspiel", Rules::OPENSPIEL),
];
const DOUBLE_CONNECTIONS: [(&str, DoubleConnection); 2] =
    [("mover-wins", DoubleConnection::MoverWins), ("draw", DoubleConnection::Draw)];
const BLOCKED: [(&str, Blocked); 3] =
    [("pass", Blocked::Pass), ("loses", Blocked::Loses), ("draw", Blocked::Draw)];
const REPETITIONS: [(&str, Repetition); 3] = [
    ("threefold", Repetition::Threefold),
    ("second-board", Repetition::SecondBoard),
    ("off", Repetition::Off),
];
const KEYS: [&str; 4] = ["double_connection", "blocked", "repetition", "max_plies"];
const MOST_PLIES: u32 = 10_000;

/// An unknown preset, option or value.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct RulesError(String);

fn look_up<T: Copy>(what: &str, text: &str, table: &[(&str, T)]) -> Result<T, RulesError> {
    let name = text.trim().to_lowercase().replace('_', "-");
    table.iter().find(|entry| entry.0 == name).map(|entry| entry.1).ok_or_else(|| {
        let hint = did_you_mean(&name, table.iter().map(|entry| entry.0));
        RulesError(format!("unknown {what} {text:?}{hint}"))
    })
}

fn name_of<T: PartialEq>(value: T, table: &[(&str, T)]) -> String {
    table.iter().filter(|entry| entry.1 == value).map(|entry| entry.0).collect()
}

impl Rules {
    /// These rules with one option changed.
    ///
    /// | Key | Values |
    /// |---|---|
    /// | `double_connection` | `mover-wins`, `draw` |
    /// | `blocked` | `pass`, `loses`, `draw` |
    /// | `repetition` | `threefold`, `second-board`, `off` |
    /// | `max_plies` | 1 to 10000 |
    pub fn with(mut self, key: &str, value: &str) -> Result<Self, RulesError> {
        match key.trim().to_lowercase().replace('-', "_").as_str() {
            key @ "double_connection" => {
                self.double_connection = look_up(key, value, &DOUBLE_CONNECTIONS)?;
            }
            "blocked" => self.blocked = look_up("value for blocked", value, &BLOCKED)?,
            key @ "repetition" => self.repetition = look_up(key, value, &REPETITIONS)?,
            "max_plies" => match value.trim().parse() {
                Ok(plies @ 1..=MOST_PLIES) => self.max_plies = plies,
                _ => {
                    let problem = format!("max_plies must be from 1 to {MOST_PLIES}, not {value}");
                    return Err(RulesError(problem));
                }
            },
            key => {
                return Err(RulesError(format!("unknown rule {key:?}{}", did_you_mean(key, KEYS))));
            }
        }
        Ok(self)
    }

    /// Every option's key and value, as [`with`](Self::with) takes them.
    pub fn options(&self) -> Vec<(&'static str, String)> {
        let values = [
            name_of(self.double_connection, &DOUBLE_CONNECTIONS),
            name_of(self.blocked, &BLOCKED),
            name_of(self.repetition, &REPETITIONS),
            self.max_plies.to_string(),
        ];
        KEYS.into_iter().zip(values).collect()
    }
}

impl FromStr for Rules {
    type Err = RulesError;

    fn from_str(text: &str) -> Result<Self, RulesError> {
        let (preset, overrides) = text.split_once(':').unwrap_or((text, ""));
        let mut overrides = overrides.split(',').filter(|part| !part.trim().is_empty());
        overrides.try_fold(look_up("rules preset", preset, &PRESETS)?, |rules, part| {
            let (key, value) = part
                .split_once('=')
                .ok_or_else(|| RulesError(format!("write the rule {part:?} as key=value")))?;
            rules.with(key, value)
        })
    }
}

impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some((name, _)) = PRESETS.iter().find(|preset| preset.1 == *self) {
            return f.pad(name);
        }
        let standard = Self::STANDARD.options();
        let changed = self.options().into_iter().filter(|option| !standard.contains(option));
        let overrides: Vec<_> = changed.map(|(key, value)| format!("{key}={value}")).collect();
        f.pad(&format!("standard:{}", overrides.join(",")))
    }
}
