//! Searching many positions with one agent.

use std::{cmp::Reverse, ops::ControlFlow};

use loa_agents::{Agent, Limits, PreparedAgent, Rng, Score, rand::SeedableRng};
use loa_core::{Game, Move};
use loa_files::{Error, Result};
use loa_runner::Workers;
use serde::Serialize;

/// Searches many positions with one agent. Unless the agent has a clock or threads of its own, the
/// result is the same at any thread count.
#[derive(Clone, Debug)]
pub struct Analyst {
    pub(crate) agent: PreparedAgent,
    pub(crate) seed: u64,
    pub(crate) limits: Limits,
    pub(crate) workers: Workers,
}

/// What a search found, for the side to move.
pub(crate) struct Finding {
    pub(crate) score: Score,
    /// Starts with the best move; empty once the game is over.
    pub(crate) line: Vec<Move>,
    pub(crate) visits: Vec<(Move, u32)>,
}

/// How often a tree search visited one move of the root.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct RootVisits {
    /// The move.
    pub r#move: String,
    /// Its [`Action`](loa_core::Action).
    pub action: usize,
    /// The count.
    pub visits: u32,
}

impl Analyst {
    /// The agent's limits apply to each position.
    pub fn new(agent: PreparedAgent, seed: u64) -> Self {
        Self { limits: agent.limits().clone(), agent, seed, workers: Workers::default() }
    }

    /// Searches each position within these limits, in place of the agent's own.
    #[must_use]
    pub fn with_limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Searches on these threads, in place of one for each core.
    #[must_use]
    pub fn with_workers(self, workers: Workers) -> Self {
        Self { workers, ..self }
    }

    /// Searches each game's position, and shows `report` the findings so far.
    pub(crate) fn search(
        &self,
        mut games: impl Iterator<Item = Game> + Send,
        mut report: impl FnMut(&[Finding]) + Send,
    ) -> Result<Vec<Finding>> {
        let spawn = || self.agent.spawn(Rng::seed_from_u64(self.seed)).map_err(Error::bad_input);
        let mut findings = Vec::new();
        let mut accept = |finding| {
            findings.push(finding);
            report(&findings);
            Ok(ControlFlow::Continue(()))
        };
        if self.agent.is_external() {
            let mut agent = spawn()?;
            games.try_for_each(|game| accept(self.search_one(&mut *agent, &game)?).map(drop))?;
        } else {
            self.workers.with_threads_per_job(self.agent.threads()).in_order(
                games,
                |game, _| self.search_one(&mut *spawn()?, &game),
                accept,
            )?;
        }
        Ok(findings)
    }

    pub(crate) fn search_one(&self, agent: &mut dyn Agent, game: &Game) -> Result<Finding> {
        if let Some(outcome) = game.outcome() {
            let score = Score::at_end(outcome, game.turn());
            return Ok(Finding { score, line: Vec::new(), visits: Vec::new() });
        }
        let choice = agent.choose(game, &self.limits).map_err(Error::failed)?;
        let mut next = game.clone();
        next.play(choice.mv)
            .map_err(|error| Error::failed(format!("the agent chose {}: {error}", choice.mv)))?;
        let visits = choice.visits;
        match choice.score {
            Some(score) if choice.line.first() == Some(&choice.mv) => {
                Ok(Finding { score, line: choice.line, visits })
            }
            Some(score) => Ok(Finding { score, line: vec![choice.mv], visits }),
            // An agent may play a forced move without a search.
            None if game.legal_moves().len() == 1 || next.outcome().is_some() => {
                Ok(Finding { visits, ..self.search_one(agent, &next)?.before(choice.mv) })
            }
            None => Err(Error::bad_input(format!(
                "the agent `{}` gives no scores; analyze with one that does, such as alphabeta",
                self.agent.spec().kind()
            ))),
        }
    }
}

impl Finding {
    /// The same finding, for the side whose move `mv` led to the position.
    pub(crate) fn before(self, mv: Move) -> Self {
        let line = [vec![mv], self.line].concat();
        Self { score: self.score.for_opponent(1), line, visits: Vec::new() }
    }

    /// The most visited move first.
    pub(crate) fn root_visits(&self) -> Vec<RootVisits> {
        let entry = |&(mv, visits): &(Move, u32)| RootVisits {
            r#move: mv.to_string(),
            action: mv.action().index(),
            visits,
        };
        let mut entries: Vec<_> = self.visits.iter().map(entry).collect();
        entries.sort_by_key(|entry| (Reverse(entry.visits), entry.action));
        entries
    }
}
