//! The `loa` command line as a library, so that a crate with its own agents gets every command.

mod commands;
#[doc(hidden)]
pub mod reproduction;
mod script;
mod terminal;

use std::{ffi::OsString, process::ExitCode, sync::OnceLock};

use clap::Parser;
use loa_agents::Registry;
#[doc(hidden)]
pub use script::{Script, ScriptKind, user_param};

/// The built-in agent kinds: `random`, `greedy`, `alphabeta`, `mcts`, `ugi`, `solver`, `proof` and
/// `script`, which only the Python package can play.
pub fn registry() -> Registry {
    loa_solver::with_kinds(Registry::builtin().with(loa_ugi::UgiKind::new()))
        .with(ScriptKind::without_python())
}

/// Runs the command that the process's arguments name, with the agent kinds in `registry`.
pub fn run(registry: Registry) -> ExitCode {
    run_command(commands::Cli::parse(), &registry).into()
}

/// The words that start this program, if it is not the process's own executable.
static LAUNCHER: OnceLock<Vec<OsString>> = OnceLock::new();

/// As [`run`], inside an interpreter: `launcher` starts it again, as a cluster's jobs must.
#[doc(hidden)]
pub fn run_embedded(launcher: Vec<OsString>, arguments: Vec<OsString>, registry: &Registry) -> u8 {
    LAUNCHER.get_or_init(|| launcher);
    run_command(commands::Cli::parse_from([vec!["loa".into()], arguments].concat()), registry)
}

fn run_command(command: commands::Cli, registry: &Registry) -> u8 {
    match command.run(registry) {
        Ok(()) => 0,
        Err(error) => terminal::failure::report(&error),
    }
}
