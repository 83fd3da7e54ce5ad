//! Running a tune again from its folder, and comparing.

use std::{collections::BTreeMap, path::Path};

use loa_agents::{AgentSpec, Network, Registry, Value, Weights};
use loa_runner::{Error, ReproduceOptions};

use crate::{
    Progress, Result, Tuned,
    plan::{METHOD_REVISION, Method, Plan, openings::Split},
    run::read_imported,
    session::{Checkpoints, Session},
    state::State,
    tuned::{ELO_COLUMNS, HISTORY},
};

/// What came out the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reproduced {
    /// Rounds, or rows of SPSA's history.
    pub steps: usize,
    /// Closing matches.
    pub matches: usize,
    /// Whether a clock or an outside program kept the rest from being checked.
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
    let manifest = Plan::read(dir)?;
    let (plan, stored) = (&manifest.tune, State::read(dir, &manifest.tune)?);
    let mut changes = Vec::new();
    if plan.method_revision != METHOD_REVISION {
        changes.push(format!(
            "the tuner has changed from revision {} to {METHOD_REVISION}",
            plan.method_revision
        ));
    }
    let [player, closer] = plan.players().map(|player| {
        player
            .for_reproduction(registry, options.allow_external, &mut changes)
            .map_err(Error::bad_input)
    });
    let (player, closer) = (player?, closer?);
    let rest_is_not_reproducible = player.is_none() || closer.is_none();
    let steps = player
        .as_ref()
        .map_or(0, |_| (stored.steps.len() - 1).min(most_steps.unwrap_or(usize::MAX)));
    let matches =
        if rest_is_not_reproducible || most_steps.is_some() { 0 } else { stored.matches.len() };

    if let Some(player) = player {
        let players = [player.clone(), closer.unwrap_or(player)];
        let session = Session::new(plan, players, Split::new(plan)?, &options.workers, &report);
        let mut comparer = Comparer { dir, plan, stored: &stored, steps, matches };
        let since = format!("since loa {} made this tune", manifest.versions.program_version);
        session.run(&mut State::start(plan), &mut comparer).map_err(|error| {
            match changes.is_empty() {
                true => error,
                false => error.within(format!("{since}, {}", changes.join(", and "))),
            }
        })?;
    }
    if stored.matches.len() == plan.opponents().len() {
        check_outputs(dir, &Tuned::new(plan.clone(), stored, None))?;
    }
    Ok(Reproduced { steps, matches, rest_is_not_reproducible })
}

fn check_outputs(dir: &Path, tuned: &Tuned) -> Result<()> {
    let (plan, values, name) = (&tuned.plan, &tuned.state.last().values, tuned.file_name());
    let check = |name, is_same| match is_same {
        true => Ok(()),
        false => {
            Err(Error::failed(format!("{} is not what the tune found", dir.join(name).display())))
        }
    };
    if let Method::Train(_) = plan.method {
        let found = Network::load(name, dir).map_err(Error::failed)?;
        check(name, tuned.state.last().network.as_deref() == Some(found.sha256()))?;
    } else if let Method::Fit(_) = plan.method {
        check(name, Weights::load(name, dir).map_err(Error::failed)? == plan.weights_at(values)?)?;
    } else {
        // A later release may have written it again, with the parameters that the kind has gained.
        let file: BTreeMap<String, [AgentSpec; 1]> =
            loa_files::read_toml(&dir.join(name)).map_err(Error::failed)?;
        let due = plan.agent_at(&plan.agent, values)?;
        let is_due = |[found]: &[AgentSpec; 1]| {
            found.kind() == due.kind()
                && due.settings().all(|(key, value)| {
                    found.get(key).map(Value::to_string) == Some(value.to_string())
                })
        };
        check(name, file.get("agents").is_some_and(is_due))?;
    }
    let history = loa_files::read_text(&dir.join(HISTORY), 64 << 20).map_err(Error::failed)?;
    check(HISTORY, without_estimates(history.as_bytes()) == without_estimates(&tuned.history_csv()))
}

fn without_estimates(history: &[u8]) -> Option<Vec<BTreeMap<String, String>>> {
    let rows = csv::Reader::from_reader(history).into_deserialize::<BTreeMap<String, String>>();
    let kept = |(column, _): &(String, String)| !ELO_COLUMNS.contains(&column.as_str());
    rows.map(|row| Some(row.ok()?.into_iter().filter(kept).collect())).collect()
}

struct Comparer<'a> {
    dir: &'a Path,
    plan: &'a Plan,
    stored: &'a State,
    steps: usize,
    matches: usize,
}

impl Checkpoints for Comparer<'_> {
    fn record(&mut self, state: &State) -> Result<()> {
        let (again, stored) = (state.last(), &self.stored.steps[state.steps.len() - 1]);
        if again != stored {
            let values = self.plan.names().into_iter().zip(stored.values.iter().zip(&again.values));
            let mut differing = values.filter(|(_, (was, is))| was != is);
            let other = match () {
                () if again.new_positions != stored.new_positions => "its games",
                () if again.network != stored.network => "its network",
                () => "its loss or its match",
            };
            let what = differing.next().map_or(other.to_owned(), |(name, (was, is))| {
                format!("{name} was {was}, and is now {is}")
            });
            let unit = self.plan.step_unit();
            return Err(Error::failed(format!(
                "the tune differs at {unit} {}: {what}",
                again.number
            )));
        }
        match state
            .matches
            .iter()
            .zip(&self.stored.matches)
            .find(|(again, stored)| again.pairs != stored.pairs)
        {
            Some((again, stored)) => Err(Error::failed(format!(
                "the match against {} differs: its pairs scored {:?}, and now {:?}",
                again.opponent, stored.pairs, again.pairs
            ))),
            None => Ok(()),
        }
    }

    fn keep(&mut self, _: &str, _: &[u8]) -> Result<()> {
        Ok(())
    }

    fn kept(&self, _: &str) -> Option<Vec<u8>> {
        None
    }

    fn imported(&self) -> Result<Vec<u8>> {
        read_imported(self.dir, self.plan)
    }

    fn wants_more(&self, state: &State) -> bool {
        match state.last().number < self.plan.last_step() {
            true => state.steps.len() <= self.steps,
            false => state.matches.len() < self.matches,
        }
    }
}
