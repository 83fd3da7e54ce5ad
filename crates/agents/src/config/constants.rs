//! A formula's constants, which are the keys `const.NAME`.

use std::collections::BTreeMap;

use loa_files::plain_key;

use super::{ConfigError, Value, check::table_from_text};

pub(crate) const CONSTANTS: &str = "const";
const LARGEST: f64 = 1e9;

/// The name of the constant that `key` sets, if it sets one.
pub(crate) fn constant_name(key: &str) -> Option<&str> {
    key.strip_prefix(CONSTANTS)?.strip_prefix('.')
}

/// Adds the constants that a key gives, be it `const.NAME` or a table under `const`.
pub(super) fn read_constants(
    written: &str,
    value: &Value,
    constants: &mut BTreeMap<String, Value>,
) -> Result<(), ConfigError> {
    let fault = |problem: String| ConfigError::new(problem).at(written);
    let key = plain_key(written);
    let entries = match (constant_name(&key), value) {
        (Some(name), _) => vec![(name.to_owned(), value.clone())],
        (None, Value::Table(table)) => Vec::from_iter(table.clone()),
        (None, _) => table_from_text(&value.to_string())
            .ok_or_else(|| fault("name each constant, as in const.c=0.7".to_owned()))?,
    };
    for (name, value) in entries {
        let key = format!("{CONSTANTS}.{}", plain_key(&name));
        let Some(number) = value.as_number().filter(|number| number.abs() <= LARGEST) else {
            let shown = value.to_string();
            return Err(fault(format!(
                "{key} must be a number within ±{LARGEST:e}, not {shown:?}"
            )));
        };
        if constants.insert(key.clone(), number.into()).is_some() {
            return Err(fault(format!("{key} is given twice")));
        }
    }
    Ok(())
}
