//! One module per command, and those that several share: `selection` and `tournament`.

mod agents;
mod analyze;
mod bench;
mod completions;
mod match_;
mod merge;
mod new;
mod perft;
mod play;
mod replay;
mod report;
mod reproduce;
mod run;
mod selection;
mod submit;
mod tournament;
mod tune;
mod ugi;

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

#[derive(Subcommand)]
enum Command {
    Run(run::Args),
    Match(match_::Args),
    New(new::Args),
    Report(report::Args),
    Reproduce(reproduce::Args),
    Merge(merge::Args),
    Submit(submit::Args),
    Tune(tune::Args),
    Agents(agents::Args),
    Play(play::Args),
    Analyze(analyze::Args),
    Replay(replay::Args),
    Ugi(ugi::Args),
    Perft(perft::Args),
    Bench(bench::Args),
    Completions(completions::Args),
}

impl Cli {
    pub(crate) fn run(self, registry: &Registry) -> anyhow::Result<()> {
        match self.command {
            Command::Run(args) => run::run(args, registry),
            Command::Match(args) => match_::run(args, registry),
            Command::New(args) => new::run(args, registry),
            Command::Report(args) => report::run(args, registry),
            Command::Reproduce(args) => reproduce::run(args, registry),
            Command::Merge(args) => merge::run(args, registry),
            Command::Submit(args) => submit::run(args, registry),
            Command::Tune(args) => tune::run(args, registry),
            Command::Agents(args) => agents::run(args, registry),
            Command::Play(args) => play::run(args, registry),
            Command::Analyze(args) => analyze::run(args, registry),
            Command::Replay(args) => replay::run(args, registry),
            Command::Ugi(args) => ugi::run(args, registry),
            Command::Perft(args) => perft::run(args, registry),
            Command::Bench(args) => bench::run(args, registry),
            Command::Completions(args) => completions::run(args, registry),
        }
    }
}
