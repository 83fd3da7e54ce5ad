//! The `loa` command line as a library, so that a crate with its own agents gets every command.

mod commands;
mod embedded;
mod reproduction;
mod script;
mod terminal;

use std::process::ExitCode;

use clap::Parser;
use loa_agents::Registry;
// The Python package builds on these, and they may change in any release.
#[doc(hidden)]
pub use {
    embedded::run_embedded,
    reproduction::{Checker, Listener, Verdict},
    script::{Script, ScriptKind, unplayable, user_param},
};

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

fn run_command(command: commands::Cli, registry: &Registry) -> u8 {
    match command.run(registry) {
        Ok(()) => 0,
        Err(error) => terminal::failure::report(&error),
    }
}
