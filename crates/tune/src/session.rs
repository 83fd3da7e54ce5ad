//! A tune at work: what both methods share.

use std::sync::atomic::{AtomicU64, Ordering};

use loa_agents::{PreparedAgent, Value};
use loa_files::derive_seed;
use loa_runner::{Error, Match, Openings, Workers};

use crate::{
    Result,
    plan::{Method, Plan, WEIGHTS, openings::Split},
    state::{ClosingMatch, Forfeit, State},
};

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
}

/// Where a tune's steps go: to its folder, or to be compared with a folder.
pub(crate) trait Checkpoints {
    /// Called after each step and each closing match.
    fn record(&mut self, state: &State) -> Result<()>;

    /// Keeps a file that a resume needs.
    fn keep(&mut self, name: &str, content: &[u8]) -> Result<()>;

    /// Such a file, if it is there.
    fn kept(&self, name: &str) -> Option<Vec<u8>>;

    /// The positions that were imported, in their method's format.
    fn imported(&self) -> Result<Vec<u8>>;

    /// Whether to go on after this state.
    fn wants_more(&self, state: &State) -> bool;
}

pub(crate) struct Session<'a> {
    pub(crate) plan: &'a Plan,
    pub(crate) workers: &'a Workers,
    pub(crate) openings: Split,
    /// Plays the tuning games.
    pub(crate) player: PreparedAgent,
    /// Plays the closing matches.
    pub(crate) closer: PreparedAgent,
    report: &'a (dyn Fn(Progress<'_>) + Sync),
    games: AtomicU64,
    /// A training's games differ in cost, so it sets [`Progress::done`] itself, as these bits.
    done: AtomicU64,
}

impl<'a> Session<'a> {
    pub(crate) fn new(
        plan: &'a Plan,
        [player, closer]: [PreparedAgent; 2],
        openings: Split,
        workers: &'a Workers,
        report: &'a (dyn Fn(Progress<'_>) + Sync),
    ) -> Self {
        Self {
            plan,
            workers,
            openings,
            player,
            closer,
            report,
            games: AtomicU64::new(0),
            done: AtomicU64::new(0),
        }
    }

    /// Carries `state` on to the end.
    pub(crate) fn run(&self, state: &mut State, checkpoints: &mut dyn Checkpoints) -> Result<()> {
        self.games
            .store(self.games_until(state.last().number, state.matches.len()), Ordering::Relaxed);
        let trained = match &self.plan.method {
            Method::Fit(fit) => self.fit(fit, state, checkpoints).map(|()| None)?,
            Method::Spsa(spsa) => self.spsa(spsa, state, checkpoints).map(|()| None)?,
            Method::Train(train) => Some(self.train(train, state, checkpoints)?),
        };
        for (opponent, weights) in self.plan.opponents().into_iter().skip(state.matches.len()) {
            if !checkpoints.wants_more(state) {
                break;
            }
            let tuned = trained
                .clone()
                .map_or_else(|| self.agent_at(&self.closer, &state.last().values), Ok)?;
            let stage = format!("against {opponent}");
            let (pairs, forfeits) = self.play_match(
                &stage,
                &tuned,
                &self.opponent(&self.closer, weights)?,
                &self.openings.closing,
            )?;
            state.matches.push(ClosingMatch { opponent, pairs, forfeits: forfeits.len() as u64 });
            state.forfeits.extend(forfeits);
            checkpoints.record(state)?;
        }
        Ok(())
    }

    pub(crate) fn agent_at(&self, agent: &PreparedAgent, values: &[f64]) -> Result<PreparedAgent> {
        agent.with_spec(&self.plan.agent_at(agent.spec(), values)?).map_err(Error::bad_input)
    }

    /// `agent` with a baseline's weights, or else at the starting point.
    pub(crate) fn opponent(
        &self,
        agent: &PreparedAgent,
        weights: Option<&Value>,
    ) -> Result<PreparedAgent> {
        match weights {
            Some(weights) => agent
                .with_spec(&agent.spec().clone().with(WEIGHTS, weights.clone()))
                .map_err(Error::bad_input),
            None => self.agent_at(agent, &self.plan.starting_values()),
        }
    }

    pub(crate) fn seed(&self, purpose: &str, index: u64) -> u64 {
        derive_seed(self.plan.seed, &["tune", purpose], index)
    }

    /// The counts of pairs by their points, and the games forfeited.
    pub(crate) fn play_match(
        &self,
        stage: &str,
        first: &PreparedAgent,
        second: &PreparedAgent,
        openings: &Openings,
    ) -> Result<([u64; 5], Vec<Forfeit>)> {
        let mut counted = 0;
        let mut count =
            |games: u64| self.count(stage, games - std::mem::replace(&mut counted, games));
        let contest = Match::new(first, second, openings)
            .with_seed(self.seed("match", 0))
            .with_workers(self.workers);
        let (tally, forfeits) = contest.play_for_tune(|tally| count(tally.games()))?;
        count(tally.games());
        Ok((tally.pairs(), forfeits.iter().filter_map(|game| Forfeit::of(stage, game)).collect()))
    }

    /// Reports that more games have been played.
    pub(crate) fn count(&self, stage: &str, more: u64) {
        let games = self.games.fetch_add(more, Ordering::Relaxed) + more;
        let total = self.games_until(self.plan.last_step(), 1 + self.plan.closing.baselines.len());
        let done = match self.plan.method {
            Method::Train(_) => f64::from_bits(self.done.load(Ordering::Relaxed)),
            _ => games as f64 / total as f64,
        };
        (self.report)(Progress { games, total, stage, done });
    }

    pub(crate) fn set_done(&self, share: f64) {
        self.done.store(share.to_bits(), Ordering::Relaxed);
    }

    /// Runs `work` on a pool of the tune's threads.
    pub(crate) fn in_pool<T: Send>(&self, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.workers.threads()).build();
        pool.map_err(Error::failed)?.install(work)
    }

    fn games_until(&self, step: u64, matches: usize) -> u64 {
        let in_round = self.plan.round_games().min(2 * self.openings.rounds.count());
        self.plan.training_games(step)
            + step.min(self.plan.last_step()) * in_round
            + matches as u64 * 2 * self.openings.closing.count()
    }
}

/// The file that keeps a round's positions.
pub(crate) fn positions_file(round: u64) -> String {
    format!("round-{round}-positions.bin")
}
