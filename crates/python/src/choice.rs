//! A `Choice` on its way to Python or from it.

use std::{cmp::Reverse, collections::BTreeMap};

use loa_agents::{Child, Choice, Score, points_for};
use loa_core::{Game, Move};
use pyo3::{prelude::*, types::PyDict};

use crate::{
    error::bad_value,
    game::{self, read_move, texts},
};

/// The attributes of a `loa.Choice`, whose constructor has checked their ranges.
#[derive(FromPyObject)]
struct Given<'py> {
    #[pyo3(attribute("_given"))]
    mv: Bound<'py, PyAny>,
    score: Option<f64>,
    win_in: Option<u32>,
    loss_in: Option<u32>,
    depth: Option<u32>,
    nodes: Option<u64>,
    line: Vec<Bound<'py, PyAny>>,
    visits: Bound<'py, PyDict>,
    policy: Bound<'py, PyDict>,
}

/// What the function `name` returned in this game: a move, an action or a `loa.Choice`.
pub(crate) fn read_answer(name: &str, game: &Game, answer: &Bound<PyAny>) -> PyResult<Choice> {
    let py = answer.py();
    let choice = match answer.hasattr("_given")? {
        true => read_choice(game, &answer.extract()?),
        false => read_move(game, answer).map(Choice::from),
    };
    choice.map_err(|error| placed(py, &error, &format!("{name}, in {}", game.fen())))
}

/// The same exception, with `place` in front of its message.
fn placed(py: Python<'_>, error: &PyErr, place: &str) -> PyErr {
    PyErr::from_type(error.get_type(py), format!("{place}: {}", error.value(py)))
}

fn read_choice(game: &Game, given: &Given) -> PyResult<Choice> {
    let py = given.mv.py();
    let mut choice = Choice::from(read_move(game, &given.mv)?);
    choice.score = match (given.win_in, given.loss_in) {
        (Some(plies), _) => Some(Score::WinIn(plies)),
        (_, Some(plies)) => Some(Score::LossIn(plies)),
        _ => given.score.map(|score| Score::Points(points_for(score))),
    };
    (choice.depth, choice.nodes) = (given.depth, given.nodes);
    choice.line = read_line(game, &given.line).map_err(|error| placed(py, &error, "its line"))?;
    if choice.line.first().is_some_and(|&first| first != choice.mv) {
        let problem = format!("its line must start with its move, {}", choice.mv);
        return Err(bad_value(problem));
    }
    choice.visits =
        by_move(game, &given.visits).map_err(|error| placed(py, &error, "its visits"))?;
    choice.visits.retain(|&(_, count)| count > 0);
    choice.policy =
        by_move(game, &given.policy).map_err(|error| placed(py, &error, "its policy"))?;
    Ok(choice)
}

fn by_move<'py, T: FromPyObjectOwned<'py>>(
    game: &Game,
    dict: &Bound<'py, PyDict>,
) -> PyResult<Vec<(Move, T)>> {
    let mut entries = Vec::new();
    for (mv, value) in dict {
        let mv = read_move(game, &mv)?;
        if entries.iter().any(|&(earlier, _)| earlier == mv) {
            return Err(bad_value(format!("{mv} is given twice")));
        }
        entries.push((mv, value.extract().map_err(Into::into)?));
    }
    Ok(entries)
}

fn read_line(game: &Game, line: &[Bound<PyAny>]) -> PyResult<Vec<Move>> {
    let mut ahead = game::Game(Box::new(game.clone()));
    for mv in line {
        ahead.play(mv)?;
    }
    Ok(ahead.0.moves()[game.moves().len()..].to_vec())
}

/// What `loa.Choice._of` takes.
#[derive(IntoPyObject)]
pub(crate) struct ChoiceFields {
    #[pyo3(item("move"))]
    mv: String,
    action: usize,
    score: Option<f64>,
    win_in: Option<u32>,
    loss_in: Option<u32>,
    depth: Option<u32>,
    nodes: Option<u64>,
    line: Vec<String>,
    visits: BTreeMap<usize, u32>,
    policy: BTreeMap<usize, f32>,
    tree: Vec<TreeRow>,
}

/// A row of `loa.Choice.tree`.
#[derive(IntoPyObject)]
struct TreeRow {
    path: String,
    depth: usize,
    #[pyo3(item("move"))]
    mv: String,
    visits: u32,
    q: f32,
    prior: f32,
}

/// Adds each of the children that `path` leads to, followed by its own.
fn add_rows(rows: &mut Vec<TreeRow>, path: &mut Vec<Move>, mut children: Vec<Child>) {
    children.sort_by_key(|child| Reverse(child.visits));
    for Child { mv, visits, q, prior, children, .. } in children {
        path.push(mv);
        let (text, depth) = (texts(path).join(" "), path.len());
        rows.push(TreeRow { path: text, depth, mv: mv.to_string(), visits, q, prior });
        add_rows(rows, path, children);
        path.pop();
    }
}

impl From<Choice> for ChoiceFields {
    fn from(choice: Choice) -> Self {
        let (win_in, loss_in) = match choice.score {
            Some(Score::WinIn(plies)) => (Some(plies), None),
            Some(Score::LossIn(plies)) => (None, Some(plies)),
            _ => (None, None),
        };
        let mut tree = Vec::new();
        add_rows(&mut tree, &mut Vec::new(), choice.children);
        Self {
            mv: choice.mv.to_string(),
            action: choice.mv.action().index(),
            score: choice.score.map(Score::expected),
            win_in,
            loss_in,
            depth: choice.depth,
            nodes: choice.nodes,
            line: texts(&choice.line),
            visits: by_action(&choice.visits),
            policy: by_action(&choice.policy),
            tree,
        }
    }
}

pub(crate) fn by_action<T: Copy>(by_move: &[(Move, T)]) -> BTreeMap<usize, T> {
    by_move.iter().map(|&(mv, value)| (mv.action().index(), value)).collect()
}

/// A function's answer as the referee would take it.
#[pyfunction]
pub(crate) fn check_answer(
    name: &str,
    game: &game::Game,
    answer: &Bound<PyAny>,
) -> PyResult<ChoiceFields> {
    read_answer(name, &game.0, answer).map(ChoiceFields::from)
}
