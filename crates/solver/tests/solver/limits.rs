//! Threads, memory, and going on from a checkpoint.

use std::{
    io::{Cursor, Read},
    sync::Mutex,
};

use loa_core::{Game, Rules};
use loa_solver::{Checkpoint, Observer, Solver, Unknown, Value};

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
struct Keeper(Mutex<Vec<u8>>);

impl Observer for Keeper {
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
fn a_checkpoint_that_lies_gives_no_false_answer() {
    let (solver, keeper) = (Solver::new("").unwrap(), Keeper::default());
    let stopped = solver.solve(&middling(), &nodes(200_000), &keeper);
    assert_eq!(stopped.proof.unwrap_err(), Unknown::Nodes);
    let mut bytes = keeper.0.lock().unwrap();
    assert!(bytes.len() > 1000);
    // Swapping each entry's φ and δ turns its wins into losses.
    for entry in bytes.chunks_exact_mut(16).skip(1) {
        entry[8..14].rotate_left(3);
    }
    drop(bytes);
    let value = solver.solve(&middling(), &nodes(3_000_000), &keeper).proof.map(|it| it.value());
    assert!(matches!(value, Ok(Value::Win) | Err(_)), "{value:?}");
}

#[test]
fn a_checkpoint_with_numbers_that_are_none_does_not_stall_the_search() {
    let (solver, keeper) = (Solver::new("").unwrap(), Keeper::default());
    assert!(solver.solve(&middling(), &nodes(200_000), &keeper).proof.is_err());
    keeper.0.lock().unwrap().chunks_exact_mut(16).skip(1).for_each(|it| it[8..14].fill(0xff));
    let solution = solver.solve(&middling(), &nodes(20_000_000), &keeper);
    assert_eq!(solution.proof.unwrap().value(), Value::Win);
}
