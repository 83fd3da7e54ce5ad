//! The built-in agents, through the public interface.

mod batches;
mod config;
mod conformance;
mod evaluation;
mod exhaustive;
mod formulas;
mod golden;
mod greedy;
mod gumbel;
mod incremental;
mod lazy;
mod playouts;
mod selection;
mod spy;
mod threads;

use loa_agents::{
    Choice, PreparedAgent, Registry, Rng,
    rand::{Rng as _, SeedableRng},
};
use loa_core::{Game, Position, Rules};

const PRESETS: [Rules; 3] = [Rules::STANDARD, Rules::TOURNAMENT, Rules::OPENSPIEL];

fn prepare(spec: &str) -> PreparedAgent {
    Registry::builtin().prepare(&spec.parse().unwrap(), ".".as_ref()).unwrap()
}

fn choose(agent: &PreparedAgent, game: &Game, seed: u64) -> Choice {
    agent.spawn(Rng::seed_from_u64(seed)).unwrap().choose(game, agent.limits()).unwrap()
}

fn game_at(layout: &str, rules: Rules) -> Game {
    Game::new(Position::from_layout(layout).unwrap(), rules)
}

/// A random game, stopped `before_end` plies short of its end.
fn endgame(layout: &str, rules: Rules, seed: u64, before_end: usize) -> Game {
    let (mut game, mut rng) = (game_at(layout, rules), Rng::seed_from_u64(seed));
    while game.outcome().is_none() {
        game.play(game.pick_move(|count| rng.random_range(0..count))).unwrap();
    }
    for _ in 0..before_end {
        game.undo();
    }
    game
}

/// Plays the agent against itself to the end, and returns each of its choices.
fn self_play(agent: &PreparedAgent, mut game: Game, seed: u64) -> Vec<Choice> {
    let mut players = [seed, seed + 1].map(|seed| agent.spawn(Rng::seed_from_u64(seed)).unwrap());
    let mut choices = Vec::new();
    while game.outcome().is_none() {
        let choice = players[game.turn().index()].choose(&game, agent.limits()).unwrap();
        let mut line = game.clone();
        for &mv in &choice.line {
            line.play(mv).unwrap_or_else(|error| panic!("{agent:?}: {:?}: {error}", choice.line));
        }
        assert!(choice.line.first().is_none_or(|&first| first == choice.mv));
        game.play(choice.mv).unwrap_or_else(|error| panic!("{agent:?}: {error}"));
        choices.push(choice);
    }
    choices
}
