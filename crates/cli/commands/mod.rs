//! One module per command, and those that several share: `selection` and `tournament`.

mod agents;
mod analyze;
mod bench;
mod board;
mod book;
mod completions;
mod extend;
mod match_;
mod merge;
mod new;
mod perft;
mod play;
mod problems;
mod replay;
mod report;
mod reproduce;
mod run;
mod selection;
mod selfplay;
mod solve;
mod submit;
mod tournament;
mod train;
mod tune;
mod ugi;
mod verify;

use clap::{Parser, Subcommand};
use loa_agents::Registry;

/// Self-play research for Lines of Action: seeded tournaments, tuning and charts
#[derive(Parser)]
#[command(name = "loa", version, max_term_width = 100)]
#[command(after_help = "Example:\n  loa new demo && loa run demo.toml")]
pub(crate) struct Cli {
    #[command(subcommand)]
    command: Command,
}

macro_rules! commands {
    ($($command:ident: $module:ident),* $(,)?) => {
        #[derive(Subcommand)]
        enum Command {
            $($command($module::Args)),*
        }

        impl Cli {
            pub(crate) fn run(self, registry: &Registry) -> anyhow::Result<()> {
                match self.command {
                    $(Command::$command(args) => $module::run(args, registry)),*
                }
            }
        }
    };
}

commands! {
    Run: run, Match: match_, New: new, Extend: extend, Book: book, Report: report, Reproduce: reproduce, Merge: merge,
    Submit: submit, Selfplay: selfplay, Tune: tune, Train: train, Solve: solve, Verify: verify,
    Problems: problems, Agents: agents, Play: play, Board: board,
    Analyze: analyze, Replay: replay, Ugi: ugi, Perft: perft, Bench: bench, Completions: completions,
}
