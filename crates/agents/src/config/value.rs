//! The value of a parameter.

use std::{collections::BTreeMap, fmt};

use loa_files::{Content, Setting};
use serde::{Deserialize, Serialize};

use crate::Network;

/// A parameter's value, as TOML has them. Text stands for any type that it spells.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "true, false, a number, text, a list or a table")]
#[non_exhaustive]
pub enum Value {
    /// On or off.
    Switch(bool),
    /// A whole number.
    Integer(i64),
    /// Any number.
    Number(f64),
    /// Text.
    Text(String),
    /// Several values.
    List(Vec<Value>),
    /// Named values.
    Table(BTreeMap<String, Value>),
    /// A network that has been loaded. It is written as the name that a folder keeps it under.
    #[serde(skip_deserializing)]
    Network(Network),
}

impl Value {
    pub(crate) fn of(setting: &Setting) -> loa_files::Result<Self> {
        let entry = |entry: &Setting| Ok((entry.written_key.clone(), Self::of(entry)?));
        Ok(match &setting.content {
            Content::Switch(on) => Self::Switch(*on),
            Content::Integer(n) => Self::Integer(
                (*n).try_into().map_err(|_| setting.error("the number is too large"))?,
            ),
            Content::Float(number) => Self::Number(*number),
            Content::Text(text) => Self::Text(text.clone()),
            Content::List(items) => {
                Self::List(items.iter().map(Self::of).collect::<Result<_, _>>()?)
            }
            Content::Table(table) => {
                Self::Table(table.iter().map(entry).collect::<loa_files::Result<_>>()?)
            }
        })
    }

    /// The number that this is or spells.
    pub fn as_number(&self) -> Option<f64> {
        match self {
            Self::Integer(integer) => Some(*integer as f64),
            Self::Number(number) => Some(*number),
            Self::Text(text) => text.trim().replace('_', "").parse().ok(),
            _ => None,
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Switch(switch) => switch.fmt(f),
            Self::Integer(integer) => integer.fmt(f),
            Self::Number(number) => number.fmt(f),
            Self::Text(text) => text.fmt(f),
            Self::Network(network) => network.stored_name().fmt(f),
            Self::List(items) => {
                let items: Vec<_> = items.iter().map(Self::to_string).collect();
                write!(f, "[{}]", items.join(","))
            }
            Self::Table(entries) => {
                let entries: Vec<_> = entries.iter().map(|(k, v)| format!("{k}={v}")).collect();
                write!(f, "{{{}}}", entries.join(","))
            }
        }
    }
}

macro_rules! value_from {
    ($($source:ty => $variant:ident),*) => {$(
        impl From<$source> for Value {
            fn from(value: $source) -> Self {
                Self::$variant(value.into())
            }
        }
    )*};
}

value_from!(bool => Switch, i64 => Integer, f64 => Number, &str => Text, String => Text, Network => Network);

/// A Rust type that a checked [`Value`] can be read as.
pub trait FromValue: Sized {
    /// The value as this type, or `None` if it is of another type or does not fit.
    fn from_value(value: &Value) -> Option<Self>;

    /// What a parameter with no value reads as.
    fn absent() -> Option<Self> {
        None
    }
}

macro_rules! from_value {
    ($($($target:ty),+: $pattern:pat => $result:expr;)*) => {$($(
        impl FromValue for $target {
            fn from_value(value: &Value) -> Option<Self> {
                match value {
                    $pattern => $result,
                    _ => None,
                }
            }
        }
    )+)*};
}

from_value! {
    bool: Value::Switch(switch) => Some(*switch);
    i32, u32, u64, usize: Value::Integer(integer) => (*integer).try_into().ok();
    i64: Value::Integer(integer) => Some(*integer);
    f32: Value::Number(number) => Some(*number as f32);
    f64: Value::Number(number) => Some(*number);
    String: Value::Text(text) => Some(text.clone());
    Vec<String>: Value::List(items) => Some(items.iter().map(Value::to_string).collect());
    BTreeMap<String, String>: Value::Table(entries) => {
        Some(entries.iter().map(|(key, value)| (key.clone(), value.to_string())).collect())
    };
}

impl<T: FromValue> FromValue for Option<T> {
    fn from_value(value: &Value) -> Option<Self> {
        T::from_value(value).map(Some)
    }

    fn absent() -> Option<Self> {
        Some(None)
    }
}
