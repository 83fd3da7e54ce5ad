//! The `loa` command line as a library, so that a crate with its own agents gets every command.

mod commands;
mod terminal;

use std::process::ExitCode;

use clap::Parser;
use loa_agents::Registry;

/// The built-in agent kinds: `random`, `greedy`, `alphabeta`, `mcts` and `ugi`.
pub fn registry() -> Registry {
    Registry::builtin().with(loa_ugi::UgiKind::new())
}

/// Runs the command that the process's arguments name, with the agent kinds in `registry`.
pub fn run(registry: Registry) -> ExitCode {
    match commands::Cli::parse().run(&registry) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => terminal::failure::report(&error),
    }
}
