//! `loa new`.

use loa_agents::Registry;

#[derive(clap::Args)]
pub(crate) struct Args {}

pub(crate) fn run(_args: Args, _registry: &Registry) -> anyhow::Result<()> {
    anyhow::bail!("this command is not built yet")
}
