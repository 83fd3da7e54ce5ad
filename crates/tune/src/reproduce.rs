//! Running a tune again from its folder, and comparing.

use std::path::Path;

use loa_agents::Registry;
use loa_files::{Error, Result};
use loa_folders::Rerun;
use loa_runner::ReproduceOptions;

use crate::{
    course::Course,
    folder::read_imported,
    history::{HISTORY, without_estimates},
    method::Outcome,
    plan::{Manifest, Plan},
    progress::Progress,
    session::{Agents, Checkpoints},
    setup::METHOD_REVISION,
    state::{State, Step},
};

const MOST_HISTORY_BYTES: u64 = 64 << 20;

/// What came out the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reproduced {
    /// Rounds, or rows of SPSA's history.
    pub steps: usize,
    /// Closing matches.
    pub matches: usize,
    /// Whether an agent whose play the seed does not decide kept the rest from being checked.
    pub rest_is_not_reproducible: bool,
}

/// Runs the tune in `dir` again as far as it had come, or for its first `most_steps` steps.
/// It fails at the first difference. It writes nothing.
pub fn reproduce(
    dir: &Path,
    most_steps: Option<usize>,
    registry: &Registry,
    options: &ReproduceOptions,
    report: impl Fn(Progress<'_>) + Sync,
) -> Result<Reproduced> {
    let manifest: Manifest = loa_folders::read(dir)?;
    let (plan, stored) = (&manifest.plan, &manifest.plan.read_state(dir)?);
    let mut rerun = Rerun::new(&manifest, options.sources(registry), |_| true)?;
    let revision = plan.setup.method_revision;
    if !(1..=METHOD_REVISION).contains(&revision) {
        rerun.note_change(format!(
            "the method has changed from revision {revision} to {METHOD_REVISION}"
        ));
    }
    let (learner, of_match) = (rerun.agents[0].clone(), rerun.agents[1].clone());
    let rest_is_not_reproducible = learner.is_none() || of_match.is_none();
    let mut reproduced = Reproduced { steps: 0, matches: 0, rest_is_not_reproducible };
    if let Some(learner) = learner {
        reproduced.steps = (stored.steps.len() - 1).min(most_steps.unwrap_or(usize::MAX));
        if of_match.is_some() && most_steps.is_none() {
            reproduced.matches = stored.matches.len();
        }
        let mut comparer =
            Comparer { dir, plan, stored, wanted: reproduced, compares_rounds: of_match.is_some() };
        let agents = Agents { of_match: of_match.unwrap_or_else(|| learner.clone()), learner };
        let openings = plan.openings()?.split(plan.method().imported())?;
        let course =
            Course { plan, agents: &agents, openings, workers: &options.workers, report: &report };
        course.run(&mut plan.start(), &mut comparer).map_err(|error| rerun.explain(error))?;
    }
    if plan.is_finished(stored) {
        check_outputs(dir, plan, stored)?;
    }
    Ok(reproduced)
}

fn check_outputs(dir: &Path, plan: &Plan, state: &State) -> Result<()> {
    let differs = |name: &str| {
        Error::failed(format!("{} is not what the {} found", dir.join(name).display(), plan.noun()))
    };
    let outcome = Outcome { setup: &plan.setup, step: state.last(), dir };
    if !plan.method().holds_result(&outcome)? {
        return Err(differs(plan.method().vocabulary().result_file));
    }
    let history =
        loa_files::read_text(&dir.join(HISTORY), MOST_HISTORY_BYTES).map_err(Error::failed)?;
    if without_estimates(history.as_bytes()) != without_estimates(&plan.history_csv(state)) {
        return Err(differs(HISTORY));
    }
    Ok(())
}

struct Comparer<'a> {
    dir: &'a Path,
    plan: &'a Plan,
    stored: &'a State,
    wanted: Reproduced,
    /// Whether the match after each round can repeat, as it cannot against an opponent with a clock.
    compares_rounds: bool,
}

impl Comparer<'_> {
    fn difference(&self, stored: &Step, again: &Step) -> Option<String> {
        let values = stored.values.iter().zip(&again.values);
        for (name, (was, is)) in self.plan.method().names().iter().zip(values) {
            if was != is {
                return Some(format!("{name} was {was}, and is now {is}"));
            }
        }
        let what = if again.new_positions != stored.new_positions {
            "its games"
        } else if again.network != stored.network {
            "its network"
        } else if self.compares_rounds && again.pairs != stored.pairs {
            "its match"
        } else if *stored != (Step { pairs: stored.pairs, ..again.clone() }) {
            "its losses or its counts"
        } else {
            return None;
        };
        Some(what.to_owned())
    }
}

impl Checkpoints for Comparer<'_> {
    fn record(&mut self, state: &State) -> Result<()> {
        let (step, words) = (state.last(), self.plan.method().vocabulary());
        if let Some(what) = self.difference(&self.stored.steps[state.steps.len() - 1], step) {
            let (noun, unit, number) = (words.noun, words.step_column, step.number);
            return Err(Error::failed(format!("the {noun} differs at {unit} {number}: {what}")));
        }
        for (again, stored) in state.matches.iter().zip(&self.stored.matches) {
            if again.pairs != stored.pairs {
                return Err(Error::failed(format!(
                    "the match against {} differs: its pairs scored {:?}, and now {:?}",
                    again.opponent, stored.pairs, again.pairs
                )));
            }
        }
        Ok(())
    }

    fn imported(&self) -> Result<Vec<u8>> {
        read_imported(self.dir, self.plan)
    }

    fn wants_more(&self, state: &State) -> bool {
        if state.last().number < self.plan.last_step() {
            state.steps.len() <= self.wanted.steps
        } else {
            state.matches.len() < self.wanted.matches
        }
    }
}
