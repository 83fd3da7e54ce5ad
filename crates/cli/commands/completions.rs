//! `loa completions`.

use std::io::Write;

use clap::CommandFactory;
use loa_agents::Registry;

/// Print a script that completes loa's commands and flags in a shell
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  loa completions bash > ~/.local/share/bash-completion/completions/loa"
)]
pub(crate) struct Args {
    /// The shell
    shell: clap_complete::Shell,
}

pub(crate) fn run(args: Args, _: &Registry) -> anyhow::Result<()> {
    // Into a buffer first, since the generator panics if it cannot write.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut super::Cli::command(), "loa", &mut script);
    Ok(std::io::stdout().write_all(&script)?)
}
