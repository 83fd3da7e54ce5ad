//! Proving who wins a position.

use std::{path::PathBuf, slice, time::Duration};

use loa_agents::{AgentSpec, Limits};
use loa_runner::Workers;
use loa_solver::{Observer, Progress, Row, SolveFolder, Solver};
use pyo3::prelude::*;

use crate::{
    error::{bad_value, failure, of_library},
    game::Game,
    host::{Exceptions, Server},
    work::Monitor,
};

/// The attributes of `loa._solve._Request`.
#[derive(FromPyObject)]
pub(crate) struct Request {
    game: Game,
    keys: Vec<(String, String)>,
    seconds: Option<f64>,
    nodes: Option<u64>,
    megabytes: usize,
    threads: Option<usize>,
    out: Option<PathBuf>,
    fresh: bool,
}

impl Observer for Monitor {
    fn progress(&self, progress: Progress) {
        Monitor::progress(self, "solving", progress.nodes, None);
    }
}

impl Request {
    fn solver(&self) -> PyResult<Solver> {
        let mut spec = AgentSpec::new("");
        for (key, value) in &self.keys {
            spec = spec.with(key, value.as_str());
        }
        let mut solver =
            Solver::new(spec.to_string().trim_start_matches(':')).map_err(bad_value)?;
        solver.memory = self.megabytes.saturating_mul(1 << 20);
        solver.threads = self.threads.unwrap_or_else(|| Workers::default().threads());
        Ok(solver)
    }

    fn solve(&self, solver: &Solver, limits: &Limits, monitor: &Monitor) -> loa_files::Result<Row> {
        let game = &*self.game.0;
        let Some(dir) = &self.out else {
            return Ok(Row::new(1, game, &solver.solve(game, limits, monitor)));
        };
        let mut folder = SolveFolder::open(dir, self.fresh, solver, slice::from_ref(game))?;
        let row = folder.solve(1, game, limits, monitor)?;
        monitor.warn(
            folder.corrections().iter().map(|it| format!("{it}; the row has been corrected")),
        );
        folder.finish()?;
        Ok(row)
    }
}

/// The position's row of solutions.csv, as JSON.
#[pyfunction]
pub(crate) fn solve(py: Python<'_>, request: Request, monitor: Py<PyAny>) -> PyResult<String> {
    let (solver, server) = (request.solver()?, Server::new(Exceptions::Raised));
    let mut limits = Limits::default().with_stop(server.host.stop.clone());
    limits.nodes = request.nodes;
    limits.movetime = request.seconds.map(Duration::from_secs_f64);
    let monitor = Monitor::new(monitor, &server.host);
    let row = server.run(py, || request.solve(&solver, &limits, &monitor).map_err(of_library))?;
    serde_json::to_string(&row).map_err(failure)
}
