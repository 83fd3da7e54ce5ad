//! Playing an experiment into its folder.

use std::path::{Path, PathBuf};

use loa_files::{MANIFEST, counted};
use loa_folders::FolderKind;
use loa_plot::Font;
use loa_runner::{Comparison, ComparisonReport, Experiment, Manifest, Progress, Run, RunOptions};
use pyo3::prelude::*;

use crate::{
    error::of_library,
    kinds::{Runtime, UserCode, calls_python},
    settings::Source,
    work::{Monitor, Options},
};

type Result<T> = std::result::Result<T, loa_runner::Error>;

/// Plays or resumes an experiment, or each of its variants, and returns its folder.
#[pyfunction]
pub(crate) fn play(
    py: Python<'_>,
    source: Source,
    code: Vec<UserCode>,
    anchor: Option<String>,
    options: Options,
    monitor: Py<PyAny>,
) -> PyResult<PathBuf> {
    let versioned = code.iter().filter(|code| code.has_version).map(|code| code.name.clone());
    let versioned = versioned.collect();
    let runtime = Runtime::new(py, code);
    let mut experiments = match &source {
        Source::File(path) => Experiment::load(path, &runtime.registry),
        Source::Dict(..) => Experiment::read(&source.read()?, None, &runtime.registry),
    }
    .map_err(of_library)?;
    if let Some(seed) = options.seed {
        experiments = experiments.into_iter().map(|one| one.with_seed(seed)).collect();
    }
    let dir = options.folder(|| experiments[0].default_folder())?;
    let monitor = Monitor::new(monitor, &runtime.server.host);
    let player = Tournament { runtime: &runtime, anchor, options, monitor, versioned };
    runtime.server.run(py, || player.play(&experiments, &dir).map_err(of_library))?;
    Ok(dir)
}

struct Tournament<'a> {
    runtime: &'a Runtime,
    anchor: Option<String>,
    options: Options,
    monitor: Monitor,
    /// The names of the agents whose `version` is the user's word for their code.
    versioned: Vec<String>,
}

impl Tournament<'_> {
    fn play(&self, experiments: &[Experiment], dir: &Path) -> Result<()> {
        let (first, registry) = (&experiments[0], &self.runtime.registry);
        let manifest = first.manifest()?;
        manifest.check_anchor(self.anchor.as_deref())?;
        let folders = Vec::from_iter(experiments.iter().map(|experiment| {
            experiment.variant().map_or_else(|| dir.to_owned(), |name| dir.join(name))
        }));

        let mut options = RunOptions::default();
        options.workers = self.options.workers(self.runtime, has_engines(&manifest));
        options.fresh = self.options.fresh;
        let vouched = self.vouched_changes(&manifest, &folders[0]);
        options.allow_changed_files = self.options.allow_changed_files || !vouched.is_empty();
        let (comparison, mut runs) = if first.variant().is_some() {
            let (comparison, runs) = Comparison::open(experiments, dir, registry, &options)?;
            (Some(comparison), runs)
        } else {
            (None, vec![Run::open(first, dir, registry, &options)?])
        };
        self.monitor.warn(vouched);

        let mut played = 0;
        for (run, folder) in runs.iter_mut().zip(&folders) {
            played += self.finish(run, folder)?.played;
        }
        if played == 0 && manifest.agents().iter().any(|agent| calls_python(agent.kind())) {
            let games = runs.iter().map(|run| run.progress().games).sum();
            self.monitor.warn([format!(
                "nothing new was played: these results are the {} that {} already held. If your \
                 code or its weights have changed since, pass fresh=True or another `version`",
                counted(games, "game"),
                dir.display()
            )]);
        }
        if comparison.is_some() {
            let report = ComparisonReport::read(&folders)?;
            if self.options.report {
                self.monitor.warn(report.write(dir, &Font::default())?);
            } else {
                report.write_tables(dir)?;
            }
        }
        Ok(())
    }

    /// Warnings of the code that has changed in agents that keep their `version`. There are none if
    /// anything else has changed too, since the folder is then refused.
    fn vouched_changes(&self, manifest: &Manifest, dir: &Path) -> Vec<String> {
        let is_resumed = !self.options.fresh && dir.join(MANIFEST).exists();
        let Some(old) = is_resumed.then(|| Manifest::read(dir).ok()).flatten() else {
            return Vec::new();
        };
        let mut warnings = Vec::new();
        let old_agents = old.stored_agents();
        for now in manifest.stored_agents() {
            let then = old_agents.iter().find(|then| then.name == now.name);
            if then.is_none_or(|then| then.stored.changed_files(&now.stored).is_empty()) {
                continue;
            }
            let name = now.name.as_str();
            let is_of = |base: &String| name == base || name.starts_with(&format!("{base}:"));
            if !self.versioned.iter().any(is_of) {
                return Vec::new();
            }
            warnings.push(format!(
                "the code of {name} has changed since it played in {}, but its `version` has not, \
                 so the old games count as its own",
                dir.display()
            ));
        }
        warnings
    }

    /// Plays the games that a run lacks, and writes its tables and report.
    fn finish(&self, run: &mut Run, dir: &Path) -> Result<Progress> {
        self.monitor.warn(run.warnings());
        let name = run.manifest().name().to_owned();
        let show = |now: Progress| self.monitor.progress(&name, now.games, Some(now.scheduled));
        show(run.progress());
        let progress = run.play(show)?;
        self.monitor.warn(run.first_forfeits().to_vec());

        let report = loa_runner::report(dir, self.anchor.as_deref())?;
        if self.options.report {
            self.monitor.warn(report.write(dir, &Font::default()).map_err(unwritable(dir))?);
        } else {
            report.write_tables(dir).map_err(unwritable(dir))?;
        }
        self.monitor.warn(report.warnings());
        Ok(progress)
    }
}

fn unwritable(dir: &Path) -> impl Fn(std::io::Error) -> loa_runner::Error {
    move |error| loa_runner::Error::unwritable(dir, error)
}

pub(crate) fn has_engines(manifest: &Manifest) -> bool {
    manifest.agents().iter().any(|agent| agent.is_external() && !calls_python(agent.kind()))
}
