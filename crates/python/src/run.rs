//! Playing into a run's folder, and reading its tables.

use std::{path::PathBuf, sync::Arc, time::Duration};

use loa_agents::Registry;
use loa_plot::Font;
use loa_runner::{Experiment, Format, Run, RunOptions, Workers};
use loa_stats::{Sprt, SprtModel};
use pyo3::prelude::*;

use crate::{
    error::{bad_value, of_run},
    game::start,
    host::{Host, Server},
    kinds::Entrant,
    lanes::Lanes,
};

/// Each game in hand has an outside engine of its own, so fewer are in hand.
const LANES_WITH_ENGINES: usize = 4;

/// The attributes of `loa._runs._Request`.
#[derive(FromPyObject)]
pub(crate) struct Request {
    agents: Vec<Py<Entrant>>,
    format: String,
    games: Option<u64>,
    seed: u64,
    layout: String,
    rules: String,
    plies: Option<u32>,
    book: Option<PathBuf>,
    sprt: Option<(f64, f64)>,
    sprt_model: Option<String>,
    shuffle: bool,
    time_margin: u64,
    random_moves: f64,
    record_moves: bool,
    anchor: Option<String>,
    out: Option<PathBuf>,
    fresh: bool,
    allow_changed_files: bool,
    threads: Option<usize>,
    lanes: usize,
}

impl Request {
    fn experiment(&self, host: &Host, registry: &mut Registry) -> PyResult<Experiment> {
        let game = start(&self.layout, &self.rules)?;
        let format = match self.format.as_str() {
            "selfplay" => Format::SelfPlay,
            "gauntlet" => Format::Gauntlet,
            "adaptive" => Format::Adaptive,
            _ => Format::RoundRobin,
        };
        let mut experiment = (Experiment::new().with_format(format).with_seed(self.seed))
            .with_layout(*game.start())
            .with_rules(*game.rules())
            .with_time_margin(Duration::from_millis(self.time_margin))
            .with_shuffled_book(self.shuffle)
            .with_recorded_moves(self.record_moves)
            .with_random_moves(self.random_moves);
        for entrant in self.agents.iter().map(Py::get) {
            experiment = match &entrant.name {
                Some(name) => {
                    experiment.with_prepared_agent(name, entrant.prepare(host, registry)?)
                }
                None => experiment.with_agent(&entrant.kind, registry),
            }
            .map_err(of_run)?;
        }
        experiment = self.games.into_iter().fold(experiment, Experiment::with_games);
        if let Some((elo0, elo1)) = self.sprt {
            let model = self.sprt_model.as_deref().map_or(Ok(SprtModel::default()), str::parse);
            experiment = experiment
                .with_sprt(Sprt::new(model.map_err(bad_value)?, elo0, elo1).map_err(bad_value)?);
        }
        match &self.book {
            Some(book) => experiment.with_book(book, self.plies).map_err(of_run),
            None => Ok(self.plies.into_iter().fold(experiment, Experiment::with_random_openings)),
        }
    }

    fn play(
        &self,
        host: &Host,
        progress: Arc<Py<PyAny>>,
        warn: Arc<Py<PyAny>>,
    ) -> PyResult<PathBuf> {
        let warn = |warnings: Vec<String>| {
            let warn = warn.clone();
            host.post(move |py| {
                warnings.into_iter().try_for_each(|text| warn.call1(py, (text,)).map(drop))
            });
        };
        let mut registry = loa::registry();
        let experiment = self.experiment(host, &mut registry)?;
        let manifest = experiment.manifest().map_err(of_run)?;
        manifest.check_anchor(self.anchor.as_deref()).map_err(of_run)?;
        let has_engines = manifest.agents().iter().any(|agent| agent.stored().is_external());
        let lanes = if has_engines { self.lanes.min(LANES_WITH_ENGINES) } else { self.lanes };
        let mut options = RunOptions::default();
        (options.fresh, options.allow_changed_files) = (self.fresh, self.allow_changed_files);
        options.workers = self
            .threads
            .map_or_else(Workers::default, Workers::new)
            .with_stop_flag(host.stop.clone());
        if lanes > 1 {
            options.workers = options.workers.with_interleaver(Arc::new(Lanes(lanes)));
        }
        let dir = self.out.clone().unwrap_or_else(|| experiment.default_folder());
        let mut run = Run::open(&experiment, &dir, &registry, &options).map_err(of_run)?;
        warn(run.warnings());
        let show = |now: loa_runner::Progress| {
            let progress = progress.clone();
            host.post(move |py| progress.call1(py, (now.games, now.scheduled)).map(drop));
        };
        show(run.progress());
        show(run.play(show).map_err(of_run)?);
        warn(run.first_forfeits().to_vec());
        let report = loa_runner::report(&dir, self.anchor.as_deref()).map_err(of_run)?;
        warn([report.write(&dir, &Font::default())?, report.warnings()].concat());
        Ok(dir)
    }
}

/// Plays or resumes a run, writes its report, and returns its folder.
#[pyfunction]
pub(crate) fn play(
    py: Python<'_>,
    request: Request,
    progress: Py<PyAny>,
    warn: Py<PyAny>,
) -> PyResult<PathBuf> {
    let (server, progress, warn) = (Server::new(), Arc::new(progress), Arc::new(warn));
    server.run(py, || request.play(&server.host, progress, warn))
}

/// Whether a folder holds self-play, and its standings and pairings as CSV. It writes nothing.
#[pyfunction]
pub(crate) fn tables(
    py: Python<'_>,
    dir: PathBuf,
    anchor: Option<String>,
) -> PyResult<(bool, Vec<u8>, Vec<u8>)> {
    py.detach(|| {
        let report = loa_runner::report(&dir, anchor.as_deref()).map_err(of_run)?;
        let format = loa_runner::Manifest::read(&dir).map_err(of_run)?.format();
        Ok((format == Format::SelfPlay, report.standings_csv()?, report.pairings_csv()?))
    })
}

/// A CSV cell without the apostrophe that kept it from running as a formula.
#[pyfunction]
pub(crate) fn unguard(cell: &str) -> &str {
    loa_records::unguard_cell(cell)
}
