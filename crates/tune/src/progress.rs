//! Telling the caller how far a tune has come.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// How far a tune has come.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress<'a> {
    /// The games played, those before a resume included.
    pub games: u64,
    /// The games that the whole tune plays.
    pub total: u64,
    /// What is going on, such as `round 2`.
    pub stage: &'a str,
    /// A guess at the share of the whole time that has passed, from 0 to 1.
    pub done: f64,
    /// What the last finished round achieved, in words. It is empty before the first.
    pub result: &'a str,
}

pub(crate) type Reporter<'a> = dyn Fn(Progress<'_>) + Sync + 'a;

/// What the parts of one step cost, in any unit that a method likes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Costs {
    pub(crate) training_game: f64,
    /// All of the step's learning.
    pub(crate) learning: f64,
    pub(crate) match_game: f64,
}

/// Some games, and the cost of all the work that goes with them.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Work {
    pub(crate) games: u64,
    pub(crate) cost: f64,
}

impl Work {
    pub(crate) fn of_games(games: u64, cost_of_each: f64) -> Self {
        Self { games, cost: games as f64 * cost_of_each }
    }

    pub(crate) fn add(&mut self, more: Self) {
        self.games += more.games;
        self.cost += more.cost;
    }

    pub(crate) fn less(self, part: Self) -> Self {
        Self { games: self.games - part.games, cost: self.cost - part.cost }
    }
}

pub(crate) struct Meter<'a> {
    report: &'a Reporter<'a>,
    total: Work,
    so_far: Mutex<SoFar>,
}

struct SoFar {
    work: Work,
    result: String,
}

impl<'a> Meter<'a> {
    pub(crate) fn new(report: &'a Reporter<'a>, done: Work, total: Work) -> Self {
        Self { report, total, so_far: Mutex::new(SoFar { work: done, result: String::new() }) }
    }

    /// Reports that `more` has been done in this stage.
    pub(crate) fn advance(&self, stage: &str, more: Work) {
        let mut so_far = self.lock();
        so_far.work.add(more);
        (self.report)(Progress {
            games: so_far.work.games,
            total: self.total.games,
            stage,
            done: (so_far.work.cost / self.total.cost).min(1.0),
            result: &so_far.result,
        });
    }

    pub(crate) fn set_result(&self, result: String) {
        self.lock().result = result;
    }

    fn lock(&self) -> MutexGuard<'_, SoFar> {
        self.so_far.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
