//! `loa._loa`, which the package in python/loa wraps and documents.

mod agent;
mod arrays;
mod env;
mod error;
mod game;
mod host;
mod kinds;
mod lanes;
mod network;
mod positions;
mod run;
mod spares;

use std::ffi::OsString;

use pyo3::prelude::*;

/// Runs the `loa` command, and returns its exit status.
#[pyfunction]
fn main(py: Python<'_>, launcher: Vec<OsString>, arguments: Vec<OsString>) -> u8 {
    py.detach(|| loa::run_embedded(launcher, arguments))
}

#[pymodule]
mod _loa {
    #[pymodule_export]
    use super::{
        agent::{Choice, Chooser},
        arrays::{encode, symmetry_tables},
        env::VectorEnv,
        game::Game,
        kinds::Entrant,
        main,
        network::{Network, network_inputs, network_shape},
        positions::{policy_targets, position_files},
        run::{play, tables, unguard},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
