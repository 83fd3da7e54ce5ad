//! Doing a folder's work again, and comparing.

use std::path::{self, Path, PathBuf};

use loa_agents::AgentEntry;
use loa_files::{Contents, Result, refuse};
use loa_runner::{Manifest, ReproduceOptions, Reproduction};
use pyo3::prelude::*;

use crate::{
    error::of_library,
    kinds::{Runtime, UserCode},
    run::has_engines,
    settings::Source,
    work::{Monitor, Options},
};

/// The attributes of `loa._reproduce._Request`.
#[derive(FromPyObject)]
pub(crate) struct Request {
    dir: PathBuf,
    game: Option<u64>,
    steps: Option<usize>,
    allow_external: bool,
    options: Options,
}

/// The fields of `loa.Reproduced`.
#[derive(Default, IntoPyObject)]
pub(crate) struct Counts {
    identical: u64,
    legal: u64,
    steps: usize,
    matches: usize,
}

/// Checks a folder. `agents` is a table whose key `agents` lists those that the caller supplies.
#[pyfunction]
pub(crate) fn reproduce(
    py: Python<'_>,
    request: Request,
    agents: Source,
    code: Vec<UserCode>,
    monitor: Py<PyAny>,
) -> PyResult<Counts> {
    let runtime = Runtime::new(py, code);
    let mut options = ReproduceOptions::default();
    (options.game, options.allow_external) = (request.game, request.allow_external);
    let agents = agents.read()?;
    let agents = agents.open_table().and_then(|table| table.require("agents"));
    for agent in agents.map_err(of_library)?.one_or_more() {
        let entry = AgentEntry::read(agent, &runtime.registry).map_err(of_library)?;
        for entrant in entry.expand(&runtime.registry).map_err(of_library)? {
            options.agents.push((entrant.name, entrant.agent));
        }
    }
    let dir = path::absolute(&request.dir)?;
    let monitor = Monitor::new(monitor, &runtime.server.host);
    let counts = Counts::default();
    let mut check = Check { runtime: &runtime, request, options, monitor, counts };
    runtime.server.run(py, || check.folder(&dir).map_err(of_library))?;
    Ok(check.counts)
}

struct Check<'a> {
    runtime: &'a Runtime,
    request: Request,
    options: ReproduceOptions,
    monitor: Monitor,
    counts: Counts,
}

impl Check<'_> {
    fn folder(&mut self, dir: &Path) -> Result<()> {
        match Contents::of(dir)? {
            Contents::Run => self.run(dir),
            Contents::Tune => self.tune(dir),
            other if other.members().is_empty() => {
                refuse!(
                    "{} holds {}, which has no games to play again",
                    dir.display(),
                    other.noun()
                )
            }
            other => other.members().iter().try_for_each(|member| self.folder(member)),
        }
    }

    fn run(&mut self, dir: &Path) -> Result<()> {
        if self.request.steps.is_some() {
            refuse!("`steps` is for tunes and trainings; use `game`");
        }
        let manifest = Manifest::read(dir)?;
        self.options.workers = self.request.options.workers(self.runtime, has_engines(&manifest));
        let reproduction = Reproduction::open(dir, &self.runtime.registry, &self.options)?;
        self.monitor.warn(reproduction.warnings());
        let total = if self.options.game.is_some() { 1 } else { manifest.scheduled_games() };
        let checked = reproduction.check(|so_far| {
            self.monitor.progress(manifest.name(), so_far.identical + so_far.legal, Some(total));
        })?;
        self.counts.identical += checked.identical;
        self.counts.legal += checked.legal;
        Ok(())
    }

    fn tune(&mut self, dir: &Path) -> Result<()> {
        if self.options.game.is_some() {
            refuse!("a tune or training keeps no games; use `steps`, not `game`");
        }
        self.options.workers = self.request.options.workers(self.runtime, false);
        let (registry, stage) = (&self.runtime.registry, dir.display().to_string());
        let show =
            |now: loa_tune::Progress| self.monitor.progress(&stage, now.games, Some(now.total));
        let same = loa_tune::reproduce(dir, self.request.steps, registry, &self.options, show)?;
        if same.rest_is_not_reproducible {
            self.monitor.warn([format!(
                "not all of {stage} is reproducible: an agent has a clock, or code that it does not hold"
            )]);
        }
        self.counts.steps += same.steps;
        self.counts.matches += same.matches;
        Ok(())
    }
}
