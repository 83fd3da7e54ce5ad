//! Turning a value, as it was written, into the type that its parameter accepts.

use std::path::Path;

use loa_core::did_you_mean;

use super::{
    ConfigError, NO_FORMULA, Param, ParamType, Value,
    spec::{split_outside_brackets, unquote},
};
use crate::{Clock, Network, Weights, formula::Formula};

impl Param {
    /// The value in this parameter's own type, with any weights or network loaded.
    pub(crate) fn check(&self, value: &Value, base: &Path) -> Result<Value, ConfigError> {
        let (name, accepts) = (self.name(), self.accepts());
        let word = || value.to_string().trim().to_lowercase();
        let is_scalar = !matches!(value, Value::List(_) | Value::Table(_));
        let checked = match (accepts, value) {
            (ParamType::Switch, _) => match word().as_str() {
                "true" | "on" | "yes" | "1" => Some(true.into()),
                "false" | "off" | "no" | "0" => Some(false.into()),
                _ => None,
            },
            (ParamType::Integer(range), _) => {
                whole_number(value).filter(|n| range.contains(n)).map(Value::Integer)
            }
            (ParamType::Number(range), _) => {
                value.as_number().filter(|n| range.contains(n)).map(Value::Number)
            }
            (ParamType::Choice(words), _) => {
                match words.iter().find(|w| w.to_lowercase() == word()) {
                    Some(&word) => Some(word.into()),
                    None => {
                        let hint = did_you_mean(&word(), *words);
                        return Err(ConfigError::new(format!("unknown {name} {:?}{hint}", word())));
                    }
                }
            }
            (ParamType::Text, _) => is_scalar.then(|| value.to_string().into()),
            (ParamType::List, Value::List(_)) | (ParamType::Table, Value::Table(_)) => {
                Some(value.clone())
            }
            (ParamType::List, _) => is_scalar.then(|| {
                Value::List(
                    items(&value.to_string(), '[', ']').into_iter().map(Value::Text).collect(),
                )
            }),
            (ParamType::Table, Value::Text(text)) => {
                table_from_text(text).map(|entries| Value::Table(entries.into_iter().collect()))
            }
            (ParamType::Table, _) => None,
            (ParamType::Formula, _) => Some(match word().as_str() {
                NO_FORMULA => NO_FORMULA.into(),
                _ => Formula::parse(&value.to_string())?.text().into(),
            }),
            (ParamType::Clock, _) => Some(value.to_string().parse::<Clock>()?.to_string().into()),
            (ParamType::Network, _) => Some(Network::check(value, base)?),
            (ParamType::Weights, _) => {
                let weights = match value {
                    Value::Table(table) => Weights::from_table(table),
                    Value::Text(text) => {
                        match table_from_text(text).filter(|_| text.starts_with('{')) {
                            Some(entries) => Weights::from_table(&entries.into_iter().collect()),
                            None => Weights::load(text, base),
                        }
                    }
                    _ => Err(ConfigError::new(format!("{name} must be {accepts}, not {value}"))),
                };
                Some(weights?.into())
            }
        };
        checked.ok_or_else(|| {
            let noun = match accepts {
                ParamType::Integer(_) => "a whole number from ",
                ParamType::Number(_) => "a number from ",
                _ => "",
            };
            ConfigError::new(format!("{name} must be {noun}{accepts}, not {:?}", value.to_string()))
        })
    }
}

fn whole_number(value: &Value) -> Option<i64> {
    let exact = value.to_string().trim().parse().ok();
    exact.or(value.as_number().filter(|n| n.fract() == 0.0 && n.abs() < 9e15).map(|n| n as i64))
}

fn items(text: &str, open: char, close: char) -> Vec<String> {
    let text = text.trim();
    let inner = text.strip_prefix(open).and_then(|rest| rest.strip_suffix(close)).unwrap_or(text);
    split_outside_brackets(inner).map(|item| unquote(item).to_owned()).collect()
}

pub(super) fn table_from_text(text: &str) -> Option<Vec<(String, Value)>> {
    let entry = |item: String| {
        let (key, value) = item.split_once('=')?;
        Some((key.trim().to_owned(), unquote(value).into()))
    };
    items(text, '{', '}').into_iter().map(entry).collect()
}
