//! `loa train`.

use loa_agents::Registry;

use super::tune::Flags;

/// Learn a network by self-play, from nothing, a network or stored positions; run again, it resumes
#[derive(clap::Args)]
#[command(after_help = "Example:\n  loa new mine --template train-quick && loa train mine.toml")]
#[command(mut_arg("file", |file| {
    file.help("The training file; `loa new --template train-quick` writes one to start from")
}))]
pub(crate) struct Args {
    #[command(flatten)]
    flags: Flags,
}

pub(crate) fn run(args: Args, registry: &Registry) -> anyhow::Result<()> {
    args.flags.run(registry)
}
