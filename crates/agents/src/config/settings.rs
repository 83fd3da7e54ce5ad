//! Checking a spec against a kind's parameters.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
    time::Duration,
};

use loa_core::did_you_mean;
use loa_files::plain_key;

use super::{
    AgentSpec, CONSTANTS, ConfigError, FromValue, NO_FORMULA, PRESET, Param, ParamType, Value,
    check::table_from_text, constant_name, constants::read_constants, param::ORDER, preset::Preset,
};
use crate::{Limits, Weights, formula::Formula};

/// A checked value for each parameter of a kind, with the preset and the defaults applied.
#[derive(Clone, Debug)]
pub struct Settings {
    values: BTreeMap<&'static str, Value>,
    /// A formula's constants, under their whole keys.
    constants: BTreeMap<String, Value>,
    /// The keys that the others leave without effect.
    idle: BTreeSet<&'static str>,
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
    pub fn entries(&self, name: &str) -> Result<Vec<(String, String)>, ConfigError> {
        let order: Vec<String> = self.get(ORDER).unwrap_or_default();
        let mut entries = Vec::from_iter(self.get::<BTreeMap<String, String>>(name)?);
        entries.sort_by_key(|(key, _)| order.iter().position(|at| at == key).unwrap_or(usize::MAX));
        Ok(entries)
    }

    /// The formula under this key, unless it is `none`.
    pub(crate) fn formula(&self, name: &str) -> Option<Formula> {
        let text = self.get::<String>(name).ok().filter(|text| text != NO_FORMULA)?;
        Formula::parse(&text).ok()
    }

    /// Each constant's name and value.
    pub(crate) fn constants(&self) -> impl Iterator<Item = (&str, f64)> {
        let constants = self.constants.iter();
        constants.filter_map(|(key, value)| Some((constant_name(key)?, value.as_number()?)))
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
        let has_own_presets = params.iter().any(|param| !param.bundles.is_empty());
        if params.iter().any(|param| param.textbook.is_some()) && !has_own_presets {
            let words: &[_] = match params.iter().any(|param| param.strongest.is_some()) {
                true => &["default", "textbook", "strongest"],
                false => &["default", "textbook"],
            };
            params.insert(0, Param::preset(words, &[]));
        }
        params
    }

