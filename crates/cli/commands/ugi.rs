//! `loa ugi`.

use std::io;

use loa_agents::{AgentSpec, Registry};
use loa_core::Rules;
use loa_ugi::Server;

use crate::terminal::failure::bad_input;

/// Be an agent as a UGI engine, on standard input and output
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  printf 'position startpos moves b1b3\\ngo depth 4\\n' | loa ugi"
)]
pub(crate) struct Args {
    /// KIND or KIND:key=value,..., where KIND may be an agent's .toml file; a limit given here caps every search
    #[arg(default_value = "alphabeta")]
    agent: AgentSpec,
    /// The first value of the option `rules`
    #[arg(long, value_name = "R", default_value = "standard")]
    rules: Rules,
    /// The first value of the option `seed`
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

pub(crate) fn run(args: Args, registry: &Registry) -> anyhow::Result<()> {
    let server = Server::new(registry, args.agent).map_err(bad_input)?;
    Ok(server.with_rules(args.rules).with_seed(args.seed).serve(io::stdin(), io::stdout())?)
}
