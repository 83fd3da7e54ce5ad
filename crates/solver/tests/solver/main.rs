//! The solver against exhaustive search, and the checker against damaged proofs.

mod damage;
mod endgames;
mod every_4x4;
mod limits;
mod threads;

use loa_agents::Limits;
use loa_core::{Game, Position, Rules};
use loa_solver::{Proof, Solver, Unknown};

const PRESETS: [Rules; 3] = [Rules::STANDARD, Rules::TOURNAMENT, Rules::OPENSPIEL];

fn game(layout: &str, rules: Rules, moves: &str) -> Game {
    let mut game = Game::new(Position::from_layout(layout).unwrap(), rules);
    moves.split_whitespace().for_each(|text| game.play(game.parse_move(text).unwrap()).unwrap());
    game
}

fn nodes(most: u64) -> Limits {
    let mut limits = Limits::default();
    limits.nodes = Some(most);
    limits
}

fn bytes_of(proof: &Proof) -> Vec<u8> {
    let mut bytes = Vec::new();
    proof.write(&mut bytes).unwrap();
    bytes
}

/// Solves, and returns the proof as the checker has read it back from its file.
fn verified(solver: &Solver, game: &Game, most_nodes: u64) -> Result<Proof, Unknown> {
    let proof = solver.solve(game, &nodes(most_nodes), &()).proof?;
    let read =
        Proof::read(&bytes_of(&proof)[..]).unwrap_or_else(|flaw| panic!("{flaw} in {game:?}"));
    assert_eq!((read.value(), read.plies()), (proof.value(), proof.plies()), "{game:?}");
    Ok(read)
}