    /// Checks `spec` against `params`. Its paths start from `base`.
    #[doc(hidden)]
    pub fn resolve(spec: &AgentSpec, params: &[Param], base: &Path) -> Result<Self, ConfigError> {
        let param_of = |accepts: ParamType| params.iter().find(|param| *param.accepts() == accepts);
        let (weights_param, formula_param) =
            (param_of(ParamType::Weights), param_of(ParamType::Formula));
        let mut settings = Self {
            values: BTreeMap::new(),
            constants: BTreeMap::new(),
            idle: BTreeSet::new(),
            base: base.to_owned(),
        };
        let (mut order, mut single_weights) = (spec.written_order.clone(), Vec::new());
        for (written, value) in spec.settings() {
            let key = plain_key(written);
            if let Some(param) = params.iter().find(|p| plain_key(p.name()) == key) {
                if let (ParamType::Table, Value::Text(text)) = (param.accepts(), value) {
                    order.extend(table_from_text(text).into_iter().flatten().map(|entry| entry.0));
                }
                let value = param.check(value, base).map_err(|error| error.at(written))?;
                if settings.values.insert(param.name(), value).is_some() {
                    return Err(ConfigError::new(format!("{key} is given twice")).at(written));
                }
                continue;
            }
            if formula_param.is_some() && (key == CONSTANTS || constant_name(&key).is_some()) {
                read_constants(written, value, &mut settings.constants)?;
                continue;
            }
            match (weights_param, key.strip_prefix("weight."), value) {
                (Some(_), Some(name), _) => single_weights.push((name.to_owned(), value, written)),
                (Some(_), None, Value::Table(table)) if key == "weight" => single_weights
                    .extend(table.iter().map(|(name, value)| (name.clone(), value, written))),
                _ => return Err(unknown_key(spec.kind(), written, params)),
            }
        }

        let given = BTreeSet::from_iter(settings.values.keys().copied());
        let preset = Preset::named(&settings.get::<String>(PRESET).unwrap_or_default(), params);
        settings.fill_in(params, &preset)?;
        if let Some(formula) = formula_param.and_then(|param| settings.formula(param.name())) {
            settings.fill_in_constants(&formula, &preset);
        }
        settings.set_aside_idle_keys(params, &given)?;
        if params.contains(&Param::order()) {
            settings.write_out_order(params, order);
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

    /// Gives the parameters that the user has left out their values.
    fn fill_in(&mut self, params: &[Param], preset: &Preset) -> Result<(), ConfigError> {
        let has_limit = params.iter().any(|p| p.is_limit && self.values.contains_key(p.name()));
        let is_wanted =
            |p: &&Param| !(self.values.contains_key(p.name()) || p.is_limit && has_limit);
        let mut wanted = Vec::from_iter(params.iter().filter(is_wanted));
        // A default that depends on other settings must come after them.
        wanted.sort_by_key(|param| param.dependent_default.exists());
        for param in wanted {
            let value = (preset.keys.get(param.name()).cloned())
                .or_else(|| param.dependent_default.under(self))
                .or_else(|| preset.base_value(param).cloned());
            if let Some(value) = value {
                self.values.insert(param.name(), param.check(&value, &self.base)?);
            }
        }
        Ok(())
    }

    /// Takes those of the preset's constants that the formula uses, which may not be the preset's.
    fn fill_in_constants(&mut self, formula: &Formula, preset: &Preset) {
        for (key, value) in preset.keys.settings() {
            let is_used = constant_name(key).is_some_and(|name| formula.uses(name));
            if let Some(number) = value.as_number().filter(|_| is_used) {
                self.constants.entry(key.to_owned()).or_insert(number.into());
            }
        }
    }

    fn set_aside_idle_keys(
        &mut self,
        params: &[Param],
        given: &BTreeSet<&str>,
    ) -> Result<(), ConfigError> {
        for param in params {
            let (key, Some(reason)) = (param.name(), param.idleness.under(self)) else { continue };
            if given.contains(key) {
                let error = ConfigError::new(format!("{key} would have no effect: {reason}"));
                return Err(ConfigError { is_about_idle_key: true, ..error.at(key) });
            }
            self.idle.insert(key);
        }
        Ok(())
    }

    /// Writes out every name of the tables, so that one order has one stored form.
    fn write_out_order(&mut self, params: &[Param], written: Vec<String>) {
        let written = Value::List(written.into_iter().map(Value::Text).collect());
        self.values.entry(ORDER).or_insert(written);
        let tables = params.iter().filter(|param| *param.accepts() == ParamType::Table);
        let entries = tables.flat_map(|table| self.entries(table.name()).unwrap_or_default());
        let order = Value::List(entries.map(|(name, _)| name.into()).collect());
        self.values.insert(ORDER, order);
    }

    /// Every key that has an effect, with its value.
    pub fn to_spec(&self, kind: &str) -> AgentSpec {
        let values = self.values.iter().filter(|(key, _)| !self.idle.contains(*key));
        AgentSpec::new(kind).with_all(values).with_all(&self.constants)
    }
}

fn unknown_key(kind: &str, key: &str, params: &[Param]) -> ConfigError {
    let takes_constants = params.iter().any(|param| *param.accepts() == ParamType::Formula);
    let hint = match params {
        _ if takes_constants && key.len() <= 2 => format!("; a formula's constant is const.{key}"),
        [] => "; it has none".to_owned(),
        // Half of the field calls a playout a rollout.
        _ => did_you_mean(&key.replace("rollout", "playout"), params.iter().map(Param::name)),
    };
    ConfigError::new(format!("{kind} has no parameter {key:?}{hint}")).at(key)
}
