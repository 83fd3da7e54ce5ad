//! The course of any tune: its method's steps, and then the closing matches.

use loa_files::Result;
use loa_runner::Workers;
use loa_stats::Tally;

use crate::{
    openings::Split,
    plan::Plan,
    progress::{Meter, Reporter, Work},
    session::{Agents, Checkpoints, Pairing, Session},
    state::{ClosingMatch, State},
};

pub(crate) struct Course<'a> {
    pub(crate) plan: &'a Plan,
    pub(crate) agents: &'a Agents,
    pub(crate) openings: Split,
    pub(crate) workers: &'a Workers,
    pub(crate) report: &'a Reporter<'a>,
}

impl Course<'_> {
    /// Carries `state` on for as long as `checkpoints` wants more.
    pub(crate) fn run(self, state: &mut State, checkpoints: &mut dyn Checkpoints) -> Result<()> {
        let (plan, opponents) = (self.plan, self.plan.opponents());
        let sizes = MatchSizes::within(plan, &self.openings);
        let (done, total) = (sizes.work_done(plan, state), sizes.total_work(plan));
        let session = Session {
            setup: &plan.setup,
            closing: &plan.closing,
            agents: self.agents,
            openings: self.openings,
            workers: self.workers,
            meter: Meter::new(self.report, done, total),
        };
        let result = plan.method().learn(&session, state, checkpoints)?;
        let cost_of_game = plan.method().costs(plan.last_step()).match_game;
        for (index, name) in opponents.into_iter().enumerate().skip(state.matches.len()) {
            if !checkpoints.wants_more(state) {
                break;
            }
            let opponent = plan.method().opponent(&session, index)?;
            let pairing = Pairing { result: result.clone(), opponent };
            let (stage, openings) = (format!("against {name}"), &session.openings.closing);
            let played = session.play_match(&stage, &pairing, openings, cost_of_game)?;
            let elo = Tally::from_pairs(played.pairs).elo();
            session.meter.set_result(format!("{elo:.0} Elo against {name} at the end"));
            session.meter.advance(&stage, Work::default());
            state.matches.push(ClosingMatch {
                opponent: name,
                pairs: played.pairs,
                forfeits: played.forfeits.len() as u64,
            });
            state.forfeits.extend(played.forfeits);
            checkpoints.record(state)?;
        }
        Ok(())
    }
}

/// The games of each of a tune's matches.
#[derive(Clone, Copy)]
pub(crate) struct MatchSizes {
    round: u64,
    closing: u64,
}

impl MatchSizes {
    /// What the plan asks for. There may be openings for fewer.
    pub(crate) fn planned(plan: &Plan) -> Self {
        Self { round: plan.method().schedule().round_games, closing: plan.closing.games }
    }

    fn within(plan: &Plan, openings: &Split) -> Self {
        let round = Self::planned(plan).round.min(2 * openings.rounds.count());
        Self { round, closing: 2 * openings.closing.count() }
    }

    pub(crate) fn work_done(self, plan: &Plan, state: &State) -> Work {
        self.work_until(plan, state.last().number, state.matches.len())
    }

    pub(crate) fn total_work(self, plan: &Plan) -> Work {
        self.work_until(plan, plan.last_step(), plan.opponents().len())
    }

    /// The work of the steps up to `last`, and of this many closing matches.
    fn work_until(self, plan: &Plan, last: u64, matches: usize) -> Work {
        let (method, schedule) = (plan.method(), plan.method().schedule());
        let mut work = Work::default();
        for before in (0..last).step_by(schedule.stride as usize) {
            let step = last.min(before + schedule.stride);
            let costs = method.costs(step);
            let games = method.training_games(step) - method.training_games(before);
            work.add(Work::of_games(games, costs.training_game));
            work.add(Work { games: 0, cost: costs.learning });
            work.add(Work::of_games(self.round, costs.match_game));
        }
        let cost_of_game = method.costs(schedule.last_step).match_game;
        work.add(Work::of_games(matches as u64 * self.closing, cost_of_game));
        work
    }
}
