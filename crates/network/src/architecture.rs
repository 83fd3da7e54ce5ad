//! The architectures that a network's file may name.

use std::{fmt, str::FromStr};

use loa_files::{Error, Result, excerpt, refuse};
use serde::{Deserialize, Serialize};

/// What fixes a network's inputs, its layers and its fixed point. A change to any needs a new one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "&str", try_from = "String")]
pub enum Architecture {
    /// It sees the board as it lies.
    #[default]
    Loa1,
    /// It sees the board turned to a standard orientation, and is told more about each piece.
    Loa2,
}

impl Architecture {
    /// Each with its name.
    pub const NAMED: [(&str, Self); 2] = [("loa-1", Self::Loa1), ("loa-2", Self::Loa2)];
}

impl From<Architecture> for &str {
    fn from(architecture: Architecture) -> Self {
        Architecture::NAMED[architecture as usize].0
    }
}

impl fmt::Display for Architecture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str((*self).into())
    }
}

impl FromStr for Architecture {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let Some(&(_, found)) = Self::NAMED.iter().find(|(name, _)| *name == text) else {
            let known = Self::NAMED.map(|(name, _)| name).join(" and ");
            refuse!("the architecture is {}, and this release plays {known}", excerpt(text));
        };
        Ok(found)
    }
}

impl TryFrom<String> for Architecture {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}
