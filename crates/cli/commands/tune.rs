//! `loa tune`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use loa_agents::Registry;
use loa_runner::ErrorKind;
use loa_tune::Tune;

use super::tournament::{WorkFlags, how_to_resume};
use crate::terminal::{
    output::note,
    progress,
    results::{PublishOptions, note_moved, publish_tune},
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
        let mut tune = Tune::load(&self.file, registry)?
            .with_fresh(self.work.fresh)
            .with_allow_changed_files(self.work.allow_changed_files);
        if let Some(seed) = self.work.seed {
            tune = tune.with_seed(seed)?;
        }
        tune.warnings().iter().for_each(|warning| note!("warning: {warning}"));
        let dir = self.work.out.unwrap_or_else(|| Path::new("results").join(tune.name()));
        let tuned =
            match tune.run(&dir, registry, &self.work.threads.workers(), progress::of_tune()) {
                Err(error) if error.kind() == ErrorKind::Interrupted => {
                    anyhow::bail!(
                        "{error}; {} in {}",
                        how_to_resume(self.work.fresh),
                        dir.display()
                    )
                }
                other => other?,
            };
        note_moved(tuned.moved_aside());
        publish_tune(&tuned, &dir, &dir, &font)
    }
}
