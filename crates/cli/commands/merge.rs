//! `loa merge`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use loa_agents::Registry;
use loa_runner::{
    Manifest,
    support::{Comparison, Shards},
};

use crate::{
    output::note,
    progress::Threads,
    publish::{PublishOptions, publish},
    tournament::{note_moved, print_comparison},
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
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    report: PublishOptions,
}

pub(crate) fn run(args: Args, _registry: &Registry) -> Result<()> {
    args.report.load_font()?;
    let workers = args.threads.workers();
    let dirs = Shards::find(&args.shards)?;
    Shards::check_destination(&dirs, &args.out, args.fresh)?;
    let variants = Manifest::variants_in(&dirs[0])?;
    if variants.is_empty() {
        return merge(&Shards::check(&dirs, &workers)?, &args.out, args.fresh, &args.report);
    }

    let mut checked = Vec::new();
    for name in variants.iter().filter_map(|variant| variant.file_name()) {
        let shards: Vec<_> = dirs.iter().map(|dir| dir.join(name)).collect();
        checked.push((Shards::check(&shards, &workers)?, args.out.join(name)));
    }
    let comparison = Comparison::open_like(&dirs[0], &args.out, args.fresh)?;
    note_moved(comparison.moved_aside());
    comparison.record()?;
    checked.iter().try_for_each(|(shards, out)| merge(shards, out, false, &args.report))?;
    print_comparison(&comparison, &args.out)
}

fn merge(shards: &Shards, out: &Path, fresh: bool, report: &PublishOptions) -> Result<()> {
    let merged = shards.merge(out, fresh)?;
    note_moved(merged.moved_aside());
    note!("Merged {} games", merged.games());
    publish(out, report)
}
