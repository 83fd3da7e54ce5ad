//! One of an environment's games.

use std::{fmt::Display, mem};

use loa_agents::{Agent, Limits, PreparedAgent, Rng};
use loa_core::{Game, Move};
use loa_files::derive_seed;
use pyo3::prelude::*;
use rand::{Rng as _, RngCore, SeedableRng};

use crate::{
    error::{bad_value, failure},
    game,
};

/// A start is given up after this many games that ended before the caller's first move.
const MOST_ATTEMPTS: usize = 1000;

type Seed = <Rng as SeedableRng>::Seed;

/// What every game of the environment starts from.
#[derive(Clone)]
pub(super) struct Setup {
    pub(super) start: Game,
    pub(super) plies: usize,
    pub(super) opponent: Option<PreparedAgent>,
    pub(super) limits: Limits,
}

pub(super) struct Slot {
    pub(super) game: Game,
    /// The game that ended in the last step, if one did.
    pub(super) ended: Option<Box<Game>>,
    rng: Rng,
    opponent_seed: Seed,
    /// `None` in a copy, until it is next needed.
    pub(super) opponent: Option<Box<dyn Agent>>,
}

/// A slot as it is pickled. An opponent's state cannot be, so it is rebuilt from its seed.
#[derive(FromPyObject, IntoPyObject)]
#[pyo3(from_item_all)]
pub(super) struct SavedSlot {
    game: game::Game,
    ended: Option<game::Game>,
    rng_seed: Seed,
    rng_position: u128,
    opponent_seed: Seed,
}

fn generator(seed: u64, index: usize) -> Rng {
    Rng::seed_from_u64(derive_seed(seed, &["environment"], index as u64))
}

fn opponent_failed(error: impl Display) -> PyErr {
    failure(format!("the opponent failed: {error}"))
}

impl Slot {
    pub(super) fn new(setup: &Setup, seed: u64, index: usize) -> Self {
        let (game, rng) = (setup.start.clone(), generator(seed, index));
        Self { game, ended: None, rng, opponent_seed: Seed::default(), opponent: None }
    }

    /// Plays the next game up to the caller's first move.
    pub(super) fn restart(&mut self, setup: &Setup) -> PyResult<()> {
        for _ in 0..MOST_ATTEMPTS {
            self.game = setup.start.clone();
            for _ in 0..setup.plies {
                let mv = self.game.pick_move(|count| self.rng.random_range(0..count));
                // A game that is over takes no move, and is tried again below.
                let _ = self.game.play(mv);
            }
            if let Some(opponent) = &setup.opponent {
                self.rng.fill_bytes(&mut self.opponent_seed);
                let rng = Rng::from_seed(self.opponent_seed);
                self.opponent = Some(opponent.spawn(rng).map_err(failure)?);
                let moves_first = self.rng.random();
                if moves_first {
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
        let (Some(prepared), None) = (&setup.opponent, self.game.outcome()) else { return Ok(()) };
        let mut opponent = match self.opponent.take() {
            Some(opponent) => opponent,
            None => self.rebuilt_opponent(prepared, setup)?,
        };
        let choice = opponent.choose(&self.game, &setup.limits).map_err(opponent_failed)?;
        self.opponent = Some(opponent);
        self.game.play(choice.mv).map_err(opponent_failed)
    }

    /// The side to move, with the table, tree and generator that its earlier moves left it.
    fn rebuilt_opponent(
        &self,
        prepared: &PreparedAgent,
        setup: &Setup,
    ) -> PyResult<Box<dyn Agent>> {
        let mut opponent = prepared.spawn(Rng::from_seed(self.opponent_seed)).map_err(failure)?;
        // Searches by the clock would not repeat.
        if setup.limits.is_timed() {
            return Ok(opponent);
        }
        let mut earlier = setup.start.clone();
        for (ply, &mv) in self.game.moves().iter().enumerate() {
            if ply >= setup.plies && earlier.turn() == self.game.turn() {
                opponent.choose(&earlier, &setup.limits).map_err(opponent_failed)?;
            }
            earlier.play(mv).map_err(bad_value)?;
        }
        Ok(opponent)
    }

    /// The mover's reward, and whether the game has ended.
    pub(super) fn step(&mut self, setup: &Setup, mv: Move) -> PyResult<(f32, bool)> {
        let mover = self.game.turn();
        self.ended = None;
        self.game.play(mv).map_err(bad_value)?;
        self.reply(setup)?;
        let Some(outcome) = self.game.outcome() else { return Ok((0.0, false)) };
        self.ended = Some(Box::new(mem::replace(&mut self.game, setup.start.clone())));
        self.restart(setup)?;
        let reward = match outcome.winner() {
            Some(winner) if winner == mover => 1.0,
            Some(_) => -1.0,
            None => 0.0,
        };
        Ok((reward, true))
    }

    pub(super) fn save(&self) -> SavedSlot {
        SavedSlot {
            game: game::Game(Box::new(self.game.clone())),
            ended: self.ended.clone().map(game::Game),
            rng_seed: self.rng.get_seed(),
            rng_position: self.rng.get_word_pos(),
            opponent_seed: self.opponent_seed,
        }
    }

    pub(super) fn restore(saved: SavedSlot) -> Self {
        let mut rng = Rng::from_seed(saved.rng_seed);
        rng.set_word_pos(saved.rng_position);
        let (game, ended) = (*saved.game.0, saved.ended.map(|game| game.0));
        Self { game, ended, rng, opponent_seed: saved.opponent_seed, opponent: None }
    }
}
