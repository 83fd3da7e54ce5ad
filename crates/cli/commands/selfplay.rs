//! `loa selfplay`.

use loa_agents::Registry;
use loa_runner::{Experiment, Format, Shard};

use super::tournament::{self, Flags, GameFlags};

/// Have one agent play both sides, and keep its positions as numpy arrays; run again, it resumes
#[derive(clap::Args)]
#[command(after_help = "Example:
  loa selfplay mcts:nodes=200 --games 1000 --out results/data
  loa selfplay alphabeta:nodes=500 --games 100000 --random-moves 0.03")]
#[command(mut_arg("anchor", |arg| arg.hide(true)))]
pub(crate) struct Args {
    /// KIND or KIND:key=value,...; `name=` names it, and KIND may be an agent's .toml file
    agent: String,
    /// The number of games, each from an opening of its own; raise it to extend the folder
    #[arg(long, value_name = "N")]
    games: u64,
    /// The chance, from 0 to 1, that a random move is played in place of the agent's
    #[arg(long, value_name = "P", default_value_t = 0.0, allow_negative_numbers = true)]
    random_moves: f64,
    #[command(flatten)]
    setup: GameFlags,
    /// Play only share I of N, counting from 0 [default folder: results/<name>/shard-I-of-N]
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    #[command(flatten)]
    flags: Flags,
}

pub(crate) fn run(args: Args, registry: &Registry) -> anyhow::Result<()> {
    let experiment = Experiment::new().with_format(Format::SelfPlay).with_games(args.games);
    let experiment = experiment.with_agent(&args.agent, registry)?;
    let experiment = args.setup.apply_to(experiment)?.with_random_moves(args.random_moves);
    let experiment = args.shard.into_iter().fold(experiment, Experiment::with_shard);
    tournament::play(vec![experiment], args.flags, registry)
}
