//! `loa reproduce`.

use std::{
    path::{Path, PathBuf},
    sync::OnceLock,
};

use anyhow::Result;
use loa_agents::Registry;
use loa_files::{Contents, Error, ErrorKind, grouped, refuse};
use loa_runner::{Manifest, ReproduceOptions};

use crate::{
    reproduction::{Checker, Listener, Verdict},
    terminal::{
        output::{note, outln},
        progress::{self, Meter, Threads},
    },
};

/// Play folders of results again from their own files, and exit 1 if any differs
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  loa reproduce results/demo\n  loa reproduce results/demo --game 17\n  loa reproduce results"
)]
pub(crate) struct Args {
    /// Folders of results, or folders that hold them. They are only read
    #[arg(required = true, value_name = "DIR")]
    dirs: Vec<PathBuf>,
    /// Of a run, play just this game, by its number in games.csv
    #[arg(long, value_name = "N")]
    game: Option<u64>,
    /// Of a tune or a training, check just the first N rounds, or rows of SPSA's history
    #[arg(long, value_name = "N")]
    steps: Option<usize>,
    /// Start the outside programs that a manifest names; use it only on folders that you trust
    #[arg(long)]
    allow_external: bool,
    #[command(flatten)]
    threads: Threads,
}

pub(crate) fn run(args: Args, registry: &Registry) -> Result<()> {
    let dirs = loa_folders::find_folders(&args.dirs)?;
    refuse_idle_flags(&args, &dirs)?;
    let mut options = ReproduceOptions::default();
    options.workers = args.threads.workers();
    options.game = args.game;
    options.allow_external = args.allow_external;
    let checker = Checker { registry, options: &options, steps: args.steps };
    if let [dir] = dirs.as_slice() {
        let verdict = check(&checker, dir)?;
        return Ok(outln!("{}: {}", dir.display(), verdict.text)?);
    }

    // One folder that differs does not keep the others from being checked.
    let (mut complete, mut partial, mut failures) = (0, 0, Vec::new());
    for dir in &dirs {
        match check(&checker, dir) {
            Ok(verdict) => {
                outln!("{}: {}", dir.display(), verdict.text)?;
                complete += u64::from(verdict.is_complete);
                partial += u64::from(!verdict.is_complete);
            }
            Err(error) if error.kind() == ErrorKind::Interrupted => return Err(error.into()),
            Err(error) => {
                outln!("{}: FAILED", dir.display())?;
                note!("error: {error}");
                failures.push((dir, error.kind()));
            }
        }
    }
    let [all, complete, partial, failed] =
        [dirs.len() as u64, complete, partial, failures.len() as u64].map(grouped);
    outln!(
        "{all} folders: {complete} reproduced, {partial} not wholly reproducible, {failed} failed."
    )?;
    if failures.is_empty() {
        return Ok(());
    }
    let list = String::from_iter(failures.iter().map(|(dir, _)| format!("\n  {}", dir.display())));
    let message = format!("these folders did not reproduce:{list}");
    let any_differs = failures.iter().any(|&(_, kind)| kind != ErrorKind::BadInput);
    Err(if any_differs { Error::failed(message) } else { Error::bad_input(message) }.into())
}

/// Each flag bears on one kind of folder, so there must be one of that kind.
fn refuse_idle_flags(args: &Args, dirs: &[PathBuf]) -> Result<()> {
    // A folder that cannot be read has an error of its own to give.
    let lacks =
        |kind: Contents| dirs.iter().all(|dir| Contents::of(dir).is_ok_and(|it| it != kind));
    if args.game.is_some() && lacks(Contents::Run) {
        if lacks(Contents::Tune) {
            refuse!("--game is for runs, and there is none here");
        }
        refuse!("a tune or training keeps no games; use --steps, not --game");
    }
    if args.steps.is_some() && lacks(Contents::Tune) {
        refuse!("--steps is for tunes and trainings; of a run, use --game");
    }
    Ok(())
}

fn check(checker: &Checker, dir: &Path) -> Result<Verdict, Error> {
    let names_a_program = |run: Manifest| run.agents().iter().any(|it| it.is_external());
    if !checker.options.allow_external && Manifest::read(dir).is_ok_and(names_a_program) {
        note!("If you trust {}, --allow-external starts its outside programs.", dir.display());
    }
    checker.check(dir, &Display { meter: OnceLock::new(), of_tune: progress::of_tune() })
}

/// Shows one folder's progress, for as long as it lives.
struct Display<F> {
    meter: OnceLock<Meter>,
    of_tune: F,
}

impl<F: Fn(loa_tune::Progress<'_>) + Sync> Listener for Display<F> {
    fn warn(&self, warning: &str) {
        match self.meter.get() {
            Some(meter) => meter.suspend(|| note!("warning: {warning}")),
            None => note!("warning: {warning}"),
        }
    }

    fn count(&self, done: u64, total: u64, unit: &'static str) {
        let meter = self.meter.get_or_init(|| progress::bar(0, total, unit));
        meter.set_position(done);
        meter.set_message("none differs".to_owned());
    }

    fn follow_tune(&self, progress: loa_tune::Progress<'_>) {
        (self.of_tune)(progress);
    }
}
