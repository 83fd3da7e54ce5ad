//! Seeded endgames with their histories, against a search of every line that `Game` allows.

use loa_agents::{
    Rng,
    rand::{Rng as _, SeedableRng},
};
use loa_core::{Color, Game, Move, Position, Rules};
use loa_solver::{Proof, Solver, Value};
use rayon::prelude::*;

use crate::{PRESETS, game, verified};

const OTHER_RULES: [&str; 3] =
    ["standard:blocked=draw", "tournament:repetition=off", "standard:repetition=second-board"];

fn after(game: &Game, mv: Move) -> Game {
    let mut next = game.clone();
    next.play(mv).unwrap();
    next
}

/// Whether `side` can force a win within so many plies.
fn wins(game: &Game, side: Color, plies: u32) -> bool {
    let goes_on = |&mv: &Move| wins(&after(game, mv), side, plies - 1);
    match game.outcome() {
        Some(outcome) => outcome.winner() == Some(side),
        None if plies == 0 => false,
        None if game.turn() == side => game.legal_moves().iter().any(goes_on),
        None => game.legal_moves().iter().all(goes_on),
    }
}

fn value_within(game: &Game, plies: u32) -> Value {
    let winners = [(game.turn(), Value::Win), (!game.turn(), Value::Loss)];
    winners.into_iter().find(|&(side, _)| wins(game, side, plies)).map_or(Value::Draw, |it| it.1)
}

/// Whether `side` wins every game in which it follows `proof`.
fn wins_by(proof: &Proof, game: &Game, side: Color) -> bool {
    let goes_on = |mv: Move| wins_by(proof, &after(game, mv), side);
    match game.outcome() {
        Some(outcome) => outcome.winner() == Some(side),
        None if game.turn() == side => proof.move_in(game).is_some_and(goes_on),
        None => game.legal_moves().iter().copied().all(goes_on),
    }
}

/// A game a few plies before it ends. Its sides often take a move back, so that boards repeat.
fn endgame(size: u8, rules: Rules, rng: &mut Rng) -> Game {
    let mut game = Game::new(Position::standard(size).unwrap(), rules);
    while game.outcome().is_none() {
        let (moves, position) = (game.legal_moves(), game.position());
        let last = game.moves().iter().nth_back(1).and_then(|mv| mv.squares());
        let back = last.and_then(|(from, to)| position.find_move(to, from).ok());
        let groups = |mv: &Move| position.play_unchecked(*mv).them().groups().count();
        let pair = [(); 2].map(|()| moves[rng.random_range(0..moves.len())]);
        let mv = back.filter(|_| rng.random_ratio(2, 5)).or(pair.into_iter().min_by_key(groups));
        game.play(mv.unwrap()).unwrap();
    }
    (0..rng.random_range(1..=5)).for_each(|_| _ = game.undo());
    game
}

fn each_endgame(
    each: u64,
    check: impl Fn(&Game, u32, &Solver) -> Option<Value> + Sync,
) -> Vec<Value> {
    let all_rules =
        Vec::from_iter(PRESETS.into_iter().chain(OTHER_RULES.map(|it| it.parse().unwrap())));
    let switches =
        ["", "network=none", "threats=false,symmetry=false", "policy=false,attack_epsilon=0"];
    let solvers = switches.map(|keys| Solver::new(keys).unwrap());
    let case = |seed: u64| {
        let (size, plies) = [(4, 6), (5, 5), (6, 4), (7, 3), (8, 3)][seed as usize % 5];
        let rules = all_rules[seed as usize / 5 % all_rules.len()];
        let game = endgame(size, rules, &mut Rng::seed_from_u64(seed));
        check(&game, plies, &solvers[seed as usize / 30 % solvers.len()])
    };
    (0..30 * each).into_par_iter().filter_map(case).collect()
}

#[test]
fn a_near_move_limit_gives_the_value_that_exhaustive_search_does() {
    let values = each_endgame(12, |played, plies, solver| {
        let limit = (played.moves().len() as u32 + plies).to_string();
        let rules = played.rules().with("max_plies", &limit).unwrap();
        let game =
            played.moves().iter().fold(Game::new(*played.start(), rules), |it, &mv| after(&it, mv));
        let value = verified(solver, &game, 50_000_000).map(|proof| proof.value());
        assert_eq!(value, Ok(value_within(&game, plies)), "{game:?}");
        value.ok()
    });
    for value in [Value::Win, Value::Loss, Value::Draw] {
        assert!(values.iter().filter(|&&it| it == value).count() >= 10, "too few of {value}");
    }
}

#[test]
fn every_short_win_is_found_and_every_win_found_can_be_played_out() {
    let values = each_endgame(12, |game, plies, solver| {
        let (proof, expected) = (verified(solver, game, 20_000), value_within(game, plies));
        if expected != Value::Draw {
            assert_eq!(proof.as_ref().map(Proof::value), Ok(expected), "{game:?}");
        }
        let proof = proof.ok().filter(|proof| proof.plies().is_some_and(|plies| plies <= 9))?;
        let winner = if proof.value() == Value::Win { game.turn() } else { !game.turn() };
        assert!(wins_by(&proof, game, winner), "{game:?}");
        Some(proof.value())
    });
    assert!(values.len() > 150, "only {} were played out", values.len());
}

#[test]
fn the_first_player_wins_4x4_and_5x5_under_each_preset() {
    for (layout, rules) in
        ["4x4", "5x5"].into_iter().flat_map(|it| PRESETS.map(|rules| (it, rules)))
    {
        let game = game(layout, rules, "");
        let proof = verified(&Solver::new("").unwrap(), &game, 1_000_000).unwrap();
        assert!(
            proof.value() == Value::Win && wins_by(&proof, &game, Color::Black),
            "{layout} {rules}"
        );
    }
}
