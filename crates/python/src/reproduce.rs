//! Doing a folder's work again, and comparing.

use std::path::{self, PathBuf};

use loa::{Checker, Listener};
use loa_agents::{AgentEntry, PreparedAgent, Registry};
use loa_files::{Contents, Result, Setting, refuse};
use loa_runner::{Manifest, ReproduceOptions};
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
#[derive(IntoPyObject)]
pub(crate) struct Reproduced {
    verdict: String,
    is_complete: bool,
}

/// Checks a folder. `agents` is a table whose key `agents` lists those that the caller supplies.
#[pyfunction]
pub(crate) fn reproduce(
    py: Python<'_>,
    request: Request,
    agents: Source,
    code: Vec<UserCode>,
    monitor: Py<PyAny>,
) -> PyResult<Reproduced> {
    let runtime = Runtime::new(py, code);
    let mut options = ReproduceOptions::default();
    (options.game, options.allow_external) = (request.game, request.allow_external);
    options.agents = named_agents(&agents.read()?, &runtime.registry).map_err(of_library)?;
    let dirs = loa_folders::find_folders(&[path::absolute(&request.dir)?]).map_err(of_library)?;
    request.refuse_idle_keywords(&dirs).map_err(of_library)?;
    let has_engines = dirs.iter().any(|dir| Manifest::read(dir).is_ok_and(|it| has_engines(&it)));
    options.workers = request.options.workers(&runtime, has_engines);

    let monitor = Monitor::new(monitor, &runtime.server.host);
    let checker = Checker { registry: &runtime.registry, options: &options, steps: request.steps };
    runtime.server.run(py, || {
        let (mut lines, mut is_complete) = (Vec::new(), true);
        for dir in &dirs {
            let stage = dir.display().to_string();
            let listener = FolderMonitor { monitor: &monitor, stage: &stage };
            let verdict = checker.check(dir, &listener).map_err(of_library)?;
            is_complete &= verdict.is_complete;
            lines.push(match dirs.len() {
                1 => verdict.text,
                _ => format!("{stage}: {}", verdict.text),
            });
        }
        Ok(Reproduced { verdict: lines.join("\n"), is_complete })
    })
}

fn named_agents(table: &Setting, registry: &Registry) -> Result<Vec<(String, PreparedAgent)>> {
    let mut agents = Vec::new();
    for agent in table.open_table()?.require("agents")?.one_or_more() {
        let entrants = AgentEntry::read(agent, registry)?.expand(registry)?;
        agents.extend(entrants.into_iter().map(|entrant| (entrant.name, entrant.agent)));
    }
    Ok(agents)
}

impl Request {
    fn refuse_idle_keywords(&self, dirs: &[PathBuf]) -> Result<()> {
        let contents = dirs.iter().map(|dir| Contents::of(dir)).collect::<Result<Vec<_>>>()?;
        if self.game.is_some() && !contents.contains(&Contents::Run) {
            refuse!("`game` is for runs, and there is none here");
        }
        if self.steps.is_some() && !contents.contains(&Contents::Tune) {
            refuse!("`steps` is for tunes and trainings, and there is none here");
        }
        Ok(())
    }
}

struct FolderMonitor<'a> {
    monitor: &'a Monitor,
    stage: &'a str,
}

impl Listener for FolderMonitor<'_> {
    fn warn(&self, warning: &str) {
        self.monitor.warn([warning.to_owned()]);
    }

    fn count(&self, done: u64, total: u64, _: &'static str) {
        self.monitor.progress(self.stage, done, Some(total));
    }

    fn follow_tune(&self, progress: loa_tune::Progress<'_>) {
        self.count(progress.games, progress.total, "games");
    }
}
