//! `loa report`.

use std::path::PathBuf;

use loa_agents::Registry;

use crate::publish::{PublishOptions, publish, publish_csv};

/// Rebuild tables, charts and the HTML report from a run's folder or a CSV of games
#[derive(clap::Args)]
pub(crate) struct Args {
    /// A run's folder, finished or not, or a CSV file with black, white and winner columns
    #[arg(value_name = "DIR|GAMES.csv")]
    source: PathBuf,
    /// Where to write [default: the run's folder]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    options: PublishOptions,
}

pub(crate) fn run(args: Args, _registry: &Registry) -> anyhow::Result<()> {
    match &args.out {
        Some(out) => publish_csv(&args.source, out, &args.options),
        None => publish(&args.source, &args.options),
    }
}
