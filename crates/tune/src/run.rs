//! A tune, and its run into a folder.

use std::path::Path;

use loa_agents::Registry;
use loa_files::{Error, MANIFEST, Result, Setting, Versions, refuse};
use loa_folders::{OpenOptions, Opened, Request};
use loa_runner::Workers;

use crate::{
    course::{Course, MatchSizes},
    file::{self, TuningFile},
    folder::{IMPORTED, OnDisk},
    openings::HeldBack,
    plan::Manifest,
    progress::{Progress, Work},
    session::{Agents, Checkpoints},
    setup::SEED,
    tuned::Tuned,
};

/// A checked tuning file.
#[derive(Clone, Debug)]
pub struct Tune {
    pub(crate) file: TuningFile,
    options: OpenOptions,
}

// Its agents are only read, so a panic leaves nothing half changed.
impl std::panic::UnwindSafe for Tune {}
impl std::panic::RefUnwindSafe for Tune {}

/// What a tune asks of a folder, with the positions that it brings along.
struct Prepared {
    request: Request<Manifest>,
    imported: Option<Vec<u8>>,
}

/// How far a tune has come in a folder.
#[derive(Clone, Copy)]
pub(crate) struct Standing {
    pub(crate) done: Work,
    pub(crate) total: Work,
    pub(crate) is_finished: bool,
}

impl Tune {
    /// Reads a tuning file. One with a `[sweep]` is for [`TuneFile`](crate::TuneFile).
    pub fn load(path: &Path, registry: &Registry) -> Result<Self> {
        Self::read(&Setting::read(path)?, registry)
    }

    pub(crate) fn read(settings: &Setting, registry: &Registry) -> Result<Self> {
        Ok(Self { file: file::read(settings, registry)?, options: OpenOptions::default() })
    }

    /// The same tune with another seed, which must be below 2⁶³.
    pub fn with_seed(mut self, seed: u64) -> Result<Self> {
        if !SEED.range.contains(&seed) {
            refuse!("the seed {seed} is too large");
        }
        self.file.plan.setup.seed = seed;
        Ok(self)
    }

    /// Makes [`run`](Self::run) move an earlier folder aside, and not resume it.
    #[must_use]
    pub fn with_fresh(mut self, fresh: bool) -> Self {
        self.options.fresh = fresh;
        self
    }

    /// Makes [`run`](Self::run) resume although an agent's files have changed, and record that.
    #[must_use]
    pub fn with_allow_changed_files(mut self, allow_changed_files: bool) -> Self {
        self.options.allow_changed_files = allow_changed_files;
        self
    }

    /// Its name, which is fit for a folder.
    pub fn name(&self) -> &str {
        &self.file.plan.setup.name
    }

    /// What is worth knowing before it runs. An outside engine is started, to check its options.
    pub fn warnings(&self) -> Vec<String> {
        let (plan, learner) = (&self.file.plan, &self.file.agents.learner);
        let of_engine = learner.check_start().unwrap_or_default();
        let mut warnings =
            Vec::from_iter(of_engine.iter().map(|text| format!("the agent: {text}")));
        // Openings that cannot be drawn are an error of `run`.
        let openings = plan.openings().map_or(u64::MAX, |stream| stream.for_training());
        warnings.extend(plan.method().warnings(&plan.setup, learner, openings));
        warnings
    }

    /// Tunes into `dir`, or resumes there. After each step the folder has the result so far and
    /// `history.csv`.
    pub fn run(
        &self,
        dir: &Path,
        registry: &Registry,
        workers: &Workers,
        report: impl Fn(Progress<'_>) + Sync,
    ) -> Result<Tuned> {
        // Whatever can be refused is refused before the folder is touched.
        let Prepared { request, imported } = self.prepare_for(dir)?;
        for agent in &request.agents {
            if let Err(error) = agent.check_start() {
                refuse!("the agent cannot start: {error}");
            }
        }
        let workers = &workers.for_agents(&request.agents)?;
        let plan = &request.manifest.plan;
        let openings = plan.openings()?.split(plan.method().imported())?;

        let opened = loa_folders::open(dir, request, registry, self.options)?;
        let Opened { folder, stored, manifest: Manifest { plan, .. }, agents } = &opened;
        let agents = Agents { learner: agents[0].clone(), of_match: agents[1].clone() };
        let mut on_disk = OnDisk { folder, plan, learner: &agents.learner };
        let earlier = stored.as_ref().map_or(plan, |stored| &stored.plan);
        let mut state = earlier.read_state(dir).map_err(Error::in_earlier_results)?;
        if plan.last_step() > earlier.last_step() {
            state.reopen();
            on_disk.record(&state)?;
        }
        opened.record()?;
        if let Some(bytes) = imported {
            folder.write(IMPORTED, bytes)?;
        }

        let course = Course { plan, agents: &agents, openings, workers, report: &report };
        course.run(&mut state, &mut on_disk).map_err(|error| match folder.moved_aside() {
            Some(old) => {
                error.within(format!("after the earlier results moved to {}", old.display()))
            }
            None => error,
        })?;
        Ok(Tuned::new(opened.manifest.clone(), state, folder.moved_aside()))
    }

    /// Refuses a folder that [`run`](Self::run) would refuse, but locks and writes nothing.
    pub(crate) fn standing_in(&self, dir: &Path, registry: &Registry) -> Result<Standing> {
        let (mut plan, mut state) = (self.file.plan.clone(), self.file.plan.start());
        if dir.join(MANIFEST).exists() {
            let request = self.prepare_for(dir)?.request;
            let resumed =
                loa_folders::resume(dir, request, registry, self.options.allow_changed_files)?;
            plan = resumed.manifest.plan;
            state = resumed.stored.plan.read_state(dir).map_err(Error::in_earlier_results)?;
            if state.last().number < plan.last_step() {
                state.reopen();
            }
        }
        let sizes = MatchSizes::planned(&plan);
        Ok(Standing {
            done: sizes.work_done(&plan, &state),
            total: sizes.total_work(&plan),
            is_finished: plan.is_finished(&state),
        })
    }

    fn prepare_for(&self, dir: &Path) -> Result<Prepared> {
        let TuningFile { mut plan, agents, data } = self.file.clone();
        // An old folder goes on by its own rules, and those already decide how `data` is read.
        let stored = loa_folders::read::<Manifest>(dir).ok().filter(|_| !self.options.fresh);
        if let Some(stored) = stored {
            let revision = &mut plan.setup.method_revision;
            *revision = stored.plan.setup.method_revision.min(*revision);
        }
        let mut imported = None;
        if !data.is_empty() {
            let held_back = HeldBack::new(&plan.openings()?);
            imported = Some(plan.method.get_mut().import(&data, &plan.setup, held_back)?);
        }
        let request = Request {
            manifest: Manifest { versions: Versions::default(), plan },
            agents: vec![agents.learner, agents.of_match],
        };
        Ok(Prepared { request, imported })
    }
}
