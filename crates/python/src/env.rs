//! `VectorEnv`.

use std::path::Path;

use loa_agents::{Agent, Limits, PreparedAgent, Rng};
use loa_core::{Color, Move};
use loa_files::derive_seed;
use numpy::{PyReadonlyArray1, PyUntypedArray, PyUntypedArrayMethods, prelude::*};
use pyo3::{exceptions::PyTypeError, prelude::*};
use rand::{Rng as _, SeedableRng};
use rayon::{ThreadPool, prelude::*};

use crate::{
    arrays::{Array, Observations, array, observe},
    error::{bad_value, failure},
    game::{Game, move_for, start},
    host::{STACK_BYTES, Server},
};

const MOST_GAMES: i64 = 1 << 20;
const MOST_PLIES: i64 = 100;
/// A start is given up after this many games that ended before the caller's first move.
const MOST_ATTEMPTS: usize = 1000;

/// What every game of the environment starts from.
struct Setup {
    start: loa_core::Game,
    plies: i64,
    opponent: Option<PreparedAgent>,
    limits: Limits,
}

struct Slot {
    game: loa_core::Game,
    rng: Rng,
    opponent: Option<Box<dyn Agent>>,
}

/// `count` games, stepped together in numpy arrays.
///
/// Without an `opponent` the caller plays both sides. With one, such as "alphabeta:depth=2", each
/// game's colours are drawn by the seed, and the opponent replies within the step, on `threads`
/// threads (every core by default). Each game begins with `plies` random moves.
#[pyclass(module = "loa")]
pub(crate) struct VectorEnv {
    setup: Box<Setup>,
    /// The mutex only makes it `Sync`; Python's borrow check is what keeps two steps apart.
    slots: std::sync::Mutex<Vec<Slot>>,
    server: Server,
    /// Only an opponent gives enough work for threads.
    pool: Option<ThreadPool>,
    is_ready: bool,
}

// Python aligns its objects no further.
const _: () = assert!(align_of::<VectorEnv>() <= 16);

type Step<'py> = (Array<'py, f32>, Array<'py, bool>, Array<'py, f32>, Array<'py, bool>);

fn generator(seed: u64, slot: usize) -> Rng {
    Rng::seed_from_u64(derive_seed(seed, &["environment"], slot as u64))
}

impl Slot {
    fn restart(&mut self, setup: &Setup) -> PyResult<()> {
        for _ in 0..MOST_ATTEMPTS {
            self.game = setup.start.clone();
            for _ in 0..setup.plies {
                // A game that is over takes no move, and is tried again below.
                let _ =
                    self.game.play(self.game.pick_move(|count| self.rng.random_range(0..count)));
            }
            if let Some(opponent) = &setup.opponent {
                self.opponent =
                    Some(opponent.spawn(Rng::from_rng(&mut self.rng)).map_err(failure)?);
                if self.rng.random() {
                    self.reply(setup)?;
                }
            }
            if self.game.outcome().is_none() {
                return Ok(());
            }
        }
        Err(bad_value(
            "every game is over before the first action; use fewer `plies`, or another layout",
        ))
    }

    fn reply(&mut self, setup: &Setup) -> PyResult<()> {
        let Some(opponent) = self.opponent.as_mut().filter(|_| self.game.outcome().is_none())
        else {
            return Ok(());
        };
        let fault =
            |error: &dyn std::fmt::Display| failure(format!("the opponent failed: {error}"));
        let choice = opponent.choose(&self.game, &setup.limits).map_err(|error| fault(&error))?;
        self.game.play(choice.mv).map_err(|error| fault(&error))
    }

    /// The mover's reward, and whether the game has ended.
    fn step(&mut self, setup: &Setup, mv: Move) -> PyResult<(f32, bool)> {
        let mover = self.game.turn();
        self.game.play(mv).map_err(bad_value)?;
        self.reply(setup)?;
        let Some(outcome) = self.game.outcome() else { return Ok((0.0, false)) };
        self.restart(setup)?;
        Ok((outcome.winner().map_or(0.0, |winner| if winner == mover { 1.0 } else { -1.0 }), true))
    }
}

impl VectorEnv {
    fn slots(&mut self) -> &mut Vec<Slot> {
        self.slots.get_mut().expect("it is never locked")
    }

