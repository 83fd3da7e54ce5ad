//! `VectorEnv`.

mod games;
mod slot;

use std::{ops::RangeInclusive, path::Path, sync::Mutex};

use loa_core::{Color, Ending};
use pyo3::{
    prelude::*,
    types::{PyDict, PyTuple},
};

use self::{
    games::Games,
    slot::{SavedSlot, Setup, Slot},
};
use crate::{
    agent::try_lock,
    arrays::{Array, Observations, array, observe},
    error::{bad_value, failure},
    fork::PerProcess,
    game::{Game, start},
    host::{Exceptions, Server},
    kinds::Runtime,
};

const BUSY: &str = "another thread is stepping this VectorEnv; \
    give each thread its own, or share it under a lock";

/// `count` games, stepped together in numpy arrays.
///
/// Without an `opponent` the caller plays both sides. With one, such as "alphabeta:depth=2", each
/// game's colours are drawn by the seed, and the opponent replies within the step, on `threads`
/// threads (every core by default). Each game begins with `plies` random moves.
///
/// A copy, a pickle or a forked child goes on as the original would.
#[pyclass(module = "loa", frozen)]
pub(crate) struct VectorEnv {
    keywords: Keywords,
    server: Server,
    games: Mutex<PerProcess<Games>>,
}

/// The constructor's, as a copy needs them. The seed is in the games' own state.
#[derive(Clone, IntoPyObject)]
struct Keywords {
    layout: String,
    rules: String,
    plies: usize,
    opponent: Option<String>,
    threads: Option<usize>,
}

type Step<'py> = (Array<'py, f32>, Array<'py, bool>, Array<'py, f32>, Array<'py, bool>);

fn within(name: &str, value: i64, range: RangeInclusive<i64>) -> PyResult<usize> {
    if !range.contains(&value) {
        let (least, most) = range.into_inner();
        return Err(bad_value(format!("{name} must be from {least} to {most}, not {value}")));
    }
    Ok(value as usize)
}

impl VectorEnv {
    fn with_games<T>(&self, work: impl FnOnce(&mut Games) -> PyResult<T>) -> PyResult<T> {
        work(try_lock(&self.games, BUSY)?.get(Games::after_fork)?)
    }

    fn each<T>(&self, read: impl Fn(&Slot) -> T) -> PyResult<Vec<T>> {
        self.with_games(|games| Ok(games.slots.iter().map(read).collect()))
    }
}

#[pymethods]
impl VectorEnv {
    #[new]
    #[pyo3(signature = (count, *, seed = 0, layout = "standard", rules = "standard", plies = 0, opponent = None, threads = None))]
    #[expect(clippy::too_many_arguments, reason = "they are Python's keywords")]
    fn new(
        py: Python<'_>,
        count: i64,
        seed: u64,
        layout: &str,
        rules: &str,
        plies: i64,
        opponent: Option<&str>,
        threads: Option<i64>,
    ) -> PyResult<Self> {
        let count = within("count", count, 1..=1 << 20)?;
        let keywords = Keywords {
            layout: layout.to_owned(),
            rules: rules.to_owned(),
            plies: within("plies", plies, 0..=100)?,
            opponent: opponent.map(str::to_owned),
            threads: threads.map(|threads| within("threads", threads, 1..=4096)).transpose()?,
        };
        let Runtime { server, registry, .. } = Runtime::with_scripts(py, Exceptions::Raised);
        let prepare = |text: &str| registry.prepare(&text.parse()?, Path::new(""));
        let opponent = opponent.map(prepare).transpose().map_err(bad_value)?;
        let limits = opponent.as_ref().map(|it| it.limits().clone()).unwrap_or_default();
        let setup = Setup {
            start: start(layout, rules)?,
            plies: keywords.plies,
            opponent,
            limits: limits.with_stop(server.host.stop.clone()),
        };
        let slots = (0..count).map(|index| Slot::new(&setup, seed, index)).collect();
        let games = Games::new(setup, slots, keywords.threads)?;
        Ok(Self { keywords, server, games: Mutex::new(PerProcess::new(games)) })
    }

