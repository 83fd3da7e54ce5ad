//! Asking a folder's problems again, and comparing the answers.

use std::{ops::ControlFlow, path::Path};

use loa_agents::Registry;
use loa_files::{Error, Result};
use loa_folders::Rerun;
use loa_runner::ReproduceOptions;

use crate::{
    answers::{ANSWERS, Answer, Answers},
    ask::ask,
    epd::{ProblemSet, to_epd},
    manifest::PROBLEMS,
};

/// What came out the same.
#[derive(Clone, Debug, Default)]
pub struct Reproduced {
    /// The answers that were given again.
    pub identical: u64,
    /// Those that could not be asked again.
    pub unchecked: u64,
    /// Why not, and what has changed since the folder was made.
    pub warnings: Vec<String>,
}

/// Asks each answer in `dir` again, and tells `report` how many are done and due. It fails at the
/// first difference, and writes nothing.
pub fn reproduce(
    dir: &Path,
    registry: &Registry,
    options: &ReproduceOptions,
    mut report: impl FnMut(u64, u64) + Send,
) -> Result<Reproduced> {
    let Answers { manifest, rows } = Answers::read(dir)?;
    let (plan, stored) = (&manifest.plan, &rows.all);
    let path = dir.join(PROBLEMS);
    if !path.exists() {
        let warning = format!(
            "{} keeps no copy of its problems; the command that made it adds one",
            dir.display()
        );
        return Ok(Reproduced {
            identical: 0,
            unchecked: stored.len() as u64,
            warnings: vec![warning],
        });
    }
    let problems = ProblemSet::read(&path, plan.rules)?.problems;
    let digest = loa_files::sha256(to_epd(&problems).as_bytes()).map_err(Error::failed)?;
    if digest != plan.sha256 || problems.len() != plan.count {
        return Err(
            Error::failed("these are not the problems that were asked").within(path.display())
        );
    }

    let rerun = Rerun::new(&manifest, options.sources(registry), |_| true)?;
    let mut tally = Reproduced {
        warnings: [rerun.changes(), rerun.skipped.clone()].concat(),
        ..Reproduced::default()
    };
    let place = |row: usize| format!("{}, line {}", dir.join(ANSWERS).display(), row + 2);
    options.workers.in_order(
        0..stored.len(),
        |row, cancel| {
            let question = plan.question(row);
            let Some(agent) = &rerun.agents[question.agent] else { return Ok(false) };
            let again = ask(plan, question, &problems[question.problem], agent, cancel)?;
            compare(&stored[row], again)
                .map_err(|error| rerun.explain(error.within(place(row))))?;
            Ok(true)
        },
        |was_asked| {
            tally.identical += u64::from(was_asked);
            tally.unchecked += u64::from(!was_asked);
            report(tally.identical + tally.unchecked, stored.len() as u64);
            Ok(ControlFlow::Continue(()))
        },
    )?;
    if stored.len() < plan.answers_due() {
        return Err(Error::failed(format!(
            "answers are missing: the {} in {} pass, but {} are due; run `loa problems` again to finish",
            stored.len(),
            dir.join(ANSWERS).display(),
            plan.answers_due()
        )));
    }
    Ok(tally)
}

fn compare(stored: &Answer, mut again: Answer) -> Result<()> {
    // Release 2 kept no scores.
    if stored.score.is_none() {
        again.score = None;
    }
    if *stored == again {
        return Ok(());
    }
    Err(Error::failed(format!(
        "the answer of {} to problem {} differs: it is recorded as {stored}, but is now {again}",
        again.agent, again.problem
    )))
}
