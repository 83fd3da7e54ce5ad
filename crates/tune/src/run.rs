//! A tune, and its run into a folder.

use std::{
    fs,
    path::{Path, PathBuf},
};

use loa_agents::{PreparedAgent, Registry};
use loa_files::{Differences, Folder, MANIFEST, to_toml};
use loa_runner::{Error, Workers};

use crate::{
    Progress, Result, Tuned,
    fit::import::{digest, import},
    plan::{
        Method, Plan, file,
        openings::{Split, stream},
    },
    samples::Samples,
    session::{Checkpoints, Session},
    state::{STATE, State},
    tuned::HISTORY,
};

const IMPORTED: &str = "imported-positions.bin";

/// A checked tuning file.
#[derive(Clone, Debug)]
pub struct Tune {
    plan: Plan,
    players: [PreparedAgent; 2],
    data: Vec<PathBuf>,
    fresh: bool,
    allow_changed_files: bool,
}

// Its agents are only read, so a panic leaves nothing half changed.
impl std::panic::UnwindSafe for Tune {}
impl std::panic::RefUnwindSafe for Tune {}

impl Tune {
    /// Reads a tuning file.
    pub fn load(path: &Path, registry: &Registry) -> Result<Self> {
        let (plan, players, data) = file::read(path, registry)?;
        Ok(Self { plan, players, data, fresh: false, allow_changed_files: false })
    }

    /// The same tune with another seed, which must be below 2⁶³.
    pub fn with_seed(mut self, seed: u64) -> Result<Self> {
        i64::try_from(seed)
            .map_err(|_| Error::bad_input(format!("the seed {seed} is too large")))?;
        self.plan.seed = seed;
        Ok(self)
    }

    /// Makes [`run`](Self::run) move an earlier folder aside, and not resume it.
    #[must_use]
    pub fn with_fresh(self, fresh: bool) -> Self {
        Self { fresh, ..self }
    }

    /// Makes [`run`](Self::run) resume although an agent's files have changed, and record that.
    #[must_use]
    pub fn with_changed_files_allowed(self, allow_changed_files: bool) -> Self {
        Self { allow_changed_files, ..self }
    }

    /// Its name, which is fit for a folder.
    pub fn name(&self) -> &str {
        &self.plan.name
    }

    /// What is worth knowing before it runs. An outside engine is started, to check its options.
    pub fn warnings(&self) -> Vec<String> {
        let of_engine = self.players[0].check_start().into_iter().flatten();
        of_engine.map(|text| format!("the agent: {text}")).chain(self.method_warnings()).collect()
    }

    fn method_warnings(&self) -> Vec<String> {
        let spsa = match &self.plan.method {
            Method::Spsa(spsa) => spsa,
            Method::Fit(fit) => {
                let wanted = (fit.rounds - u64::from(!self.data.is_empty())) * fit.games;
                let count = stream(&self.plan).map_or(wanted, |(all, held)| all.count() - held);
                let warning = format!(
                    "{wanted} games of self-play have only {count} openings, which go round again"
                );
                return (count < wanted).then_some(warning).into_iter().collect();
            }
        };
        let too_fine =
            spsa.parameters.iter().filter(|parameter| parameter.integer && parameter.step < 0.5);
        let warn = |parameter: &crate::plan::Parameter| {
            format!(
                "{} is a whole number, and a step of {} is too small to change the agent: \
                 both players will mostly round to the same value. Use a step of 0.5 or more",
                parameter.key, parameter.step
            )
        };
        too_fine.map(warn).collect()
    }