    /// Starts every game anew, and returns (observations, masks).
    ///
    /// They are float32 [n, 2, size, size], from the side to move, and bool [n, 513]. With a `seed`
    /// the games are those of a new environment with that seed.
    #[pyo3(signature = (seed = None))]
    fn reset<'py>(&self, py: Python<'py>, seed: Option<u64>) -> PyResult<Observations<'py>> {
        let restart = |index, slot: &mut Slot, setup: &Setup| {
            if let Some(seed) = seed {
                *slot = Slot::new(setup, seed, index);
            }
            slot.ended = None;
            slot.restart(setup)
        };
        let (_, observations) =
            self.with_games(|games| games.advance(py, &self.server, restart))?;
        Ok(observations)
    }

    /// Plays an action in each game, and returns (observations, masks, rewards, done). Later steps leave them alone.
    ///
    /// A reward is 1, -1 or 0 for the side that took the action. A game that ends is replaced at
    /// once: where `done` is true, the observation is the first of the next game, and `truncated`,
    /// `final_observations` and `final_games` describe the old one. If any action is illegal,
    /// ValueError names it and no game changes.
    fn step<'py>(&self, actions: &Bound<'py, PyAny>) -> PyResult<Step<'py>> {
        let py = actions.py();
        let (results, (observations, masks)) = self.with_games(|games| {
            if !games.is_ready {
                return Err(failure("call reset() first, and again after an interruption"));
            }
            let moves = games.moves_for(actions)?;
            games.advance(py, &self.server, |index, slot, setup| slot.step(setup, moves[index]))
        })?;
        let shape = [results.len()];
        let (rewards, done) = results.into_iter().unzip();
        Ok((observations, masks, array(py, rewards, &shape)?, array(py, done, &shape)?))
    }

    /// uint8 [n]: 0 where Black is to move, and 1 where White is.
    #[getter]
    fn turns<'py>(&self, py: Python<'py>) -> PyResult<Array<'py, u8>> {
        let turns = self.each(|slot| u8::from(slot.game.turn() == Color::White))?;
        let shape = [turns.len()];
        array(py, turns, &shape)
    }

    /// bool [n]: where the last step's game was cut off by `max_plies`, and not decided or drawn.
    #[getter]
    fn truncated<'py>(&self, py: Python<'py>) -> PyResult<Array<'py, bool>> {
        let ending = |slot: &Slot| Some(slot.ended.as_ref()?.outcome()?.ending());
        let truncated = self.each(|slot| ending(slot) == Some(Ending::MoveLimit))?;
        let shape = [truncated.len()];
        array(py, truncated, &shape)
    }

    /// float32 [n, 2, size, size]: the last step's observations, but with the last board of each
    /// game that ended in it, from the side that would have moved next.
    #[getter]
    fn final_observations<'py>(&self, py: Python<'py>) -> PyResult<Array<'py, f32>> {
        let positions =
            self.each(|slot| *slot.ended.as_deref().unwrap_or(&slot.game).position())?;
        Ok(observe(py, positions[0].size(), positions.iter())?.0)
    }

    /// Each game that ended in the last step, with its `winner` and `termination`, and None for the others.
    fn final_games(&self) -> PyResult<Vec<Option<Game>>> {
        self.each(|slot| slot.ended.clone().map(Game))
    }

    /// A copy of each game as it stands.
    fn games(&self) -> PyResult<Vec<Game>> {
        self.each(|slot| Game(Box::new(slot.game.clone())))
    }

    fn __len__(&self) -> PyResult<usize> {
        self.with_games(|games| Ok(games.slots.len()))
    }

    fn __getnewargs_ex__<'py>(
        &self,
        py: Python<'py>,
    ) -> PyResult<(Bound<'py, PyTuple>, Bound<'py, PyDict>)> {
        Ok((PyTuple::new(py, [self.__len__()?])?, self.keywords.clone().into_pyobject(py)?))
    }

    fn __getstate__(&self) -> PyResult<(bool, Vec<SavedSlot>)> {
        self.with_games(|games| Ok((games.is_ready, games.slots.iter().map(Slot::save).collect())))
    }

    fn __setstate__(&self, state: (bool, Vec<SavedSlot>)) -> PyResult<()> {
        let (is_ready, slots) = state;
        self.with_games(|games| {
            if slots.len() != games.slots.len() {
                return Err(bad_value("the state is of another number of games"));
            }
            (games.is_ready, games.slots) =
                (is_ready, slots.into_iter().map(Slot::restore).collect());
            Ok(())
        })
    }
}
