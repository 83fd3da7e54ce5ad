//! `loa bench`.

use std::{path::Path, time::Instant};

use loa_agents::{Registry, Rng};
use loa_core::{Game, Position, Rules, fast, perft};
use rand::SeedableRng;
use serde::Serialize;

use crate::terminal::output::{outln, table};

/// Measure speeds on one thread
#[derive(clap::Args)]
#[command(after_help = "Example:\n  loa bench --json\n  LOA_PORTABLE=1 loa bench")]
pub(crate) struct Args {
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Speeds {
    perft_leaves_per_s: u64,
    playout_plies_per_s: u64,
    alphabeta_nodes_per_s: u64,
    mcts_simulations_per_s: u64,
    network_nodes_per_s: u64,
    /// A digest of the work done, the same on every machine until an agent's play changes.
    signature: u64,
    /// The same for the network, kept apart so that the first stays as it was released.
    network_digest: u64,
    cpu_path: &'static str,
}

pub(crate) fn run(args: Args, _: &Registry) -> anyhow::Result<()> {
    let (mut signature, mut network_digest) = (0, 0);
    let rate = |signature: &mut u64, work: &dyn Fn() -> anyhow::Result<Work>| {
        let clock = Instant::now();
        let Work { units, digest } = work()?;
        // Kept small, since JSON readers hold numbers as floats.
        *signature = (*signature * 31 + units + digest % 1_000_003) % 1_000_000_007;
        anyhow::Ok((units as f64 / clock.elapsed().as_secs_f64()) as u64)
    };
    let speeds = Speeds {
        perft_leaves_per_s: rate(&mut signature, &|| Ok(count_leaves()))?,
        playout_plies_per_s: rate(&mut signature, &|| Ok(play_out(50_000)))?,
        alphabeta_nodes_per_s: rate(&mut signature, &|| search("alphabeta:nodes=100000", 20))?,
        mcts_simulations_per_s: rate(&mut signature, &|| {
            search("mcts:preset=textbook,nodes=50000", 1)
        })?,
        network_nodes_per_s: rate(&mut network_digest, &|| {
            search("alphabeta:network=default,nodes=100000", 20)
        })?,
        signature,
        network_digest,
        cpu_path: fast::path_name(),
    };
    if args.json {
        return Ok(outln!("{}", serde_json::to_string(&speeds)?)?);
    }
    let rows = [
        ("perft leaves", speeds.perft_leaves_per_s),
        ("random playout plies", speeds.playout_plies_per_s),
        ("alphabeta nodes", speeds.alphabeta_nodes_per_s),
        ("alphabeta nodes, with the network", speeds.network_nodes_per_s),
        ("textbook mcts simulations", speeds.mcts_simulations_per_s),
    ];
    let rows =
        rows.map(|(work, rate)| vec![work.to_owned(), indicatif::HumanCount(rate).to_string()]);
    outln!("{}", table(&["work", "per second"], 1, rows))?;
    let Speeds { cpu_path, signature, network_digest, .. } = speeds;
    Ok(outln!("\nNetwork digest {network_digest}\nCPU path {cpu_path}, signature {signature}")?)
}

#[derive(Default)]
struct Work {
    units: u64,
    digest: u64,
}

fn count_leaves() -> Work {
    Work { units: perft(&Position::start(), &Rules::STANDARD, 6), digest: 0 }
}

fn play_out(games: u32) -> Work {
    Work { units: loa_agents::random_plies(games), digest: 0 }
}

/// Lets an agent play the first plies of a game against itself.
fn search(spec: &str, plies: u32) -> anyhow::Result<Work> {
    let prepared = Registry::builtin().prepare(&spec.parse()?, Path::new("."))?;
    let mut agent = prepared.spawn(Rng::seed_from_u64(0))?;
    let (mut game, mut units) = (Game::default(), 0);
    for _ in 0..plies {
        let choice = agent.choose(&game, prepared.limits())?;
        units += choice.nodes.unwrap_or(0);
        game.play(choice.mv)?;
    }
    Ok(Work { units, digest: game.position().key() })
}
