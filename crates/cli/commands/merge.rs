//! `loa merge`.

use std::path::PathBuf;

use anyhow::Result;
use loa_agents::Registry;
use loa_runner::{Manifest, Merge, RunOptions};

use crate::terminal::{
    output::note,
    progress::Threads,
    results::{PublishOptions, note_moved, publish_comparison, publish_run},
};

/// Join finished shards into the folder that an unsharded run would have made
#[derive(clap::Args)]
#[command(after_help = "Example:\n  loa merge results/demo/shard-*-of-4 --out results/demo")]
pub(crate) struct Args {
    /// Every shard's folder, in any order, or the folder that holds them
    #[arg(value_name = "DIR", required = true)]
    shards: Vec<PathBuf>,
    /// The folder to write to
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Move earlier results in that folder aside
    #[arg(long)]
    fresh: bool,
    /// Merge although an agent's files differ between the shards; the report will say so
    #[arg(long)]
    allow_changed_files: bool,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    report: PublishOptions,
}

pub(crate) fn run(args: Args, registry: &Registry) -> Result<()> {
    args.report.load_font()?;
    let mut options = RunOptions::default();
    (options.workers, options.fresh) = (args.threads.workers(), args.fresh);
    options.allow_changed_files = args.allow_changed_files;
    let merge = Merge::new(&args.shards, &args.out, registry, &options)?;
    note_moved(merge.moved_aside());
    for dir in merge.runs() {
        note!("Merged {} games", Manifest::read(dir)?.scheduled_games());
        publish_run(dir, dir, &args.report)?;
    }
    merge.comparison().map_or(Ok(()), |_| publish_comparison(&args.out, &args.out, &args.report))
}
