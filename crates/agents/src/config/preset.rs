//! Named bundles of keys.

use super::{AgentSpec, Param, Value};

pub(crate) const PRESET: &str = "preset";

/// A preset that is some keys on top of `default` or `textbook`.
#[derive(Debug, PartialEq)]
pub(crate) struct Bundle {
    pub(crate) name: &'static str,
    pub(crate) summary: &'static str,
    pub(crate) base: &'static str,
    /// Written as they would be on the command line.
    pub(crate) keys: &'static str,
}

/// The preset that an agent has chosen.
pub(super) struct Preset {
    base: String,
    pub(super) keys: AgentSpec,
}

impl Preset {
    pub(super) fn named(name: &str, params: &[Param]) -> Self {
        let mut bundles = params.iter().flat_map(|param| param.bundles);
        let (base, keys) = match bundles.find(|bundle| bundle.name == name) {
            Some(bundle) => (bundle.base, bundle.keys),
            None => (name, ""),
        };
        let keys = format!("any:{keys}").parse().expect("the built-in presets are well formed");
        Self { base: base.to_owned(), keys }
    }

    /// The value of a parameter that neither the user nor the bundle sets.
    pub(super) fn base_value<'a>(&self, param: &'a Param) -> Option<&'a Value> {
        let value = match self.base.as_str() {
            "textbook" => param.textbook_value(),
            "strongest" => param.strongest_value(),
            _ => None,
        };
        value.or(param.default_value())
    }
}
