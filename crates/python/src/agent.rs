//! Asking one agent for a move.

use std::sync::{Mutex, TryLockError};

use loa_agents::{Agent, PreparedAgent, Rng, Score, rand::SeedableRng};
use pyo3::prelude::*;

use crate::{
    error::{bad_value, failure},
    game::Game,
    host::Server,
    kinds::Entrant,
};

/// A move, with whatever the agent knows about it.
#[pyclass(module = "loa", frozen, get_all)]
pub(crate) struct Choice {
    /// The move, as text.
    r#move: String,
    /// The same as an action.
    action: usize,
    /// The result that the mover expects, from 0 to 1, or None.
    score: Option<f64>,
    /// The plies searched, or None.
    depth: Option<u32>,
    /// The nodes searched or simulations run, or None.
    nodes: Option<u64>,
    /// The expected continuation, starting with the move. It may be empty.
    line: Vec<String>,
    /// A tree search's visits, by action.
    visits: std::collections::BTreeMap<usize, u32>,
}

#[pymethods]
impl Choice {
    fn __repr__(&self) -> String {
        let score = self.score.map_or("None".to_owned(), |score| format!("{score:.3}"));
        format!("Choice(move={:?}, action={}, score={score})", self.r#move, self.action)
    }
}

/// One agent's state from move to move.
#[pyclass(module = "loa._loa", frozen)]
pub(crate) struct Chooser {
    server: Server,
    prepared: PreparedAgent,
    seed: u64,
    /// Made at the first move, since an outside engine is a process.
    agent: Mutex<Option<Box<dyn Agent>>>,
}

#[pymethods]
impl Chooser {
    #[new]
    fn new(entrant: &Entrant, seed: u64) -> PyResult<Self> {
        let server = Server::new();
        let prepared = entrant.prepare(&server.host, &mut loa::registry())?;
        Ok(Self { server, prepared, seed, agent: Mutex::default() })
    }

    fn choose(&self, game: &Bound<Game>) -> PyResult<Choice> {
        let (py, game) = (game.py(), game.try_borrow()?.0.clone());
        if let Some(outcome) = game.outcome() {
            return Err(bad_value(format!("there is no move to choose: {outcome}")));
        }
        // Waiting would deadlock an evaluation function that asks its own agent.
        let mut slot = self.agent.try_lock().or_else(|error| match error {
            TryLockError::Poisoned(poisoned) => Ok(poisoned.into_inner()),
            TryLockError::WouldBlock => Err(failure("this agent is already choosing a move")),
        })?;
        let (agent, limits) =
            (slot.take(), self.prepared.limits().clone().with_stop(self.server.host.stop.clone()));
        let (agent, choice) = self.server.run(py, || {
            let spawn = || self.prepared.spawn(Rng::seed_from_u64(self.seed));
            let mut agent = agent.map_or_else(spawn, Ok).map_err(failure)?;
            let choice = agent.choose(&game, &limits).map_err(failure)?;
            Ok((agent, choice))
        })?;
        *slot = Some(agent);
        Ok(Choice {
            r#move: choice.mv.to_string(),
            action: choice.mv.action().index(),
            score: choice.score.map(Score::expected),
            depth: choice.depth,
            nodes: choice.nodes,
            line: choice.line.iter().map(ToString::to_string).collect(),
            visits: choice
                .visits
                .iter()
                .map(|&(mv, visits)| (mv.action().index(), visits))
                .collect(),
        })
    }
}
