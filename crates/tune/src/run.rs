//! A tune, and its run into a folder.

use std::{
    fs,
    path::{Path, PathBuf},
};

use loa_agents::{PreparedAgent, Registry};
use loa_files::{Differences, Folder, MANIFEST, to_toml};
use loa_runner::{Error, Workers};

use crate::{
    Progress, Result, Tuned, fit,
    plan::{
        Method, Plan, file,
        openings::{Split, stream},
    },
    samples::digest,
    session::{Checkpoints, Session, positions_file},
    state::{STATE, State},
    train,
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
    pub fn with_allow_changed_files(self, allow_changed_files: bool) -> Self {
        Self { allow_changed_files, ..self }
    }

    /// Its name, which is fit for a folder.
    pub fn name(&self) -> &str {
        &self.plan.name
    }

    /// What is worth knowing before it runs. An outside engine is started, to check its options.
    pub fn warnings(&self) -> Vec<String> {
        let of_engine = self.players[0].check_start().into_iter().flatten();
        let learns_it = matches!(self.plan.method, Method::Train(_));
        let of_network = self.players[0].warning_on(&self.plan.layout).filter(|_| !learns_it);
        of_engine
            .chain(of_network)
            .map(|text| format!("the agent: {text}"))
            .chain(self.method_warnings())
            .collect()
    }

    fn method_warnings(&self) -> Vec<String> {
        let Method::Spsa(spsa) = &self.plan.method else {
            let first = u64::from(!self.data.is_empty());
            let wanted = self.plan.training_games(u64::MAX) - self.plan.training_games(first);
            let count = stream(&self.plan).map_or(wanted, |(all, held)| all.count() - held);
            let warning = format!(
                "{wanted} games of self-play have only {count} openings, which go round again"
            );
            return (count < wanted).then_some(warning).into_iter().collect();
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
        let mut plan = self.plan.clone();
        let imported = self.import(&mut plan)?;
        for player in &self.players {
            player
                .check_start()
                .map_err(|e| Error::bad_input(format!("the agent cannot start: {e}")))?;
        }
        let (openings, mut players) = (Split::new(&plan)?, self.players.clone());
        let folder = Folder::claim(dir, self.fresh)?;
        if !dir.join(MANIFEST).exists()
            || self.resume(&folder, &mut plan, &mut players, &openings, registry)?
        {
            folder.write(MANIFEST, plan.to_toml())?;
        }
        plan.players().iter().try_for_each(|player| player.copy_network_into(dir))?;
        let session = Session::new(&plan, players, openings, workers, &report);
        if let Some(bytes) = imported {
            folder.write(IMPORTED, bytes)?;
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
        folder.write(tuned.text_file_name(), tuned.file_text(&session.player, dir)?)?;
        Ok(tuned)
    }

    /// Reads `data`, notes it in the plan, and returns its positions as the folder keeps them.
    fn import(&self, plan: &mut Plan) -> Result<Option<Vec<u8>>> {
        let (slot, (imported, bytes)) = match &mut plan.method {
            _ if self.data.is_empty() => return Ok(None),
            Method::Spsa(_) => return Ok(None),
            Method::Fit(it) => {
                let found = fit::import::import(&self.data, &self.plan, it)?;
                (&mut it.data, found)
            }
            Method::Train(it) => {
                let found = train::import::import(&self.data, &self.plan, it)?;
                (&mut it.data, found)
            }
        };
        *slot = Some(imported);
        Ok(Some(bytes))
    }

    /// Makes the plan and its players go on from the tune in `dir`, or refuses. Returns whether the
    /// manifest must be written again.
    fn resume(
        &self,
        folder: &Folder,
        plan: &mut Plan,
        players: &mut [PreparedAgent; 2],
        openings: &Split,
        registry: &Registry,
    ) -> Result<bool> {
        let dir = folder.path();
        let old = Plan::read(dir).map_err(Error::in_earlier_results)?.tune;
        let mut state = State::read(dir, &old).map_err(Error::in_earlier_results)?;
        let (mut stored, mut changed) = (plan.players(), Vec::new());
        for ((then, now), agent) in old.players().iter().zip(&mut stored).zip(players) {
            (*agent, *now) = then.continued_by(agent, now, registry).map_err(Error::bad_input)?;
            changed.extend(then.changed_files(now));
        }
        changed.sort();
        changed.dedup();
        plan.set_players(stored);
        plan.changed_files = [old.changed_files.as_slice(), &changed].concat();
        let mut differences = old.differences(plan, state.last().number, registry);
        let has_other_rounds = differences.0.is_empty() && old.method != plan.method;
        if has_other_rounds && stream(&old)?.1 != openings.first_training {
            let cause = "there are too few openings to change them without moving those held back";
            differences.0.push(format!("rounds: {cause}"));
        }
        differences.refuse_to_resume(
            dir,
            "tune",
            &Differences(changed),
            self.allow_changed_files,
        )?;
        if plan.last_step() > old.last_step() {
            state.reopen();
            folder.write(STATE, to_toml(&state))?;
        }
        Ok(*plan != old)
    }
}

/// The imported positions as the folder has them.
pub(crate) fn read_imported(dir: &Path, plan: &Plan) -> Result<Vec<u8>> {
    let path = dir.join(IMPORTED);
    let refusal = |cause: &dyn std::fmt::Display| {
        Error::bad_input(format!("cannot read {}: {cause}", path.display()))
    };
    let bytes = fs::read(&path).map_err(|error| refusal(&error))?;
    let is_intact = plan.imported().is_some_and(|imported| imported.sha256 == digest(&bytes));
    if is_intact { Ok(bytes) } else { Err(refusal(&"it is damaged")) }
}

struct OnDisk<'a> {
    folder: &'a Folder,
    plan: &'a Plan,
}

impl Checkpoints for OnDisk<'_> {
    fn record(&mut self, state: &State) -> Result<()> {
        self.folder.write(STATE, to_toml(state))?;
        let done = state.last().number.min(self.plan.last_step());
        let spent = match &self.plan.method {
            Method::Fit(fit) if done == fit.rounds => done,
            Method::Fit(fit) => (done + 1).saturating_sub(fit.window),
            Method::Spsa(_) => 0,
            Method::Train(train) => train.first_needed_after(done) - 1,
        };
        for round in 1..=spent {
            // Most are gone already, and one that stays does no harm.
            let _ = fs::remove_file(self.folder.path().join(positions_file(round)));
        }
        Ok(())
    }

    fn keep(&mut self, name: &str, content: &[u8]) -> Result<()> {
        self.folder.write(name, content)
    }

    fn kept(&self, name: &str) -> Option<Vec<u8>> {
        fs::read(self.folder.path().join(name)).ok()
    }

    fn imported(&self) -> Result<Vec<u8>> {
        read_imported(self.folder.path(), self.plan).map_err(Error::in_earlier_results)
    }

    fn wants_more(&self, _: &State) -> bool {
        true
    }
}
