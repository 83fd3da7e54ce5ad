//! `loa extend`.

use std::path::PathBuf;

use anyhow::Result;
use loa_agents::Registry;
use loa_files::Contents;
use loa_runner::{Extension, Run, RunOptions};

use super::tournament::finish;
use crate::terminal::{
    failure::bad_input,
    progress::Threads,
    results::{PublishOptions, publish_comparison},
};

/// Add games or agents to a run, from its folder alone; with neither, it finishes the run
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  loa extend results/demo --games 400\n  loa extend results/demo --add mcts:nodes=200"
)]
pub(crate) struct Args {
    /// The run's folder
    dir: PathBuf,
    /// The games that each pairing is to have in all
    #[arg(long, value_name = "N")]
    games: Option<u64>,
    /// One more agent, or a sweep of them. One that the run has already is left as it is
    #[arg(long, value_name = "AGENT")]
    add: Vec<String>,
    /// Start the outside programs that the manifest names; use it only on a folder that you trust
    #[arg(long)]
    allow_external: bool,
    /// Go on although an agent's files have changed; the report will say so
    #[arg(long)]
    allow_changed_files: bool,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    report: PublishOptions,
}

pub(crate) fn run(args: Args, registry: &Registry) -> Result<()> {
    let dirs = match Contents::of(&args.dir)? {
        Contents::Run => vec![args.dir.clone()],
        Contents::Variants(dirs) => dirs,
        Contents::Solve | Contents::Problems => {
            return Err(bad_input(
                "only a run is extended; this folder resumes by the command that made it",
            ));
        }
        Contents::Tune => {
            return Err(bad_input(
                "a tune or training is extended by adding rounds to its file, and running that again",
            ));
        }
        Contents::Sweep(_) => {
            return Err(bad_input(
                "a sweep is extended by adding seeds, values or rounds to its file, and running that again",
            ));
        }
    };
    args.report.load_font()?;
    let mut options = RunOptions::default();
    (options.workers, options.allow_changed_files) =
        (args.threads.workers(), args.allow_changed_files);
    let extension = Extension {
        games: args.games,
        agents: args.add.clone(),
        allow_external: args.allow_external,
    };
    // Every variant is checked before any is changed.
    let extended = |dir: &PathBuf| {
        let experiment = extension.of(dir, registry)?;
        experiment.manifest()?.check_anchor(args.report.anchor.as_deref())?;
        Ok(experiment)
    };
    let experiments = dirs.iter().map(extended).collect::<Result<Vec<_>>>()?;
    let runs =
        experiments.iter().zip(&dirs).map(|(it, dir)| Run::open(it, dir, registry, &options));
    finish(&mut runs.collect::<Result<Vec<_>, _>>()?, &dirs, &options, &args.report)?;
    publish_comparison(&args.dir, &args.dir, &args.report)
}
