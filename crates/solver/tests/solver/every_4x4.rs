//! Every 4×4 position, against retrograde analysis.

use std::collections::HashMap;

use loa_core::{Bitboard, Color, Game, Position, Rules};
use loa_solver::{Solver, Value};
use rayon::prelude::*;

use crate::{PRESETS, verified};

/// Colours do not matter, so Black is always to move.
fn class_of(position: &Position) -> Position {
    Position::new(4, position.us(), position.them(), Color::Black).unwrap().canonical()
}

/// One of each kind, with the start's four pieces a side or fewer, and nobody connected.
fn positions() -> Vec<Position> {
    let spread = |bits: u64| (0..4).map(|rank| (bits >> (4 * rank) & 15) << (8 * rank)).sum();
    let sets = (0..1 << 16).map(|bits| Bitboard(spread(bits)));
    let sets =
        Vec::from_iter(sets.filter(|set| (2..=4).contains(&set.len()) && !set.is_connected()));
    let against = |&us: &Bitboard| {
        let apart = sets.iter().filter(move |&&them| (us & them).is_empty());
        apart.map(move |&them| Position::new(4, us, them, Color::Black).unwrap())
    };
    sets.par_iter().flat_map_iter(against).filter(|it| it.canonical() == *it).collect()
}

/// Their values if endless play is a draw, by the rules of `Game` alone.
fn retrograde(positions: &[Position], rules: Rules) -> Vec<Value> {
    let places: HashMap<_, _> = positions.iter().copied().zip(0..).collect();
    let for_black = |winner| match winner {
        Some(Color::Black) => 1,
        Some(Color::White) => -1,
        None => 0_i8,
    };
    // The best of the moves that end the game, and where the others lead.
    let options = |&position: &Position| {
        let game = Game::new(position, rules);
        let (mut best, mut next) =
            (game.outcome().map_or(-1, |it| for_black(it.winner())), Vec::new());
        for &mv in &game.legal_moves() {
            let mut game = game.clone();
            game.play(mv).unwrap();
            match game.outcome() {
                Some(outcome) => best = best.max(for_black(outcome.winner())),
                None => next.push(places[&class_of(game.position())]),
            }
        }
        (best, next)
    };
    let graph: Vec<(i8, Vec<usize>)> = positions.par_iter().map(options).collect();
    let mut values = vec![0_i8; graph.len()];
    loop {
        let value = |(best, next): &(i8, Vec<usize>)| {
            next.iter().map(|&it| -values[it]).fold(*best, i8::max)
        };
        let new = Vec::from_iter(graph.iter().map(value));
        if new == values {
            return values
                .iter()
                .map(|&it| [Value::Loss, Value::Draw, Value::Win][(it + 1) as usize])
                .collect();
        }
        values = new;
    }
}

fn check_every(step: usize) {
    let (positions, solver) = (positions(), Solver::new("").unwrap());
    for rules in PRESETS {
        let cases = Vec::from_iter(positions.iter().zip(retrograde(&positions, rules)));
        // Draws are rare, and the hardest to get right.
        let chosen = cases
            .par_iter()
            .enumerate()
            .filter(|(index, (_, value))| index % step == 0 || *value == Value::Draw);
        let check = |(_, &(&position, expected)): (usize, &(&Position, Value))| {
            let found = verified(&solver, &Game::new(position, rules), 10_000_000);
            assert_eq!(found.map(|proof| proof.value()), Ok(expected), "{position} under {rules}");
            expected
        };
        let values: Vec<Value> = chosen.map(check).collect();
        let count = |value| values.iter().filter(|&&it| it == value).count();
        let counts = [Value::Win, Value::Draw, Value::Loss].map(count);
        println!("{rules}: wins, draws and losses {counts:?}");
        assert!(counts[0] > 0 && counts[2] > 0);
    }
}

#[test]
fn each_draw_and_a_sample_of_the_rest_have_their_values_under_each_preset() {
    check_every(101);
}

#[test]
#[ignore = "takes a minute: `just conformance` runs it"]
fn every_position_has_its_value_under_each_preset() {
    check_every(1);
}
