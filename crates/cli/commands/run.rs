//! `loa run`.

use std::path::PathBuf;

use loa_agents::Registry;
use loa_runner::{Experiment, Shard};

use super::tournament::{self, Flags};

/// Play an experiment file into a folder with tables and charts; run again, it resumes
#[derive(clap::Args)]
#[command(after_help = "Example:\n  loa new demo && loa run demo.toml --seed 7")]
pub(crate) struct Args {
    /// The experiment; `loa new` writes one to start from
    #[arg(value_name = "FILE.toml")]
    file: PathBuf,
    #[command(flatten)]
    flags: Flags,
    /// Play only share I of N, counting from 0 [default folder: results/<name>/shard-I-of-N]
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
}

pub(crate) fn run(args: Args, registry: &Registry) -> anyhow::Result<()> {
    let mut experiments = Experiment::load(&args.file, registry)?;
    if let Some(shard) = args.shard {
        experiments = experiments.into_iter().map(|one| one.with_shard(shard)).collect();
    }
    tournament::play(experiments, args.flags, registry)
}
