//! `Game`.

use loa_agents::Rng;
use loa_core::{Action, Color, Move, Position, Rules, Square};
use loa_plot::Diagram;
use loa_records::Verdict;
use numpy::PyArrayMethods;
use pyo3::{
    exceptions::PyTypeError,
    prelude::*,
    types::{PyBool, PyString, PyType},
};
use rand::{Rng as _, SeedableRng};

use crate::{
    arrays::{Array, Encoded, PLANES, array, symmetry},
    error::bad_value,
};

/// A game from its start, which accepts only legal moves and knows when it is over.
///
/// `layout` is "standard", "scrambled-eggs", a size from "4x4" to "8x8", or a FEN. `rules` is
/// "standard", "tournament" or "openspiel", with any overrides: "standard:max_plies=200".
/// `moves` are played at once: a list of texts or actions, or one text with spaces between them.
#[pyclass(module = "loa", eq, from_py_object)]
#[derive(Clone)]
pub(crate) struct Game(
    // Boxed, since Python aligns its objects to 16 bytes and a position needs 32.
    pub(crate) Box<loa_core::Game>,
);

const _: () = assert!(align_of::<Game>() <= 16);

impl PartialEq for Game {
    fn eq(&self, Self(other): &Self) -> bool {
        (self.0.start(), self.0.rules(), self.0.moves())
            == (other.start(), other.rules(), other.moves())
    }
}

pub(crate) fn start(layout: &str, rules: &str) -> PyResult<loa_core::Game> {
    let rules: Rules = rules.parse().map_err(bad_value)?;
    Ok(loa_core::Game::new(Position::from_layout(layout).map_err(bad_value)?, rules))
}

pub(crate) fn color_name(color: Color) -> &'static str {
    ["black", "white"][color.index()]
}

/// The legal move for an action, or why there is none.
pub(crate) fn move_for(game: &loa_core::Game, action: i64) -> Result<Move, String> {
    let Some(known) = usize::try_from(action).ok().and_then(Action::new) else {
        return Err(format!("an action is from 0 to {}, not {action}", Action::COUNT - 1));
    };
    match game.outcome() {
        Some(outcome) => Err(format!("the game is over: {outcome}")),
        None => (game.position().move_for(known))
            .map_err(|why| format!("action {action} ({known}) is illegal: {why}")),
    }
}

/// The legal move that some text or an action stands for.
pub(crate) fn read_move(game: &loa_core::Game, given: &Bound<PyAny>) -> PyResult<Move> {
    if let Ok(text) = given.cast::<PyString>() {
        let text = text.to_cow()?;
        return game
            .parse_move(&text)
            .map_err(|why| bad_value(format!("{text:?} is illegal: {why}")));
    }
    match given.extract::<i64>().ok().filter(|_| !given.is_instance_of::<PyBool>()) {
        Some(action) => move_for(game, action).map_err(bad_value),
        None => Err(PyTypeError::new_err(format!(
            "a move is text such as \"b1-b3\" or an action from 0 to 512, not {}",
            given.repr()?
        ))),
    }
}

pub(crate) fn texts(moves: &[Move]) -> Vec<String> {
    moves.iter().map(Move::to_string).collect()
}

/// A seed, or one drawn from a generator of numpy's or of the standard library's.
fn draw_seed(rng: &Bound<PyAny>) -> PyResult<u64> {
    if let Ok(random) = rng.getattr(pyo3::intern!(rng.py(), "random")) {
        return Ok(random.call0()?.extract::<f64>()?.to_bits());
    }
    rng.extract().map_err(|_| {
        PyTypeError::new_err(format!(
            "rng must be a numpy Generator, a random.Random or a seed from 0 up, not {rng:?}"
        ))
    })
}

#[pymethods]
impl Game {
    #[new]
    #[pyo3(signature = (layout = "standard", rules = "standard", moves = None))]
    fn new(layout: &str, rules: &str, moves: Option<Bound<PyAny>>) -> PyResult<Self> {
        let mut game = Self(start(layout, rules)?.into());
        let moves = match moves {
            None => return Ok(game),
            Some(text) if text.is_instance_of::<PyString>() => text.call_method0("split")?,
            Some(moves) => moves,
        };
        for mv in moves.try_iter()? {
            game.play(&mv?)?;
        }
        Ok(game)
    }

    /// The current position, with the plies since a capture and the move number.
    #[getter]
    fn fen(&self) -> String {
        self.0.fen()
    }

    /// A 64-bit hash of the pieces and the side to move, the same on every machine. It leaves out
    /// the history, so equal keys may differ in the repetitions that are coming.
    #[getter]
    fn key(&self) -> u64 {
        self.0.position().key()
    }

    /// The first position, as a FEN.
    #[getter]
    fn layout(&self) -> String {
        self.0.start().short_fen()
    }

    /// The rules in force.
    #[getter]
    fn rules(&self) -> String {
        self.0.rules().to_string()
    }

    /// The number of files, and of ranks.
    #[getter]
    fn size(&self) -> u8 {
        self.0.position().size()
    }

