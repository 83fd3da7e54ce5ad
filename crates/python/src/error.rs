//! Our errors as Python's exceptions.

use std::fmt::Display;

use loa_runner::{ErrorKind, Remedy};
use pyo3::{
    PyErr,
    exceptions::{PyKeyboardInterrupt, PyRuntimeError, PyValueError},
};

pub(crate) fn bad_value(error: impl Display) -> PyErr {
    PyValueError::new_err(error.to_string())
}

pub(crate) fn failure(error: impl Display) -> PyErr {
    PyRuntimeError::new_err(error.to_string())
}

pub(crate) fn of_library(error: loa_runner::Error) -> PyErr {
    let advice = match error.remedy() {
        None => "",
        Some(Remedy::StartOver) => {
            "\nPass fresh=True to move the old folder aside, or another `out`."
        }
        Some(Remedy::AllowChangedFiles) => {
            "\nPass fresh=True to start over, or allow_changed_files=True to go on."
        }
        Some(Remedy::AllowExternal) => {
            "\nIf you trust the folder, allow_external=True starts its outside programs and scripts."
        }
        Some(_) => "\nPass an empty or new folder as `out`.",
    };
    match error.kind() {
        ErrorKind::BadInput => bad_value(format!("{error}{advice}")),
        ErrorKind::Interrupted => PyKeyboardInterrupt::new_err(()),
        _ => failure(error),
    }
}
