//! Running a tune again from its folder, and comparing.

use std::path::Path;

use loa_agents::Registry;
use loa_runner::{Error, support::ReproduceOptions};

use crate::{
    Progress, Result, Tuned,
    plan::{METHOD_REVISION, Manifest, Plan, prepare},
    samples::Samples,
    session::{Journal, Session},
    state::State,
    tune::{HISTORY, read_samples},
};

/// What came out the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reproduced {
    /// Rounds of fitting, or rows of SPSA's history.
    pub steps: usize,
    /// Closing matches.
    pub matches: usize,
    /// Whether a clock or an outside program kept the rest from being checked.
    pub rest_is_not_reproducible: bool,
}

/// Runs the tune in `dir` again as far as it had come, or for its first `most_steps` steps.
/// It fails at the first difference. It writes nothing, and starts no outside program.
pub fn reproduce(
    dir: &Path,
    most_steps: Option<usize>,
    registry: &Registry,
    options: &ReproduceOptions,
    report: impl Fn(Progress<'_>) + Sync,
) -> Result<Reproduced> {
    let manifest = Plan::read(dir)?;
    let (plan, stored) = (&manifest.tune, State::read(dir, &manifest.tune)?);
    let repeats = |spec: &loa_agents::AgentSpec| {
        let is_external = registry.kind(spec.kind()).map_err(Error::bad_input)?.is_external();
        Ok::<_, Error>(!is_external && prepare(spec, registry)?.is_reproducible())
    };
    let (tuning_repeats, closing_repeats) = (repeats(&plan.agent)?, repeats(&plan.closing.agent)?);
    let all_steps = stored.steps.len() - 1;
    let steps = if tuning_repeats { all_steps.min(most_steps.unwrap_or(usize::MAX)) } else { 0 };
    let checks_matches = tuning_repeats && closing_repeats && most_steps.is_none();
    let matches = if checks_matches { stored.matches.len() } else { 0 };

    let mut comparer = Comparer { dir, plan, stored: &stored, steps, matches };
    let session = Session::new(plan, registry, &options.workers, &report)?;
    session.run(&mut State::start(plan), &mut comparer).map_err(
        |error| match changed_revisions(&manifest, registry) {
            Some(changes) => error.within(changes),
            None => error,
        },
    )?;
    if stored.matches.len() == plan.opponents().len() {
        check_outputs(dir, &Tuned::new(plan.clone(), stored.clone(), None))?;
    }
    Ok(Reproduced {
        steps,
        matches,
        rest_is_not_reproducible: !(tuning_repeats && closing_repeats),
    })
}

fn check_outputs(dir: &Path, tuned: &Tuned) -> Result<()> {
    let check = |name, is_same: &dyn Fn(&str) -> bool| {
        let path = dir.join(name);
        match is_same(&loa_files::read_text(&path, 64 << 20).map_err(Error::failed)?) {
            true => Ok(()),
            false => Err(Error::failed(format!("{} is not what the tune found", path.display()))),
        }
    };
    let result = tuned.file_text()?.parse::<toml::Table>().ok();
    check(tuned.file_name(), &|text| text.parse().ok() == result)?;
    check(HISTORY, &|text| text.as_bytes() == tuned.history_csv())
}

fn changed_revisions(manifest: &Manifest, registry: &Registry) -> Option<String> {
    let plan = &manifest.tune;
    let kinds = plan.revisions.iter().filter_map(|(kind, &then)| {
        Some((kind.as_str(), then, registry.kind(kind).ok()?.revision()))
    });
    let changes: Vec<_> = kinds
        .chain([("the tuner", plan.method_revision, METHOD_REVISION)])
        .filter(|(_, then, now)| then != now)
        .map(|(what, then, now)| format!("{what} was at revision {then} and is now at {now}"))
        .collect();
    let version = &manifest.versions.program_version;
    (!changes.is_empty())
        .then(|| format!("loa {version} made this tune, when {}", changes.join(", and ")))
}

struct Comparer<'a> {
    dir: &'a Path,
    plan: &'a Plan,
    stored: &'a State,
    steps: usize,
    matches: usize,
}

impl Journal for Comparer<'_> {
    fn record(&mut self, state: &State) -> Result<()> {
        let (again, stored) = (state.last(), &self.stored.steps[state.steps.len() - 1]);
        if again != stored {
            let values = self.plan.names().into_iter().zip(stored.values.iter().zip(&again.values));
            let mut differing = values.filter(|(_, (was, is))| was != is);
            let what =
                differing.next().map_or("its loss or its match".to_owned(), |(name, (was, is))| {
                    format!("{name} was {was}, and is now {is}")
                });
            let unit = Tuned::new(self.plan.clone(), state.clone(), None).step_unit();
            return Err(Error::failed(format!(
                "the tune differs at {unit} {}: {what}",
                again.number
            )));
        }
        match state.matches.iter().zip(&self.stored.matches).find(|(again, stored)| again != stored)
        {
            Some((again, stored)) => Err(Error::failed(format!(
                "the match against {} differs: its pairs scored {:?}, and now {:?}",
                again.opponent, stored.pairs, again.pairs
            ))),
            None => Ok(()),
        }
    }

    fn keep_samples(&mut self, _: u64, _: &Samples) -> Result<()> {
        Ok(())
    }

    fn samples(&self, round: u64) -> Result<Samples> {
        read_samples(self.dir, self.plan, round)
    }

    fn wants_more(&self, state: &State) -> bool {
        match state.last().number < self.plan.last_step() {
            true => state.steps.len() <= self.steps,
            false => state.matches.len() < self.matches,
        }
    }
}
