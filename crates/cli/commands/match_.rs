//! `loa match`.

use loa_agents::Registry;
use loa_runner::{Experiment, Format};
use loa_stats::{Sprt, SprtModel};

use super::tournament::{self, Flags, GameFlags};
use crate::terminal::failure::bad_input;

/// Play agents against each other with no experiment file; run again, it resumes
#[derive(clap::Args)]
#[command(after_help = "Example:
  loa match alphabeta:depth=3 mcts:nodes=2000 --games 200
  loa match alphabeta:depth=4 alphabeta:depth=3 --sprt 0,20")]
pub(crate) struct Args {
    /// KIND or KIND:key=value,...; `name=` names it, `key=[a,b]` is a sweep, and KIND may be an
    /// agent's .toml file
    #[arg(value_name = "AGENT", required = true)]
    agents: Vec<String>,
    /// Games for each pairing, an even number [default: 100; with --sprt, a cap of 100000]
    #[arg(long, value_name = "N")]
    games: Option<u64>,
    /// Stop once it is decided whether the first agent is ELO0 or ELO1 stronger than the second
    #[arg(long, value_name = "ELO0,ELO1", allow_hyphen_values = true, value_parser = parse_bounds)]
    sprt: Option<(f64, f64)>,
    /// The scale of the SPRT's bounds: normalized or logistic [default: normalized]
    #[arg(long, value_name = "MODEL", requires = "sprt")]
    sprt_model: Option<SprtModel>,
    /// The first agent meets each of the others, instead of all meeting all
    #[arg(long)]
    gauntlet: bool,
    /// Spend a round-robin's total of games where they narrow the ratings most
    #[arg(long, conflicts_with = "gauntlet")]
    adaptive: bool,
    /// Agents meet only at equal limits, and the report has their win rates by budget
    #[arg(long, conflicts_with = "adaptive")]
    matched: bool,
    #[command(flatten)]
    setup: GameFlags,
    #[command(flatten)]
    flags: Flags,
}

fn parse_bounds(text: &str) -> Result<(f64, f64), &'static str> {
    let bounds = text.split_once(',');
    let bounds =
        bounds.and_then(|(elo0, elo1)| elo0.trim().parse().ok().zip(elo1.trim().parse().ok()));
    bounds.ok_or("write two numbers, such as 0,10")
}

pub(crate) fn run(args: Args, registry: &Registry) -> anyhow::Result<()> {
    let mut experiment = Experiment::new();
    for agent in &args.agents {
        experiment = experiment.with_agent(agent, registry)?;
    }
    experiment = args.setup.apply_to(experiment)?.with_matched(args.matched);
    if let Some(games) = args.games {
        experiment = experiment.with_games(games);
    }
    if args.gauntlet {
        experiment = experiment.with_format(Format::Gauntlet);
    }
    if args.adaptive {
        experiment = experiment.with_format(Format::Adaptive);
    }
    if let Some((elo0, elo1)) = args.sprt {
        let sprt = Sprt::new(args.sprt_model.unwrap_or_default(), elo0, elo1);
        experiment = experiment.with_sprt(sprt.map_err(bad_input)?);
    }
    tournament::play(vec![experiment], args.flags, registry)
}
