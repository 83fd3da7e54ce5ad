//! Checking a spec against a kind's parameters.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    time::Duration,
};

use loa_core::did_you_mean;

use super::{AgentSpec, ConfigError, FromValue, Param, ParamType, Value};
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
        limits
    }

    /// Puts `preset` before a kind's parameters if it would change any of them.
    pub(crate) fn with_preset(mut params: Vec<Param>) -> Vec<Param> {
        if params.iter().any(|param| param.textbook.is_some()) {
            let doc = "`textbook` turns every enhancement off; other keys apply on top";
            params.insert(0, Param::choice(&["default", "textbook"]).named(PRESET, doc));
        }
        params
    }

    pub(crate) fn resolve(
        spec: &AgentSpec,
        params: &[Param],
        base: &Path,
    ) -> Result<Self, ConfigError> {
        let weights_param = params.iter().find(|param| *param.accepts() == ParamType::Weights);
        let (mut values, mut single_weights) = (BTreeMap::new(), Vec::new());
        for (written, value) in spec.settings() {
            let key = written.trim().to_lowercase().replace('-', "_");
            if let Some(param) = params.iter().find(|p| p.name().eq_ignore_ascii_case(&key)) {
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

        let is_textbook = values.get(PRESET) == Some(&"textbook".into());
        let has_limit = params.iter().any(|p| p.is_limit && values.contains_key(p.name()));
        for param in params.iter().filter(|param| !(param.is_limit && has_limit)) {
            let fallback = param.textbook_value().filter(|_| is_textbook).or(param.default_value());
            if let Some(value) = fallback.filter(|_| !values.contains_key(param.name())) {
                values.insert(param.name(), param.check(value, base)?);
            }
        }

        let mut settings = Self { values, base: base.to_owned() };
        if let Some(param) = weights_param.filter(|_| !single_weights.is_empty()) {
            let mut weights: Weights = settings.get(param.name())?;
            for (name, value, written) in single_weights {
                weights.set_value(&name, value).map_err(|error| error.at(written))?;
            }
            settings.values.insert(param.name(), weights.into());
        }
        Ok(settings)
    }

    pub(crate) fn to_spec(&self, kind: &str) -> AgentSpec {
        let with = |spec: AgentSpec, (&key, value): (&&str, &Value)| spec.with(key, value.clone());
        self.values.iter().fold(AgentSpec::new(kind), with)
    }
}

fn unknown_key(kind: &str, key: &str, params: &[Param]) -> ConfigError {
    let hint = match params {
        [] => "; it has none".to_owned(),
        _ => did_you_mean(key, params.iter().map(Param::name)),
    };
    ConfigError::new(format!("{kind} has no parameter {key:?}{hint}")).at(key)
}