    /// Tunes into `dir`, or resumes there, and writes the result and `history.csv`.
    pub fn run(
        &self,
        dir: &Path,
        registry: &Registry,
        workers: &Workers,
        report: impl Fn(Progress<'_>) + Sync,
    ) -> Result<Tuned> {
        // Whatever can be refused is refused before the folder is touched.
        let (mut plan, mut imported) = (self.plan.clone(), None);
        if let Method::Fit(fit) = &mut plan.method
            && !self.data.is_empty()
        {
            let (samples, record) = import(&self.data, &self.plan, fit)?;
            (imported, fit.data) = (Some(samples), Some(record));
        }
        for player in &self.players {
            player
                .check_start()
                .map_err(|e| Error::bad_input(format!("the agent cannot start: {e}")))?;
        }
        let (openings, mut players) = (Split::new(&plan)?, self.players.clone());
        let folder = Folder::claim(dir, self.fresh)?;
        if !dir.join(MANIFEST).exists() || self.resume(dir, &mut plan, &mut players, registry)? {
            folder.write(MANIFEST, plan.to_toml())?;
        }
        let session = Session::new(&plan, players, openings, workers, &report);
        if let Some(samples) = imported {
            folder.write(IMPORTED, samples.to_bytes())?;
        }
        let mut state = State::read(dir, &plan).map_err(Error::in_earlier_results)?;
        session.run(&mut state, &mut OnDisk { folder: &folder, plan: &plan }).map_err(|error| {
            match folder.moved_aside() {
                Some(old) => {
                    error.within(format!("after the earlier results moved to {}", old.display()))
                }
                None => error,
            }
        })?;
        let tuned = Tuned::new(plan.clone(), state, folder.moved_aside());
        folder.write(HISTORY, tuned.history_csv())?;
        folder.write(tuned.file_name(), tuned.file_text(&session.player, dir)?)?;
        Ok(tuned)
    }

    /// Makes the plan and its players go on from the tune in `dir`, or refuses. Returns whether the
    /// manifest must be written again.
    fn resume(
        &self,
        dir: &Path,
        plan: &mut Plan,
        players: &mut [PreparedAgent; 2],
        registry: &Registry,
    ) -> Result<bool> {
        let old = Plan::read(dir).map_err(Error::in_earlier_results)?.tune;
        let (mut stored, mut changed) = (plan.players(), Vec::new());
        for ((then, now), agent) in old.players().iter().zip(&mut stored).zip(players) {
            (*agent, *now) = then.continued_by(agent, now, registry).map_err(Error::bad_input)?;
            changed.extend(then.changed_files(now));
        }
        changed.sort();
        changed.dedup();
        plan.set_players(stored);
        plan.changed_files = [old.changed_files.as_slice(), &changed].concat();
        let differences = old.differences(plan, registry);
        differences.refuse_to_resume(
            dir,
            "tune",
            &Differences(changed),
            self.allow_changed_files,
        )?;
        Ok(*plan != old)
    }
}

fn round_file(round: u64) -> String {
    format!("round-{round}-positions.bin")
}

/// A round's positions as the folder has them: imported, or left by an unfinished fit.
pub(crate) fn read_samples(dir: &Path, plan: &Plan, round: u64) -> Result<Samples> {
    let imported = match &plan.method {
        Method::Fit(fit) => fit.data.as_ref().filter(|_| round == 1),
        Method::Spsa(_) => None,
    };
    let path = dir.join(imported.map_or_else(|| round_file(round), |_| IMPORTED.to_owned()));
    let refusal = |cause: &dyn std::fmt::Display| {
        Error::bad_input(format!("cannot read {}: {cause}", path.display()))
    };
    let bytes = fs::read(&path).map_err(|error| refusal(&error))?;
    let is_intact = imported.is_none_or(|imported| imported.sha256 == digest(&bytes));
    Samples::from_bytes(&bytes).filter(|_| is_intact).ok_or_else(|| refusal(&"it is damaged"))
}

struct OnDisk<'a> {
    folder: &'a Folder,
    plan: &'a Plan,
}

impl Checkpoints for OnDisk<'_> {
    fn record(&mut self, state: &State) -> Result<()> {
        self.folder.write(STATE, to_toml(state))?;
        if let Method::Fit(fit) = &self.plan.method {
            let done = state.last().number.min(fit.rounds);
            let spent =
                if done == fit.rounds { done } else { (done + 1).saturating_sub(fit.window) };
            for round in 1..=spent {
                // Most are gone already, and one that stays does no harm.
                let _ = fs::remove_file(self.folder.path().join(round_file(round)));
            }
        }
        Ok(())
    }

    fn keep_samples(&mut self, round: u64, samples: &Samples) -> Result<()> {
        Ok(self.folder.write(&round_file(round), samples.to_bytes())?)
    }

    fn samples(&self, round: u64) -> Result<Samples> {
        read_samples(self.folder.path(), self.plan, round).map_err(Error::in_earlier_results)
    }

    fn wants_more(&self, _: &State) -> bool {
        true
    }
}
