//! Running a tune, a training or a sweep of them into its folder.

use std::path::{Path, PathBuf};

use loa_files::Result;
use loa_plot::Font;
use loa_tune::{Progress, TuneFile};
use pyo3::prelude::*;

use crate::{
    error::of_library,
    kinds::{Runtime, UserCode},
    settings::Source,
    work::{Monitor, Options},
};

/// Runs or resumes it, and returns its folder.
#[pyfunction]
pub(crate) fn tune(
    py: Python<'_>,
    source: Source,
    code: Vec<UserCode>,
    options: Options,
    monitor: Py<PyAny>,
) -> PyResult<PathBuf> {
    let runtime = Runtime::new(py, code);
    let mut file = TuneFile::read(&source.read()?, &runtime.registry)
        .map_err(of_library)?
        .with_fresh(options.fresh)
        .with_allow_changed_files(options.allow_changed_files);
    if let Some(seed) = options.seed {
        file = file.with_seed(seed).map_err(of_library)?;
    }
    let dir = options.folder(|| Path::new("results").join(file.name()))?;
    let monitor = Monitor::new(monitor, &runtime.server.host);
    let work = || run(&file, &dir, &runtime, &options, &monitor).map_err(of_library);
    runtime.server.run(py, work)?;
    Ok(dir)
}

fn run(
    file: &TuneFile,
    dir: &Path,
    runtime: &Runtime,
    options: &Options,
    monitor: &Monitor,
) -> Result<()> {
    monitor.warn(file.warnings());
    // Whether any opponent is an outside engine is not known here, so it is assumed.
    let (registry, workers) = (&runtime.registry, options.workers(runtime, true));
    let show = |now: Progress| monitor.progress(file.name(), now.games, Some(now.total));
    let font = Font::default();
    let written = match file {
        TuneFile::One(tune) => {
            let tuned = tune.run(dir, registry, &workers, show)?;
            monitor.warn(tuned.warnings());
            if options.report { tuned.write_report(dir, &font) } else { Ok(Vec::new()) }
        }
        TuneFile::Sweep(sweep) => {
            let report = sweep.run(dir, registry, &workers, &font, show)?;
            if options.report { report.write(dir, &font) } else { report.write_tables(dir) }
        }
    };
    monitor.warn(written.map_err(|error| loa_files::Error::unwritable(dir, error))?);
    Ok(())
}
