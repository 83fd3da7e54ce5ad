//! Running the command line inside another program.

use std::{ffi::OsString, sync::OnceLock};

use clap::Parser;
use loa_agents::Registry;

use crate::{commands::Cli, run_command};

/// The words that start this program, if it is not the process's own executable.
pub(crate) static LAUNCHER: OnceLock<Vec<OsString>> = OnceLock::new();

/// As [`run`](crate::run), inside an interpreter: `launcher` starts it again, as a cluster's jobs must.
pub fn run_embedded(launcher: Vec<OsString>, arguments: Vec<OsString>, registry: &Registry) -> u8 {
    LAUNCHER.get_or_init(|| launcher);
    run_command(Cli::parse_from([vec!["loa".into()], arguments].concat()), registry)
}
