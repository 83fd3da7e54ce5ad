//! Searching many positions with one agent.

use std::{fmt, path::Path};

use anyhow::anyhow;
use indicatif::{ProgressBar, ProgressFinish};
use loa_agents::{
    Agent, AgentError, FromValue, PreparedAgent, Registry, Rng, Score, Weights, rand::SeedableRng,
};
use loa_core::{Game, Move};
use rayon::prelude::*;
use serde::{Serialize, Serializer, ser::SerializeMap};

use crate::failure::bad_input;

pub(super) struct Analyst {
    agent: PreparedAgent,
    seed: u64,
}

/// What a search found, for the side to move.
pub(super) struct Finding {
    pub(super) value: Value,
    /// Starts with the best move; empty once the game is over.
    pub(super) line: Vec<Move>,
}

impl Analyst {
    pub(super) fn new(registry: &Registry, spec: &str, seed: u64) -> anyhow::Result<Self> {
        let agent = spec.parse().and_then(|spec| registry.prepare(&spec, Path::new(".")));
        Ok(Self { agent: agent.map_err(bad_input)?, seed })
    }

    /// The agent's evaluation weights, if it has any.
    pub(super) fn weights(&self) -> Option<Weights> {
        self.agent.spec().get("weights").and_then(Weights::from_value)
    }

    /// Searches the games that `game` gives for `0..count`.
    pub(super) fn search(
        &self,
        count: usize,
        game: impl Fn(usize) -> anyhow::Result<Game> + Sync,
    ) -> anyhow::Result<Vec<Finding>> {
        let bar = ProgressBar::new(count as u64).with_finish(ProgressFinish::AndClear);
        let spawn = || self.agent.spawn(Rng::seed_from_u64(self.seed));
        let search = |agent: &mut dyn Agent, index| {
            self.search_one(agent, &game(index)?).inspect(|_| bar.inc(1))
        };
        if self.agent.is_external() {
            let mut agent = spawn().map_err(bad_input)?;
            return (0..count).map(|index| search(&mut *agent, index)).collect();
        }
        // A fresh agent for each position gives the same result on any number of threads.
        (0..count).into_par_iter().map(|index| search(&mut *spawn()?, index)).collect()
    }

    fn search_one(&self, agent: &mut dyn Agent, game: &Game) -> anyhow::Result<Finding> {
        if let Some(outcome) = game.outcome() {
            let score = match outcome.winner() {
                Some(winner) if winner == game.turn() => Score::WinIn(0),
                Some(_) => Score::LossIn(0),
                None => Score::Points(0),
            };
            return Ok(Finding { value: Value(score), line: Vec::new() });
        }
        let choice = agent.choose(game, self.agent.limits())?;
        let mut next = game.clone();
        let illegal = |error| AgentError::Failed(format!("the agent chose {}: {error}", choice.mv));
        next.play(choice.mv).map_err(illegal)?;
        match choice.score {
            Some(score) if choice.line.first() == Some(&choice.mv) => {
                Ok(Finding { value: Value(score), line: choice.line })
            }
            Some(score) => Ok(Finding { value: Value(score), line: vec![choice.mv] }),
            // An agent may play a forced move without a search.
            None if game.legal_moves().len() == 1 || next.outcome().is_some() => {
                Ok(self.search_one(agent, &next)?.before(choice.mv))
            }
            None => Err(bad_input(anyhow!(
                "the agent `{}` gives no scores; analyze with one that does, such as alphabeta",
                self.agent.spec().kind()
            ))),
        }
    }
}

impl Finding {
    /// The same finding, for the side whose move `mv` led to the position.
    pub(super) fn before(self, mv: Move) -> Self {
        Self { value: self.value.for_opponent(1), line: [vec![mv], self.line].concat() }
    }
}

/// A score that can be ranked, turned round and written as JSON.
#[derive(Clone, Copy)]
pub(super) struct Value(pub(super) Score);

impl Value {
    /// The value to the other side, `plies` earlier.
    pub(super) fn for_opponent(self, plies: u32) -> Self {
        Self(match self.0 {
            Score::Points(points) => Score::Points(points.saturating_neg()),
            Score::WinIn(distance) => Score::LossIn(distance.saturating_add(plies)),
            Score::LossIn(distance) => Score::WinIn(distance.saturating_add(plies)),
            other => other,
        })
    }

    /// Higher is better: quick wins, then points, then slow losses.
    pub(super) fn rank(self) -> (i8, i64) {
        match self.0 {
            Score::WinIn(plies) => (1, -i64::from(plies)),
            Score::LossIn(plies) => (-1, plies.into()),
            Score::Points(points) => (0, points.into()),
            _ => (0, 0),
        }
    }

    pub(super) fn expected(self) -> f64 {
        self.0.expected()
    }

    pub(super) fn percent(self) -> String {
        format!("{:.0}%", 100.0 * self.expected())
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Score::WinIn(0) => f.write_str("won"),
            Score::LossIn(0) => f.write_str("lost"),
            score => score.fmt(f),
        }
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        match self.0 {
            Score::Points(points) => map.serialize_entry("points", &points)?,
            Score::WinIn(plies) => map.serialize_entry("win_in", &plies)?,
            Score::LossIn(plies) => map.serialize_entry("loss_in", &plies)?,
            _ => {}
        }
        map.serialize_entry("expected", &self.expected())?;
        map.end()
    }
}
