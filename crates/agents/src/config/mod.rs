//! Parameters: how they are declared, written down and checked.

mod check;
mod constants;
mod dependence;
mod param;
mod preset;
mod settings;
mod spec;
mod sweep;
mod value;

pub(crate) use constants::{CONSTANTS, constant_name};
pub(crate) use param::{FILES, NO_FORMULA, ORDER};
pub use param::{Param, ParamType};
pub(crate) use preset::{Bundle, PRESET};
pub use settings::Settings;
pub use spec::AgentSpec;
pub(crate) use spec::split_formulas;
pub(crate) use sweep::MOST_SWEPT;
pub use sweep::SweepPoint;
pub use sweep::swept_values;
pub use value::{FromValue, Value};

/// Why an agent cannot be set up as asked.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct ConfigError {
    key: Option<String>,
    message: String,
    /// Whether the key is refused only because the other settings leave it without effect.
    pub(crate) is_about_idle_key: bool,
}

impl ConfigError {
    /// An error with this message, which should name the cause.
    pub fn new(message: impl Into<String>) -> Self {
        Self { key: None, message: message.into(), is_about_idle_key: false }
    }

    /// The same error, blamed on one key, so that a file's reader can point at its line.
    #[must_use]
    pub fn at(self, key: &str) -> Self {
        Self { key: Some(key.to_owned()), ..self }
    }

    /// The key at fault, if it is known.
    pub fn key(&self) -> Option<&str> {
        self.key.as_deref()
    }
}

impl From<loa_files::Error> for ConfigError {
    fn from(error: loa_files::Error) -> Self {
        Self::new(error.to_string())
    }
}
