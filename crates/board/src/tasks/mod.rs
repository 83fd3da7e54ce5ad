//! The searches that a page can ask for. It chooses no limit: they are all set here.

mod review;
mod solve;
mod think;

use std::{sync::Arc, time::Duration};

use loa_agents::Limits;
use loa_analysis::Analyst;
use loa_runner::Workers;
use serde::Deserialize;
use serde_json::json;

use crate::{
    Agents, NamedAgent, Result, advice,
    jobs::{Job, Work},
    line::{About, Line},
};

const TIME_FOR_A_MOVE: Duration = Duration::from_secs(60);
const TIME_FOR_ANALYSIS: Duration = Duration::from_secs(180);
/// The default of `loa analyze`, which therefore repeats what the board shows.
const SEED: u64 = 0;

#[derive(Debug, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase", rename_all_fields = "camelCase")]
#[serde(deny_unknown_fields)]
pub(crate) enum Task {
    /// An opponent's move.
    Move {
        line: Line,
        agent: String,
        seed: u64,
    },
    Hint {
        line: Line,
    },
    /// The best moves in the line's last position.
    Think {
        line: Line,
        agent: String,
        own_limits: bool,
    },
    /// A score for each of the line's positions.
    Review {
        line: Line,
        agent: String,
        own_limits: bool,
        about: About,
    },
    /// The proved value of each move in the line's last position.
    Solve {
        line: Line,
    },
}

impl Task {
    pub(crate) fn prepare(self, agents: &Agents) -> Result<Work> {
        Ok(match self {
            Self::Move { line, agent, seed } => {
                let (game, agent) = (line.unfinished_game()?, agents.find(&agent)?);
                work(TIME_FOR_A_MOVE, move |job| {
                    let choice = agent.choose(&game, &job.stopping(agent.agent.limits()), seed)?;
                    job.publish(json!({ "move": choice.mv.to_string() }));
                    Ok(())
                })
            }
            Self::Hint { line } => {
                let (game, agent) = (line.unfinished_game()?, agents.adviser.clone());
                work(TIME_FOR_A_MOVE, move |job| {
                    let choice = agent.choose(&game, &job.stopping(agent.agent.limits()), SEED)?;
                    let text = advice::hint(&choice);
                    job.publish(json!({ "move": choice.mv.to_string(), "text": text }));
                    Ok(())
                })
            }
            Self::Think { line, agent, own_limits } => {
                let (game, agent) = (line.unfinished_game()?, agents.find(&agent)?);
                work(TIME_FOR_ANALYSIS, move |job| think::run(&game, &agent, own_limits, job))
            }
            Self::Review { line, agent, own_limits, about } => {
                let (record, agent) = (about.record(line.game()?)?, agents.find(&agent)?);
                // The graph comes whole, so a slow agent needs its time for every position.
                let positions = record.game().moves().len() as u32 + 1;
                let time = TIME_FOR_ANALYSIS.max(TIME_FOR_A_MOVE * positions);
                work(time, move |job| review::run(&record, &agent, own_limits, job))
            }
            Self::Solve { line } => {
                let game = line.unfinished_game()?;
                work(TIME_FOR_ANALYSIS, move |job| solve::run(&game, job))
            }
        })
    }
}

fn work(time: Duration, search: impl FnOnce(&Arc<Job>) -> Result<()> + Send + 'static) -> Work {
    Work { time, search: Box::new(search) }
}

fn of_nodes(nodes: u64) -> Limits {
    let mut limits = Limits::default();
    limits.nodes = Some(nodes);
    limits
}

/// The limits of ever longer searches, so that there is soon something to show for any agent.
fn rounds(agent: &NamedAgent, own_limits: bool, nodes: &[u64]) -> Vec<Limits> {
    match agent.takes_nodes && !own_limits {
        true => nodes.iter().copied().map(of_nodes).collect(),
        false => vec![agent.agent.limits().clone()],
    }
}

/// It leaves a core to the browser.
fn analyst(agent: &NamedAgent, limits: &Limits, job: &Job) -> Analyst {
    let workers = Workers::new(Workers::default().threads() - 1).with_stop_flag(job.stop_flag());
    Analyst::new(agent.agent.clone(), SEED).with_limits(job.stopping(limits)).with_workers(workers)
}
