//! Checking a spec against a kind's parameters.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    time::Duration,
};

use loa_core::did_you_mean;
use loa_files::plain_key;

use super::{
    AgentSpec, ConfigError, FromValue, Param, ParamType, Value,
    param::{ORDER, table_from_text},
};
use crate::{Limits, Weights};

const PRESET: &str = "preset";

/// A checked value for each parameter of a kind, with the preset and the defaults applied.
#[derive(Clone, Debug)]
pub struct Settings {
    values: BTreeMap<&'static str, Value>,
    base: PathBuf,
}

impl Settings {
    /// One parameter's value. It fails if the parameter has none, or is not of type `T`.
    pub fn get<T: FromValue>(&self, name: &str) -> Result<T, ConfigError> {
        match self.values.get(name) {
            None => T::absent().ok_or_else(|| format!("{name} is required")),
            Some(value) => T::from_value(value).ok_or_else(|| {
                format!("{name} = {value} cannot be read as {}", std::any::type_name::<T>())
            }),
        }
        .map_err(|message| ConfigError::new(message).at(name))
    }

    /// A table's entries: as written if the kind takes [`Param::order`], and else by name.
    #[doc(hidden)]
    pub fn entries(&self, name: &str) -> Result<Vec<(String, String)>, ConfigError> {
        let order: Vec<String> = self.get(ORDER).unwrap_or_default();
        let mut entries = Vec::from_iter(self.get::<BTreeMap<String, String>>(name)?);
        entries.sort_by_key(|(key, _)| order.iter().position(|at| at == key).unwrap_or(usize::MAX));
        Ok(entries)
    }

    /// The folder that relative paths start from.
    pub fn base_dir(&self) -> &Path {
        &self.base
    }

    /// The limits on each move.
    pub fn limits(&self) -> Limits {
        let mut limits = Limits::default();
        limits.depth = self.get("depth").ok();
        limits.nodes = self.get("nodes").ok();
        limits.movetime = self.get("movetime").ok().map(Duration::from_millis);
        limits.clock = self.get::<String>("tc").ok().and_then(|text| text.parse().ok());
        limits
    }

    /// Puts `preset` before a kind's parameters if it would change any of them.
    pub(crate) fn with_preset(mut params: Vec<Param>) -> Vec<Param> {
        if params.iter().any(|param| param.textbook.is_some()) {
            let (words, doc): (&[_], _) = match params.iter().any(|param| param.strongest.is_some())
            {
                true => (
                    &["default", "textbook", "strongest"],
                    "`textbook` turns every enhancement off, and `strongest` takes the best settings known; other keys apply on top",
                ),
                false => (
                    &["default", "textbook"],
                    "`textbook` turns every enhancement off; other keys apply on top",
                ),
            };
            params.insert(0, Param::choice(words).named(PRESET, doc));
        }
        params
    }

    /// Checks `spec` against `params`. Its paths start from `base`.
    #[doc(hidden)]
    pub fn resolve(spec: &AgentSpec, params: &[Param], base: &Path) -> Result<Self, ConfigError> {
        let weights_param = params.iter().find(|param| *param.accepts() == ParamType::Weights);
        let (mut values, mut single_weights) = (BTreeMap::new(), Vec::new());
        let mut order = spec.written_order.clone();
        for (written, value) in spec.settings() {
            let key = plain_key(written);
            if let Some(param) = params.iter().find(|p| plain_key(p.name()) == key) {
                if let (ParamType::Table, Value::Text(text)) = (param.accepts(), value) {
                    order.extend(table_from_text(text).into_iter().flatten().map(|entry| entry.0));
                }
                let value = param.check(value, base).map_err(|error| error.at(written))?;
                if values.insert(param.name(), value).is_some() {
                    return Err(ConfigError::new(format!("{key} is given twice")).at(written));
                }
                continue;
            }
            match (weights_param, key.strip_prefix("weight."), value) {
                (Some(_), Some(name), _) => single_weights.push((name.to_owned(), value, written)),
                (Some(_), None, Value::Table(table)) if key == "weight" => single_weights
                    .extend(table.iter().map(|(name, value)| (name.clone(), value, written))),
                _ => return Err(unknown_key(spec.kind(), written, params)),
            }
        }

        let preset = values.get(PRESET).map(Value::to_string).unwrap_or_default();
        let has_limit = params.iter().any(|p| p.is_limit && values.contains_key(p.name()));
        for param in params.iter().filter(|param| !(param.is_limit && has_limit)) {
            let fallback = match preset.as_str() {
                "textbook" => param.textbook_value(),
                "strongest" => param.strongest_value(),
                _ => None,
            };
            let fallback = fallback.or(param.default_value());
            if let Some(value) = fallback.filter(|_| !values.contains_key(param.name())) {
                values.insert(param.name(), param.check(value, base)?);
            }
        }

        let mut settings = Self { values, base: base.to_owned() };
        if params.contains(&Param::order()) {
            // Every name is written out, so that one order has one stored form.
            settings
                .values
                .entry(ORDER)
                .or_insert(Value::List(order.into_iter().map(Value::Text).collect()));
            let tables = params.iter().filter(|param| *param.accepts() == ParamType::Table);
            let entries =
                tables.flat_map(|table| settings.entries(table.name()).unwrap_or_default());
            let order = Value::List(entries.map(|(name, _)| name.into()).collect());
            settings.values.insert(ORDER, order);
        }
        if let Some(param) = weights_param.filter(|_| !single_weights.is_empty()) {
            let mut weights: Weights = settings.get(param.name())?;
            for (name, value, written) in single_weights {
                weights.set_value(&name, value).map_err(|error| error.at(written))?;
            }
            settings.values.insert(param.name(), weights.into());
        }
        Ok(settings)
    }

    /// Every key with its value.
    #[doc(hidden)]
    pub fn to_spec(&self, kind: &str) -> AgentSpec {
        AgentSpec::new(kind).with_all(&self.values)
    }
}

fn unknown_key(kind: &str, key: &str, params: &[Param]) -> ConfigError {
    let hint = match params {
        [] => "; it has none".to_owned(),
        _ => did_you_mean(key, params.iter().map(Param::name)),
    };
    ConfigError::new(format!("{kind} has no parameter {key:?}{hint}")).at(key)
}
