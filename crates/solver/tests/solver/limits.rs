//! Threads, memory, and going on from a checkpoint.

use std::{
    io::{Cursor, Read},
    sync::Mutex,
};

use loa_core::{Game, Rules};
use loa_solver::{Checkpoint, Observer, Proof, Solver, Unknown, Value};

use crate::{bytes_of, game, nodes, verified};

/// Black wins, in about a million nodes.
fn middling() -> Game {
    game("6x6", Rules::TOURNAMENT, "b6-b4 a3-c3")
}

#[test]
fn one_thread_repeats_exactly_and_several_agree_with_it() {
    let mut solver = Solver::new("").unwrap();
    let [first, second] = [(); 2].map(|()| solver.solve(&middling(), &nodes(u64::MAX), &()));
    assert_eq!(first.nodes, second.nodes);
    assert_eq!(bytes_of(&first.proof.unwrap()), bytes_of(&second.proof.unwrap()));
    solver.threads = 4;
    assert_eq!(verified(&solver, &middling(), 20 * first.nodes).unwrap().value(), Value::Win);
}

#[test]
fn a_table_that_overflows_costs_nodes_and_a_proof_that_does_is_unknown() {
    let mut solver = Solver::new("").unwrap();
    let ample = solver.solve(&middling(), &nodes(u64::MAX), &()).nodes;
    solver.memory = 4 << 20;
    assert_eq!(verified(&solver, &middling(), 20 * ample).unwrap().value(), Value::Win);
    solver.memory = 1 << 18;
    assert_eq!(verified(&solver, &middling(), 100 * ample).unwrap_err(), Unknown::Memory);
}

#[derive(Default)]
struct SavedCheckpoint(Mutex<Vec<u8>>);

impl Observer for SavedCheckpoint {
    fn checkpoint(&self, checkpoint: &Checkpoint) {
        let mut bytes = self.0.lock().unwrap();
        bytes.clear();
        checkpoint.write(&mut *bytes).unwrap();
    }

    fn saved(&self) -> Option<Box<dyn Read>> {
        Some(Box::new(Cursor::new(self.0.lock().unwrap().clone())))
    }
}

#[test]
fn a_checkpoint_that_lies_is_found_out_and_the_true_value_is_proved() {
    // Blind to threats it needs more nodes, so that even these positions fill a checkpoint.
    let solver = Solver::new("threats=false").unwrap();
    // Bytes 8 to 10 of an entry hold δ, and 11 to 13 hold φ.
    let lies: [fn(&mut [u8]); 3] = [
        |entry| entry[8..14].rotate_left(3),
        |entry| entry[8..14].copy_from_slice(&[5, 0, 0x40, 0, 0, 0]),
        |entry| entry[8..14].copy_from_slice(&[0, 0, 0, 5, 0, 0x40]),
    ];
    for (moves, value) in [("", Value::Win), ("c1-c3", Value::Loss)] {
        let game = game("5x5", Rules::STANDARD, moves);
        let honest = solver.solve(&game, &nodes(u64::MAX), &());
        for (lie, name) in lies.into_iter().zip(["swapped", "all won", "all lost"]) {
            let saved = SavedCheckpoint::default();
            let stopped = solver.solve(&game, &nodes(honest.nodes * 3 / 4), &saved);
            assert_eq!(stopped.proof.unwrap_err(), Unknown::Nodes);
            saved.0.lock().unwrap().chunks_exact_mut(16).skip(1).for_each(lie);
            let misled = solver.solve(&game, &nodes(3_000_000), &saved);
            assert!(misled.nodes > honest.nodes, "{name} did not mislead it after {moves:?}");
            let checked = Proof::read(&bytes_of(&misled.proof.unwrap())[..]).unwrap();
            assert_eq!(checked.value(), value, "{name}, after {moves:?}");
        }
    }
}

#[test]
fn a_checkpoint_with_numbers_that_are_none_does_not_stall_the_search() {
    let (solver, saved) = (Solver::new("").unwrap(), SavedCheckpoint::default());
    assert!(solver.solve(&middling(), &nodes(200_000), &saved).proof.is_err());
    saved.0.lock().unwrap().chunks_exact_mut(16).skip(1).for_each(|it| it[8..14].fill(0xff));
    let solution = solver.solve(&middling(), &nodes(20_000_000), &saved);
    assert_eq!(solution.proof.unwrap().value(), Value::Win);
}
