//! How one manifest differs from another. It works on their serialised form, so that a new field
//! is compared unless someone decides that it should not be.

use std::{collections::BTreeSet, fmt};

use serde::Serialize;
use serde_json::Value;

const MOST_SHOWN: usize = 12;

/// Lines such as `agents.deep.params.depth: 1 -> 2`.
#[derive(Clone, Debug, Default)]
pub struct Differences(pub Vec<String>);

impl Differences {
    /// All but those under the `ignored` keys, in which `*` stands for any one name.
    pub fn between<T: Serialize>(old: &T, new: &T, ignored: &[&str]) -> Self {
        let [old, new] = [old, new].map(|it| serde_json::to_value(it).expect("its keys are text"));
        let mut found = Self::default();
        found.compare(&[], &old, &new, ignored);
        found
    }

    fn compare(&mut self, path: &[&str], old: &Value, new: &Value, ignored: &[&str]) {
        let is_ignored = |keys: &&str| {
            let fits = |(key, step): (&str, &&str)| key == "*" || key == *step;
            keys.split('.').count() == path.len() && keys.split('.').zip(path).all(fits)
        };
        if old == new || ignored.iter().any(is_ignored) {
            return;
        }
        let mut descend =
            |key: &str, old, new| self.compare(&[path, &[key]].concat(), old, new, ignored);
        let [before, after] = match (old, new) {
            (Value::Object(a), Value::Object(b)) => {
                let keys = a.keys().chain(b.keys()).collect::<BTreeSet<_>>();
                return keys.into_iter().for_each(|key| descend(key, &old[key], &new[key]));
            }
            (Value::Array(a), Value::Array(b)) if a.len() == b.len() && names(a) == names(b) => {
                for (number, (old, new)) in (1..).zip(a.iter().zip(b)) {
                    descend(old["name"].as_str().unwrap_or(&number.to_string()), old, new);
                }
                return;
            }
            _ => [old, new].map(summary),
        };
        self.0.push(format!("{}: {before} -> {after}", path.join(".")));
    }
}

fn names(items: &[Value]) -> Vec<&str> {
    items.iter().filter_map(|item| item["name"].as_str()).collect()
}

fn summary(value: &Value) -> String {
    match value {
        Value::Null => "(none)".to_owned(),
        Value::String(text) => text.clone(),
        Value::Array(items) if !names(items).is_empty() => names(items).join(", "),
        Value::Array(items) if items.len() > MOST_SHOWN => format!("a list of {}", items.len()),
        other => other.to_string(),
    }
}

impl fmt::Display for Differences {
    /// Each on a new, indented line.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().take(MOST_SHOWN).try_for_each(|line| write!(f, "\n  {line}"))?;
        match self.0.len().saturating_sub(MOST_SHOWN) {
            0 => Ok(()),
            more => write!(f, "\n  and {more} more"),
        }
    }
}