    /// Does `work` on each game without the GIL, and observes them all.
    fn each<'py, T: Send>(
        &mut self,
        py: Python<'py>,
        work: impl Fn(usize, &mut Slot, &Setup) -> PyResult<T> + Sync,
    ) -> PyResult<(Vec<T>, Observations<'py>)> {
        let Self { setup, slots, server, pool, is_ready } = self;
        let (slots, setup) = (slots.get_mut().expect("it is never locked"), &**setup);
        let work = |(index, slot)| match setup.limits.is_stopped() {
            true => Err(failure("it was interrupted")),
            false => work(index, slot, setup),
        };
        // An interruption leaves some games stepped and others not.
        *is_ready = false;
        let done: Vec<T> = match pool {
            Some(pool) => server
                .run(py, || pool.install(|| slots.par_iter_mut().enumerate().map(work).collect())),
            None => py.detach(|| slots.iter_mut().enumerate().map(work).collect()),
        }?;
        *is_ready = true;
        let positions = slots.iter_mut().map(|slot| slot.game.position());
        Ok((done, observe(py, setup.start.position().size(), positions)?))
    }

    /// Checks every action before any is played.
    fn moves_for(&mut self, actions: &Bound<PyAny>) -> PyResult<Vec<Move>> {
        let actions = actions
            .py()
            .import("numpy")?
            .call_method1("asarray", (actions,))?
            .cast_into::<PyUntypedArray>()?;
        let slots = self.slots();
        if !b"iu".contains(&actions.dtype().kind()) {
            return Err(PyTypeError::new_err(format!(
                "actions must be integers, not {}",
                actions.dtype()
            )));
        }
        if actions.shape() != [slots.len()] {
            return Err(bad_value(format!(
                "actions must have the shape [{}], not {:?}",
                slots.len(),
                actions.shape()
            )));
        }
        let wide: PyReadonlyArray1<i64> = actions.call_method1("astype", ("int64",))?.extract()?;
        let wide = wide.as_slice()?;
        let checked = |(index, (slot, &action)): (usize, (&mut Slot, &i64))| {
            move_for(&slot.game, action).map_err(|why| bad_value(format!("game {index}: {why}")))
        };
        actions.py().detach(move || slots.iter_mut().zip(wide).enumerate().map(checked).collect())
    }
}

#[pymethods]
impl VectorEnv {
    #[new]
    #[pyo3(signature = (count, *, seed = 0, layout = "standard", rules = "standard", plies = 0, opponent = None, threads = None))]
    fn new(
        count: i64,
        seed: u64,
        layout: &str,
        rules: &str,
        plies: i64,
        opponent: Option<&str>,
        threads: Option<i64>,
    ) -> PyResult<Self> {
        let limits = [
            ("count", count, 1, MOST_GAMES),
            ("plies", plies, 0, MOST_PLIES),
            ("threads", threads.unwrap_or(1), 1, 4096),
        ];
        if let Some((name, value, least, most)) =
            limits.into_iter().find(|it| !(it.2..=it.3).contains(&it.1))
        {
            return Err(bad_value(format!("{name} must be from {least} to {most}, not {value}")));
        }
        let prepare = |text: &str| loa::registry().prepare(&text.parse()?, Path::new(""));
        let (opponent, server) =
            (opponent.map(prepare).transpose().map_err(bad_value)?, Server::new());
        let limits = opponent.as_ref().map(|it| it.limits().clone()).unwrap_or_default();
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads.unwrap_or(0) as usize)
            .stack_size(STACK_BYTES);
        let pool = opponent.is_some().then(|| pool.build()).transpose().map_err(failure)?;
        let setup = Setup {
            start: start(layout, rules)?,
            plies,
            opponent,
            limits: limits.with_stop(server.host.stop.clone()),
        };
        let slot =
            |index| Slot { game: setup.start.clone(), rng: generator(seed, index), opponent: None };
        let slots = Vec::from_iter((0..count as usize).map(slot)).into();
        Ok(Self { setup: setup.into(), slots, server, pool, is_ready: false })
    }

    /// Starts every game anew, and returns (observations, masks).
    ///
    /// They are float32 [n, 2, size, size], from the side to move, and bool [n, 513]. With a `seed`
    /// the games are those of a new environment with that seed.
    #[pyo3(signature = (seed = None))]
    fn reset<'py>(&mut self, py: Python<'py>, seed: Option<u64>) -> PyResult<Observations<'py>> {
        let (_, batch) = self.each(py, |index, slot, setup| {
            seed.into_iter().for_each(|seed| slot.rng = generator(seed, index));
            slot.restart(setup)
        })?;
        Ok(batch)
    }

    /// Plays an action in each game, and returns (observations, masks, rewards, done). Later steps leave them alone.
    ///
    /// A reward is 1, -1 or 0 for the side that took the action. A game that ends is replaced at
    /// once: where `done` is true, the observation is the first of the next game. If any action is
    /// illegal, ValueError names it and no game changes.
    fn step<'py>(&mut self, actions: &Bound<'py, PyAny>) -> PyResult<Step<'py>> {
        if !self.is_ready {
            return Err(failure("call reset() first, and again after an interruption"));
        }
        let (py, moves) = (actions.py(), self.moves_for(actions)?);
        let (results, batch) =
            self.each(py, |index, slot, setup| slot.step(setup, moves[index]))?;
        let ((observations, masks), (rewards, done)) = (batch, results.into_iter().unzip());
        Ok((
            observations,
            masks,
            array(py, rewards, &[moves.len()])?,
            array(py, done, &[moves.len()])?,
        ))
    }

    /// uint8 [n]: 0 where Black is to move, and 1 where White is.
    #[getter]
    fn turns<'py>(&mut self, py: Python<'py>) -> PyResult<Array<'py, u8>> {
        let turns = Vec::from_iter(
            self.slots().iter().map(|slot| u8::from(slot.game.turn() == Color::White)),
        );
        array(py, turns, &[self.__len__()])
    }

    /// A copy of each game as it stands.
    fn games(&mut self) -> Vec<Game> {
        self.slots().iter().map(|slot| Game(slot.game.clone().into())).collect()
    }

    fn __len__(&mut self) -> usize {
        self.slots().len()
    }
}
