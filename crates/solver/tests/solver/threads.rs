//! Draws and repetitions on several threads, where one thread's path must not mislead another.

use std::{
    collections::HashSet,
    sync::Mutex,
    thread::{self, ThreadId},
};

use loa_core::{Game, Move, Position, Rules};
use loa_solver::{Observer, Progress, Proof, Solver, Value};

use crate::{bytes_of, game, nodes, verified};

/// Drawn under the standard rules. Each takes more nodes than one thread searches alone.
const DRAWS: [&str; 4] = [
    "1L1L1/l1l2/1LlLL/l3l/5 w",
    "1L1Ll/l3l/L2Ll/l4/2LL1 b",
    "1LlL1/2l1l/L4/l3l/3LL w",
    "1Ll2/2l1l/L2L1/l3l/3LL b",
];
const MOST_NODES: u64 = 20_000_000;

#[derive(Default)]
struct ThreadsSeen(Mutex<HashSet<ThreadId>>);

impl Observer for ThreadsSeen {
    fn progress(&self, _: Progress) {
        self.0.lock().unwrap().insert(thread::current().id());
    }
}

/// The value that four threads prove, as the checker reads it, and whether more than one took part.
fn on_four_threads(game: &Game) -> (Value, bool) {
    // Blind to threats it needs more nodes, so that its other threads start in more positions.
    let (mut solver, seen) = (Solver::new("threats=false").unwrap(), ThreadsSeen::default());
    solver.threads = 4;
    let proof = solver.solve(game, &nodes(MOST_NODES), &seen).proof;
    let proof = proof.unwrap_or_else(|unknown| panic!("{unknown} in {game:?}"));
    let checked = Proof::read(&bytes_of(&proof)[..]).unwrap();
    (checked.value(), seen.0.into_inner().unwrap().len() > 1)
}

#[test]
fn draws_are_proved_on_several_threads() {
    let mut shared = 0;
    for fen in DRAWS {
        let (value, was_shared) = on_four_threads(&game(fen, Rules::STANDARD, ""));
        assert_eq!(value, Value::Draw, "{fen}");
        shared += u32::from(was_shared);
    }
    assert!(shared >= 2, "only {shared} were searched by several threads");
}

/// Ways for each side to make a move and then take it back.
fn round_trips(start: Position) -> Vec<[Move; 4]> {
    let back = |position: Position, mv: Move| {
        let (from, to) = mv.squares()?;
        position.find_move(to, from).ok()
    };
    let round_trip = |first: Move, second: Move| {
        let out = start.play_unchecked(first).play_unchecked(second);
        let third = back(out, first)?;
        let fourth = back(out.play_unchecked(third), second)?;
        let end = out.play_unchecked(third).play_unchecked(fourth);
        (end == start).then_some([first, second, third, fourth])
    };
    let mut trips = Vec::new();
    for &first in &start.moves() {
        let replies = start.play_unchecked(first).moves();
        trips.extend(replies.iter().find_map(|&second| round_trip(first, second)));
    }
    trips
}

#[test]
fn a_history_of_repetitions_gives_the_same_value_on_one_thread_and_on_several() {
    let solver = Solver::new("").unwrap();
    let (mut shared, mut values) = (0, HashSet::new());
    let second_board = "standard:repetition=second-board".parse().unwrap();
    // Each game starts half way round a trip, and stops two plies before that would draw it.
    for (rules, plies) in [(Rules::STANDARD, 6), (second_board, 2)] {
        for fen in DRAWS.into_iter().chain(["5x5"]) {
            let end = Position::from_layout(fen).unwrap();
            for trip in round_trips(end).into_iter().take(1) {
                let mut game =
                    Game::new(end.play_unchecked(trip[0]).play_unchecked(trip[1]), rules);
                for &mv in trip.iter().cycle().skip(2).take(plies) {
                    game.play(mv).unwrap();
                }
                let expected = verified(&solver, &game, MOST_NODES).unwrap().value();
                let (value, was_shared) = on_four_threads(&game);
                assert_eq!(value, expected, "{game:?}");
                shared += u32::from(was_shared);
                values.insert(value.to_string());
            }
        }
    }
    assert!(shared >= 5 && values.len() >= 2, "{shared} were shared, with the values {values:?}");
}
