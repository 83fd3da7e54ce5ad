//! `loa reproduce`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use loa_agents::Registry;
use loa_files::Contents;
use loa_runner::{ReproduceOptions, Reproduced, Reproduction};

use crate::terminal::{
    failure::bad_input,
    output::{note, outln},
    progress::{self, Threads},
};

/// Play a run again from its folder alone, and exit 1 at the first difference
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  loa reproduce results/demo\n  loa reproduce results/demo --game 17"
)]
pub(crate) struct Args {
    /// The run's folder, which is only read
    dir: PathBuf,
    /// Play just this game, by its number in games.csv
    #[arg(long, value_name = "N")]
    game: Option<u64>,
    /// Of a tune, check just the first N rounds, or rows of SPSA's history
    #[arg(long, value_name = "N", conflicts_with = "game")]
    steps: Option<usize>,
    /// Start the outside programs that the manifest names; use it only on a folder that you trust
    #[arg(long)]
    allow_external: bool,
    #[command(flatten)]
    threads: Threads,
}

pub(crate) fn run(args: Args, registry: &Registry) -> Result<()> {
    let mut options = ReproduceOptions::default();
    options.workers = args.threads.workers();
    options.game = args.game;
    options.allow_external = args.allow_external;
    match (Contents::of(&args.dir)?, args.game, args.steps) {
        (Contents::Solve, ..) => Err(bad_input("a solve is checked by `loa verify`")),
        (Contents::Problems, ..) => Err(bad_input(
            "answers to problems are checked by running `loa problems` into another folder",
        )),
        (Contents::Tune, None, _) => reproduce_tune(&args.dir, &args, registry, &options),
        (Contents::Sweep(dirs), None, _) => {
            dirs.iter().try_for_each(|dir| reproduce_tune(dir, &args, registry, &options))
        }
        (Contents::Tune | Contents::Sweep(_), ..) => {
            Err(bad_input("a tune or training keeps no games; use --steps, not --game"))
        }
        (_, _, Some(_)) => Err(bad_input("--steps is for tunes; use --game")),
        (Contents::Run, ..) => reproduce_run(&args.dir, registry, &options),
        (Contents::Variants(dirs), ..) => {
            dirs.iter().try_for_each(|dir| reproduce_run(dir, registry, &options))
        }
    }
}

fn reproduce_tune(
    dir: &Path,
    args: &Args,
    registry: &Registry,
    options: &ReproduceOptions,
) -> Result<()> {
    let same = loa_tune::reproduce(dir, args.steps, registry, options, progress::of_tune())?;
    let (dir, steps, matches) = (dir.display(), same.steps, same.matches);
    if steps + matches == 0 {
        return Ok(outln!(
            "{dir}: nothing was run again: no step is stored, asked for or reproducible"
        )?);
    }
    outln!("{dir}: identical when run again (steps: {steps}, closing matches: {matches})")?;
    if same.rest_is_not_reproducible {
        outln!(
            "The rest is not reproducible: an agent has a clock, several threads, or code that the seed does not decide."
        )?;
    }
    Ok(())
}

fn reproduce_run(dir: &Path, registry: &Registry, options: &ReproduceOptions) -> Result<()> {
    let reproduction = Reproduction::open(dir, registry, options)?;
    reproduction.warnings().iter().for_each(|warning| note!("warning: {warning}"));
    if !options.allow_external
        && reproduction.manifest().agents().iter().any(|a| a.stored().is_external())
    {
        note!("If you trust the folder, --allow-external starts its outside programs.");
    }
    let total = options.game.map_or_else(|| reproduction.manifest().scheduled_games(), |_| 1);
    let bar = progress::bar(0, total, "games");
    let checked = reproduction.check(|so_far| {
        bar.set_position(so_far.identical + so_far.legal);
        bar.set_message(format!("{} identical, and none differs", so_far.identical));
    });
    drop(bar);
    let Reproduced { identical, legal, .. } = checked?;
    let verdict = match (options.game, identical, legal) {
        (Some(game), _, 0) => format!("game {game} is identical when played again"),
        (Some(game), ..) => format!("game {game} is not reproducible, but is legal"),
        (None, _, 0) => format!("all {identical} games are identical when played again"),
        (None, 0, _) => format!("not reproducible, but all {legal} games are legal"),
        (None, ..) => format!(
            "{identical} games are identical when played again; \
             the other {legal} are not reproducible, but are legal"
        ),
    };
    Ok(outln!("{}: {verdict}", dir.display())?)
}
