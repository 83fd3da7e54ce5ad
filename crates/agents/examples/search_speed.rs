//! What opening the tree search costs: each way of writing a search, against the built-in one.
//!
//! The two take turns on the same positions, and the figure is the median ratio of their
//! simulations a second.

use std::{error::Error, time::Instant};

use loa_agents::{
    Mcts, PreparedAgent, Registry, Rng,
    mcts::{Cursor, Playout},
    rand::SeedableRng,
};
use loa_core::{Game, Move};

const ROUNDS: u64 = 21;
const UCT: &str = "select=q + c * sqrt(ln(parent_n) / n),const.c=1.414";
const PUCT: &str = "select=q + a * (minimax_q - q) + c * prior * sqrt(parent_n) / (1 + n),\
                    const.a=0.75,const.c=0.44,unvisited=formula";

/// An outsider's copy of our uniformly random playout.
#[derive(Clone)]
struct Uniform;

impl Playout for Uniform {
    fn choose(&mut self, cursor: &mut Cursor) -> Move {
        cursor.random_move()
    }
}

fn simulations_per_second(agent: &PreparedAgent, games: &[Game]) -> Result<f64, Box<dyn Error>> {
    let (start, mut simulations) = (Instant::now(), 0);
    for game in games {
        let choice = agent.spawn(Rng::seed_from_u64(0))?.choose(game, agent.limits())?;
        simulations += choice.nodes.unwrap_or(0);
    }
    Ok(simulations as f64 / start.elapsed().as_secs_f64())
}

fn main() -> Result<(), Box<dyn Error>> {
    let kind = Mcts::new("mcts", "", 0).with_playout("uniform", "", Vec::new(), |_| Ok(Uniform));
    let registry = Registry::builtin().with(kind);
    let prepare =
        |keys: &str| registry.prepare(&format!("mcts:nodes=5000,{keys}").parse()?, "".as_ref());
    let (mut games, player) = (vec![Game::default()], prepare("")?);
    for _ in 0..4 {
        let mut game = games[games.len() - 1].clone();
        for _ in 0..5 {
            game.play(player.spawn(Rng::seed_from_u64(0))?.choose(&game, player.limits())?.mv)?;
        }
        games.push(game);
    }
    for (title, base, change) in [
        ("UCT as a formula, with playouts", "preset=textbook", UCT),
        ("PUCT as a formula, with the network", "network=default", PUCT),
        ("The same, with its policy", "network=default,policy=true", PUCT),
        ("An outsider's random playout", "preset=textbook", "playout=uniform"),
    ] {
        let (built_in, changed) = (prepare(base)?, prepare(&format!("{base},{change}"))?);
        let mut ratios = Vec::new();
        for _ in 0..ROUNDS {
            let baseline = simulations_per_second(&built_in, &games)?;
            ratios.push(simulations_per_second(&changed, &games)? / baseline);
        }
        ratios.sort_by(f64::total_cmp);
        println!("{title:40} {:.2}x", ratios[ratios.len() / 2]);
    }
    Ok(())
}
