//! Python's plain data as the settings that a file would give, and parameters' values back again.

use std::path::PathBuf;

use loa_agents::{AgentSpec, Value};
use loa_files::{Content, Setting};
use pyo3::{
    IntoPyObjectExt,
    exceptions::PyTypeError,
    prelude::*,
    types::{PyBool, PyDict, PyFloat, PyInt, PyList, PyString},
};

use crate::error::{bad_value, of_library};

/// The settings in a file, or in a dict with the name of the call that errors blame.
#[derive(FromPyObject)]
pub(crate) enum Source<'py> {
    Dict(String, Bound<'py, PyDict>),
    File(PathBuf),
}

impl Source<'_> {
    pub(crate) fn read(&self) -> PyResult<Setting> {
        match self {
            Self::Dict(call, dict) => filled(Setting::built_by(call), dict),
            Self::File(path) => Setting::read(path).map_err(of_library),
        }
    }
}

/// The package has made `value` plain, and so has bounded its depth.
fn filled(mut setting: Setting, value: &Bound<PyAny>) -> PyResult<Setting> {
    setting.content = if value.is_instance_of::<PyBool>() {
        Content::Switch(value.extract()?)
    } else if value.is_instance_of::<PyInt>() {
        let too_large = |_| of_library(setting.error("the number is too large"));
        Content::Integer(value.extract().map_err(too_large)?)
    } else if value.is_instance_of::<PyFloat>() {
        Content::Float(value.extract()?)
    } else if value.is_instance_of::<PyString>() {
        Content::Text(value.extract()?)
    } else if let Ok(list) = value.cast::<PyList>() {
        let items = list.iter().map(|item| filled(setting.clone(), &item));
        Content::List(items.collect::<PyResult<_>>()?)
    } else if let Ok(dict) = value.cast::<PyDict>() {
        let mut entries: Vec<Setting> = Vec::new();
        for (key, value) in dict {
            let entry = filled(setting.new_entry(&key.str()?.to_cow()?), &value)?;
            if entries.iter().any(|earlier| earlier.key() == entry.key()) {
                return Err(of_library(entry.error("this key is given twice, in two spellings")));
            }
            entries.push(entry);
        }
        Content::Table(entries)
    } else {
        let problem = format!("expected a number, text, a list or a dict, found {}", value.repr()?);
        return Err(PyTypeError::new_err(setting.error(problem).to_string()));
    };
    Ok(setting)
}

/// A bool, an int or a float as it is, and anything else as its text.
pub(crate) fn value_of(value: &Bound<PyAny>) -> PyResult<Value> {
    Ok(if value.is_instance_of::<PyBool>() {
        Value::Switch(value.extract()?)
    } else if value.is_instance_of::<PyInt>() {
        Value::Integer(value.extract()?)
    } else if value.is_instance_of::<PyFloat>() {
        Value::Number(value.extract()?)
    } else {
        Value::Text(value.to_string())
    })
}

/// A spec's keys as a dict of bools, ints, floats and texts.
pub(crate) fn to_dict<'py>(py: Python<'py>, spec: &AgentSpec) -> PyResult<Bound<'py, PyDict>> {
    let dict = PyDict::new(py);
    for (key, value) in spec.settings() {
        let value = match value {
            Value::Switch(switch) => switch.into_py_any(py),
            Value::Integer(whole) => whole.into_py_any(py),
            Value::Number(number) => number.into_py_any(py),
            other => other.to_string().into_py_any(py),
        };
        dict.set_item(key, value?)?;
    }
    Ok(dict)
}

/// The kind or file that `KIND:key=value,...` names, and its keys.
#[pyfunction]
pub(crate) fn parse_agent<'py>(
    py: Python<'py>,
    text: &str,
) -> PyResult<(String, Bound<'py, PyDict>)> {
    let spec: AgentSpec = text.parse().map_err(bad_value)?;
    Ok((spec.kind().to_owned(), to_dict(py, &spec)?))
}
