//! `loa tune`.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use loa_agents::Registry;
use loa_files::{Error, ErrorKind, refuse};
use loa_runner::Shard;
use loa_tune::TuneFile;

use super::tournament::{WorkFlags, how_to_resume};
use crate::terminal::{
    output::{note, outln},
    progress,
    results::{PublishOptions, note_moved, publish_sweep, publish_tune},
};

/// Fit evaluation weights by self-play, or tune any parameters by SPSA; run again, it resumes
#[derive(clap::Args)]
#[command(after_help = "Example:\n  loa new mine --template tune-quick && loa tune mine.toml")]
pub(crate) struct Args {
    #[command(flatten)]
    flags: Flags,
}

// The file says which method it is for, so `loa train` takes these too.
#[derive(clap::Args)]
pub(super) struct Flags {
    /// The tuning file; `loa new --template tune-quick` writes one to start from
    #[arg(value_name = "FILE.toml")]
    file: PathBuf,
    #[command(flatten)]
    work: WorkFlags,
    /// Of a sweep, run only share I of N, counting from 0; all shares use the same folder
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// A TrueType or OpenType font for the charts [default: DejaVu Sans, built in]
    #[arg(long, value_name = "FILE")]
    font: Option<PathBuf>,
}

pub(crate) fn run(args: Args, registry: &Registry) -> Result<()> {
    args.flags.run(registry)
}

impl Flags {
    pub(super) fn run(self, registry: &Registry) -> Result<()> {
        let font = PublishOptions { font: self.font, ..PublishOptions::default() }.load_font()?;
        let mut file = TuneFile::load(&self.file, registry)?
            .with_fresh(self.work.fresh)
            .with_allow_changed_files(self.work.allow_changed_files);
        if let Some(seed) = self.work.seed {
            file = file.with_seed(seed)?;
        }
        file.warnings().iter().for_each(|warning| note!("warning: {warning}"));
        let dir = self.work.out.unwrap_or_else(|| Path::new("results").join(file.name()));
        let workers = self.work.threads.workers();
        let with_advice = |error: Error| match error.kind() {
            ErrorKind::Interrupted => {
                anyhow!("{error}; {} in {}", how_to_resume(self.work.fresh), dir.display())
            }
            _ => error.into(),
        };
        match (file, self.shard) {
            (TuneFile::One(tune), None) => {
                let tuned =
                    tune.run(&dir, registry, &workers, progress::of_tune()).map_err(with_advice)?;
                note_moved(tuned.moved_aside());
                publish_tune(&tuned, &dir, &dir, &font)
            }
            (TuneFile::One(_), Some(_)) => {
                refuse!("only a [sweep] can be sharded, since each step depends on the last")
            }
            (TuneFile::Sweep(sweep), None) => {
                let report = sweep
                    .run(&dir, registry, &workers, &font, progress::of_tune())
                    .map_err(with_advice)?;
                note_moved(report.moved_aside());
                publish_sweep(&report, &dir, &font, None)
            }
            (TuneFile::Sweep(sweep), Some(shard)) => {
                sweep
                    .run_shard(&dir, shard, registry, &workers, &font, progress::of_tune())
                    .map_err(with_advice)?;
                let next = "Once all are, the same command without --shard writes the report.";
                Ok(outln!("Shard {shard} is finished in {}. {next}", dir.display())?)
            }
        }
    }
}
