//! The course of any tune: its method's steps, and then the closing matches.

use loa_files::Result;
use loa_runner::Workers;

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
        let done = self.work_until(state.last().number, state.matches.len());
        let total = self.work_until(plan.last_step(), opponents.len());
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

    /// The work of the steps up to `last`, and of this many closing matches.
    fn work_until(&self, last: u64, matches: usize) -> Work {
        let (method, schedule) = (self.plan.method(), self.plan.method().schedule());
        let round_games = schedule.round_games.min(2 * self.openings.rounds.count());
        let mut work = Work::default();
        for before in (0..last).step_by(schedule.stride as usize) {
            let step = last.min(before + schedule.stride);
            let costs = method.costs(step);
            let games = method.training_games(step) - method.training_games(before);
            work.add(Work::of_games(games, costs.training_game));
            work.add(Work { games: 0, cost: costs.learning });
            work.add(Work::of_games(round_games, costs.match_game));
        }
        let closing_games = matches as u64 * 2 * self.openings.closing.count();
        work.add(Work::of_games(closing_games, method.costs(schedule.last_step).match_game));
        work
    }
}