    /// The side to move: "black" or "white".
    #[getter]
    fn turn(&self) -> &'static str {
        color_name(self.0.turn())
    }

    /// The moves played so far.
    #[getter]
    fn moves(&self) -> Vec<String> {
        texts(self.0.moves())
    }

    /// None until the game is over, then "black", "white" or "draw".
    #[getter]
    fn winner(&self) -> Option<&'static str> {
        self.0.outcome().map(|outcome| outcome.winner().map_or("draw", color_name))
    }

    /// None until the game is over, then how it ended, as games.csv says it.
    #[getter]
    fn termination(&self) -> Option<&'static str> {
        self.0.outcome().map(|outcome| Verdict::from(outcome).termination().name())
    }

    /// The legal moves as text: only "pass" for a blocked side, and none once the game is over.
    fn legal_moves(&self) -> Vec<String> {
        texts(&self.0.legal_moves())
    }

    /// The same moves as actions, in the same order.
    fn legal_actions(&self) -> Vec<usize> {
        self.0.legal_moves().iter().map(|mv| mv.action().index()).collect()
    }

    /// The action of a legal move.
    fn to_action(&self, r#move: &Bound<PyAny>) -> PyResult<usize> {
        Ok(read_move(&self.0, r#move)?.action().index())
    }

    /// The text of a legal action.
    fn to_move(&self, action: &Bound<PyAny>) -> PyResult<String> {
        Ok(read_move(&self.0, action)?.to_string())
    }

    /// Plays a move, given as text or as an action. An illegal one raises ValueError with the reason.
    pub(crate) fn play(&mut self, r#move: &Bound<PyAny>) -> PyResult<()> {
        self.0.play(read_move(&self.0, r#move)?).map_err(bad_value)
    }

    /// Plays a copy to its end with uniformly random moves, and returns the result for the side that
    /// is to move now: 1, 0.5 or 0. `rng` is a numpy Generator, a `random.Random` or a seed.
    fn playout(&self, rng: &Bound<PyAny>) -> PyResult<f64> {
        let mut rng = Rng::seed_from_u64(draw_seed(rng)?);
        let mut game = loa_core::Game::clone(&self.0);
        let outcome = loop {
            if let Some(outcome) = game.outcome() {
                break outcome;
            }
            game.play(game.pick_move(|count| rng.random_range(0..count))).map_err(bad_value)?;
        };
        Ok(match outcome.winner() {
            Some(winner) if winner == self.0.turn() => 1.0,
            Some(_) => 0.0,
            None => 0.5,
        })
    }

    /// Takes back the last move, and returns it.
    fn undo(&mut self) -> PyResult<String> {
        self.0.undo().map(|mv| mv.to_string()).ok_or_else(|| bad_value("there is no move to undo"))
    }

    /// float32 [2, size, size]: the mover's pieces and the other side's, by rank and file from a1.
    fn observation<'py>(&self, py: Python<'py>) -> PyResult<Array<'py, f32>> {
        let size = usize::from(self.size());
        // The GIL is kept, or another thread's `play` would find the game borrowed.
        let encoded = Encoded::of(self.size(), [self.0.position()].into_iter());
        let (observations, _) = encoded.into_arrays(py)?;
        observations.reshape(&[PLANES, size, size][..])
    }

    /// bool [513]: which actions are legal.
    fn mask<'py>(&self, py: Python<'py>) -> PyResult<Array<'py, bool>> {
        let mut mask = vec![false; Action::COUNT];
        for action in self.legal_actions() {
            mask[action] = true;
        }
        array(py, mask, &[Action::COUNT])
    }

    /// The whole game under one of the board's eight symmetries, of which 0 is the identity.
    fn transformed(&self, symmetry: i64) -> PyResult<Self> {
        let (symmetry, start) = (self::symmetry(symmetry)?, self.0.start());
        let mut game = loa_core::Game::new(start.transformed(symmetry), *self.0.rules());
        for &mv in self.0.moves() {
            game.play(start.transformed_move(mv, symmetry)).map_err(bad_value)?;
        }
        Ok(Self(game.into()))
    }

    /// An independent copy, with its history.
    fn copy(&self) -> Self {
        self.clone()
    }

    /// The board as an SVG image, with an arrow for the last move.
    fn svg(&self) -> PyResult<String> {
        Ok(Diagram::of_game(&self.0).svg()?)
    }

    fn _repr_svg_(&self) -> PyResult<String> {
        self.svg()
    }

    fn __copy__(&self) -> Self {
        self.clone()
    }

    fn __reduce__<'py>(
        &self,
        py: Python<'py>,
    ) -> (Bound<'py, PyType>, (String, String, Vec<String>)) {
        (py.get_type::<Self>(), (self.layout(), self.rules(), self.moves()))
    }

    fn __repr__(&self) -> String {
        format!("Game({:?}, {:?}, {:?})", self.layout(), self.rules(), self.moves())
    }

    fn __str__(&self) -> String {
        let (position, size) = (self.0.position(), self.size());
        let mut text = String::new();
        for rank in (0..size).rev() {
            text += &(rank + 1).to_string();
            for square in (0..size).filter_map(|file| Square::new(file, rank)) {
                text += match position.piece_at(square) {
                    Some(Color::Black) => " b",
                    Some(Color::White) => " w",
                    None => " .",
                };
            }
            text += "\n";
        }
        let files = &"a b c d e f g h"[..2 * usize::from(size) - 1];
        match self.0.outcome() {
            Some(outcome) => format!("{text}  {files}\n{outcome}"),
            None => format!("{text}  {files}\n{} to move", self.0.turn()),
        }
    }
}
