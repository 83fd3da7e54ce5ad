//! All of an environment's games, and the threads that step them.

use std::mem;

use loa_core::Move;
use numpy::{PyReadonlyArray1, PyUntypedArray, PyUntypedArrayMethods, prelude::*};
use pyo3::{exceptions::PyTypeError, prelude::*};
use rayon::{ThreadPool, ThreadPoolBuilder, prelude::*};

use super::slot::{Setup, Slot};
use crate::{
    agent::prepared_again,
    arrays::{Observations, observe},
    error::{bad_value, failure},
    game::move_for,
    host::{STACK_BYTES, Server},
};

pub(super) struct Games {
    pub(super) setup: Setup,
    pub(super) slots: Vec<Slot>,
    /// False before the first reset, and after an interruption, which steps only some of the games.
    pub(super) is_ready: bool,
    /// Only an opponent gives enough work for threads.
    pool: Option<ThreadPool>,
}

impl Games {
    /// No `threads` means one for each core.
    pub(super) fn new(setup: Setup, slots: Vec<Slot>, threads: Option<usize>) -> PyResult<Self> {
        let pool =
            ThreadPoolBuilder::new().num_threads(threads.unwrap_or(0)).stack_size(STACK_BYTES);
        let pool = setup.opponent.is_some().then(|| pool.build()).transpose().map_err(failure)?;
        Ok(Self { setup, slots, is_ready: false, pool })
    }

    /// The same games, with threads and outside engines of this process's own.
    pub(super) fn after_fork(&mut self) -> PyResult<Self> {
        let opponent = self.setup.opponent.as_ref().map(prepared_again).transpose()?;
        let threads = self.pool.as_ref().map(ThreadPool::current_num_threads);
        let mut games = Self::new(Setup { opponent, ..self.setup.clone() }, Vec::new(), threads)?;
        (games.slots, games.is_ready) = (mem::take(&mut self.slots), self.is_ready);
        if games.setup.opponent.as_ref().is_some_and(|opponent| opponent.is_external()) {
            games.slots.iter_mut().for_each(|slot| mem::forget(slot.opponent.take()));
        }
        Ok(games)
    }

    pub(super) fn size(&self) -> u8 {
        self.setup.start.position().size()
    }

    /// Does `work` on each game without the GIL, and observes them all.
    pub(super) fn advance<'py, T: Send>(
        &mut self,
        py: Python<'py>,
        server: &Server,
        work: impl Fn(usize, &mut Slot, &Setup) -> PyResult<T> + Sync,
    ) -> PyResult<(Vec<T>, Observations<'py>)> {
        let size = self.size();
        let Self { setup, slots, is_ready, pool } = self;
        let work = |(index, slot)| match setup.limits.is_stopped() {
            true => Err(failure("it was interrupted")),
            false => work(index, slot, setup),
        };
        *is_ready = false;
        let done: Vec<T> = match pool {
            Some(pool) => server
                .run(py, || pool.install(|| slots.par_iter_mut().enumerate().map(work).collect())),
            None => py.detach(|| slots.iter_mut().enumerate().map(work).collect()),
        }?;
        *is_ready = true;
        Ok((done, observe(py, size, slots.iter_mut().map(|slot| slot.game.position()))?))
    }

    /// Checks every action before any is played.
    pub(super) fn moves_for(&mut self, actions: &Bound<PyAny>) -> PyResult<Vec<Move>> {
        let py = actions.py();
        let actions = py.import("numpy")?.call_method1("asarray", (actions,))?;
        let actions = actions.cast_into::<PyUntypedArray>()?;
        if !b"iu".contains(&actions.dtype().kind()) {
            let problem = format!("actions must be integers, not {}", actions.dtype());
            return Err(PyTypeError::new_err(problem));
        }
        let (count, shape) = (self.slots.len(), actions.shape());
        if shape != [count] {
            return Err(bad_value(format!("actions must have the shape [{count}], not {shape:?}")));
        }
        let actions: PyReadonlyArray1<i64> =
            actions.call_method1("astype", ("int64",))?.extract()?;
        let games = self.slots.iter_mut().zip(actions.as_slice()?).enumerate();
        let moves = games.map(|(index, (slot, &action))| {
            move_for(&slot.game, action).map_err(|why| bad_value(format!("game {index}: {why}")))
        });
        py.detach(|| moves.collect())
    }
}
