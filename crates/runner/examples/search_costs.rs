//! Measures the games in a record file: their length and branching factor, and the nodes that
//! alpha-beta needs to reach a fixed depth in their positions, with and without each enhancement.
//!
//! Usage: `cargo run --release --example search_costs -- GAMES.csv`

use std::{env, error::Error, path::Path};

use loa_agents::{Registry, Rng, rand::SeedableRng};
use loa_core::Game;
use loa_records::{ReadOptions, RecordReader};

/// Sound enhancements only, so that each kind of pruning is measured by itself.
const PLAIN: &str = "alphabeta:preset=textbook,weights=default,table=on,deeper_entries=on,pvs=on,killers=on,null_reduction=2";
const DEPTH: u32 = 7;
const POSITIONS: usize = 40;
const VARIANTS: [(&str, &str); 4] = [
    ("null move", "history=on,null_move=on"),
    ("multi-cut", "history=on,multi_cut=on"),
    ("null move and multi-cut", "history=on,null_move=on,multi_cut=on"),
    ("no history", "history=off"),
];

fn main() -> Result<(), Box<dyn Error>> {
    let path = env::args().nth(1).ok_or("name a file of games")?;
    let records = RecordReader::open(Path::new(&path), ReadOptions::default())?;
    let games = records
        .map(|record| Ok(record?.game().clone()))
        .collect::<Result<Vec<_>, Box<dyn Error>>>()?;

    println!("measure,value,low,high");
    let plies = |game: &Game| game.moves().len() as f64;
    print_ratio("plies per game", games.iter().map(|game| (plies(game), 1.0)));
    print_ratio("branching factor", games.iter().map(|game| (legal_moves_in(game), plies(game))));

    // One position a game, at plies 6 to 25 in turn.
    let cut = |(index, game): (usize, &Game)| {
        let mut game = game.clone();
        while game.moves().len() > 6 + index % 20 || game.outcome().is_some() {
            game.undo()?;
        }
        Some(game)
    };
    let positions: Vec<Game> = games.iter().enumerate().filter_map(cut).take(POSITIONS).collect();
    let plain = nodes("history=on", &positions)?;
    print_ratio(
        &format!("nodes to depth {DEPTH} with no pruning"),
        plain.iter().map(|&n| (n, 1.0)),
    );
    for (name, settings) in VARIANTS {
        let counts = nodes(settings, &positions)?;
        print_ratio(
            &format!("share of those nodes: {name}"),
            counts.into_iter().zip(plain.iter().copied()),
        );
    }
    Ok(())
}

fn legal_moves_in(game: &Game) -> f64 {
    let mut position = *game.start();
    let mut total = 0;
    for &mv in game.moves() {
        total += position.moves().len().max(1);
        position = position.play_unchecked(mv);
    }
    total as f64
}

fn nodes(settings: &str, positions: &[Game]) -> Result<Vec<f64>, Box<dyn Error>> {
    let spec = format!("{PLAIN},depth={DEPTH},{settings}").parse()?;
    let agent = Registry::builtin().prepare(&spec, Path::new("."))?;
    let search = |game| {
        let choice = agent.spawn(Rng::seed_from_u64(0))?.choose(game, agent.limits())?;
        Ok(choice.nodes.unwrap_or(0) as f64)
    };
    positions.iter().map(search).collect()
}

/// The ratio of the two totals, with its 95% interval by the delta method.
fn print_ratio(measure: &str, samples: impl Iterator<Item = (f64, f64)>) {
    let samples: Vec<_> = samples.collect();
    let (top, bottom) = samples.iter().fold((0.0, 0.0), |sum, s| (sum.0 + s.0, sum.1 + s.1));
    let (ratio, count) = (top / bottom, samples.len() as f64);
    let squares: f64 = samples.iter().map(|s| (s.0 - ratio * s.1) * (s.0 - ratio * s.1)).sum();
    let error = 1.96 * (squares * count / (count - 1.0)).sqrt() / bottom;
    println!("{measure},{ratio:.3},{:.3},{:.3}", ratio - error, ratio + error);
}
