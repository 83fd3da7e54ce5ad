//! Alpha-beta on several threads.

use std::{
    collections::HashSet,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{Arc, Mutex},
    thread::{self, ThreadId},
};

use loa_agents::{
    AlphaBeta, Evaluator, Limits, Param, PreparedAgent, Registry, Rng, rand::SeedableRng,
};
use loa_core::{Game, Position};

use crate::{choose, prepare};

/// Holds each thread up until `expected` of them have evaluated, and may then fail on all but one.
#[derive(Clone)]
struct Rendezvous {
    seen: Arc<Mutex<HashSet<ThreadId>>>,
    expected: usize,
    survivor: Option<ThreadId>,
}

impl Evaluator for Rendezvous {
    fn evaluate(&mut self, position: &Position) -> i32 {
        let this = thread::current().id();
        self.seen.lock().unwrap().insert(this);
        while self.seen.lock().unwrap().len() < self.expected {
            thread::yield_now();
        }
        assert!(self.survivor.is_none_or(|survivor| survivor == this), "a helper fails");
        (position.key() % 100) as i32
    }
}

fn over(evaluator: &Rendezvous, params: Vec<Param>, spec: &str) -> PreparedAgent {
    let evaluator = evaluator.clone();
    let kind = AlphaBeta::with_evaluator("mine", "", 1, params, move |_| Ok(evaluator.clone()));
    Registry::builtin().with(kind).prepare(&spec.parse().unwrap(), "".as_ref()).unwrap()
}

#[test]
fn every_thread_searches_and_together_they_keep_to_the_limits() {
    let evaluator = Rendezvous { seen: Arc::default(), expected: 3, survivor: None };
    let choice =
        choose(&over(&evaluator, Vec::new(), "mine:threads=3,nodes=5000"), &Game::default(), 0);
    assert_eq!((choice.nodes, evaluator.seen.lock().unwrap().len()), (Some(5000), 3));
    for nodes in [1, 513] {
        let agent = prepare(&format!("alphabeta:threads=4,nodes={nodes}"));
        assert_eq!(choose(&agent, &Game::default(), 0).nodes, Some(nodes));
    }
    let agent = prepare("alphabeta:threads=4,depth=6");
    assert_eq!(choose(&agent, &Game::default(), 0).depth, Some(6));
    assert!(agent.threads() == 4 && !agent.is_reproducible() && !agent.is_deterministic());
}

#[test]
fn a_helpers_panic_ends_a_search_that_has_no_limit() {
    let survivor = Some(thread::current().id());
    let evaluator = Rendezvous { seen: Arc::default(), expected: 2, survivor };
    let agent = over(&evaluator, Vec::new(), "mine:threads=2");
    let mut player = agent.spawn(Rng::seed_from_u64(0)).unwrap();
    let search = AssertUnwindSafe(|| player.choose(&Game::default(), &Limits::default()));
    assert!(catch_unwind(search).is_err());
}

#[test]
fn an_evaluator_keeps_a_key_of_its_own_that_is_named_threads() {
    let evaluator = Rendezvous { seen: Arc::default(), expected: 1, survivor: None };
    let own = Param::integer(2, 1..=8).named("threads", "The evaluator's own");
    let agent = over(&evaluator, vec![own], "mine:threads=8");
    assert!(agent.threads() == 1 && agent.is_reproducible());
}
