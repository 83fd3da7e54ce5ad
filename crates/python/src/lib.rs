//! `loa._loa`, which the package in python/loa wraps and documents.

mod agent;
mod arrays;
mod batching;
mod buffer_pool;
mod chart;
mod choice;
mod env;
mod error;
mod folders;
mod fork;
mod game;
mod host;
mod kinds;
mod network;
mod positions;
mod records;
mod reproduce;
mod run;
mod settings;
mod solve;
mod tune;
mod work;

use std::ffi::OsString;

use pyo3::prelude::*;

use crate::{host::Exceptions, kinds::Runtime};

/// Runs the `loa` command, and returns its exit status. This thread runs any scripts meanwhile.
#[pyfunction]
fn main(py: Python<'_>, launcher: Vec<OsString>, arguments: Vec<OsString>) -> PyResult<u8> {
    let Runtime { server, registry, .. } = Runtime::with_scripts(py, Exceptions::Described);
    server.run(py, || Ok(loa::run_embedded(launcher, arguments, &registry)))
}

// The buffer pool and the calls into Python count on the GIL, so a free-threaded Python turns it on.
#[pymodule(gil_used = true)]
mod _loa {
    #[pymodule_export]
    use super::{
        agent::Chooser,
        arrays::{encode, symmetry_tables},
        chart::{chart_png, chart_svg},
        choice::check_answer,
        env::VectorEnv,
        folders::{FolderReport, contents, result_file},
        game::Game,
        kinds::search_keys,
        main,
        network::{Network, evaluate, network_inputs, network_shape},
        positions::{policy_targets, position_files},
        records::{read, unguard},
        reproduce::reproduce,
        run::play,
        settings::parse_agent,
        solve::solve,
        tune::tune,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
