//! Our network, and its inputs for those who train it elsewhere.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use loa_agents::expected_score;
use loa_core::{Action, fast::Portable};
use loa_network::{ACTIVE_IN_MOVE, Features, INPUTS, MOVE_INPUTS};
use numpy::PyReadonlyArray1;
use pyo3::prelude::*;

use crate::{
    arrays::{Array, array, positions},
    error::bad_value,
    game::Game,
};

/// A network as the built-in agents play it: a safetensors file, or "default".
#[pyclass(module = "loa.network", frozen)]
pub(crate) struct Network(loa_agents::Network);

#[pymethods]
impl Network {
    #[new]
    fn new(source: PathBuf) -> PyResult<Self> {
        loa_agents::Network::load(&source.to_string_lossy(), Path::new(""))
            .map(Self)
            .map_err(bad_value)
    }

    /// The result that the side to move can expect, from 0 to 1.
    fn value(&self, game: &Game) -> f64 {
        expected_score(self.0.evaluate(game.0.position()).into())
    }

    /// The probability of each move, by action.
    fn policy(&self, game: &Game) -> BTreeMap<usize, f32> {
        self.0
            .policy(game.0.position())
            .into_iter()
            .map(|(mv, odds)| (mv.action().index(), odds))
            .collect()
    }
}

/// The numbers of a position's inputs, and of a move's.
#[pyfunction]
pub(crate) fn network_shape() -> (usize, usize) {
    (INPUTS, MOVE_INPUTS)
}

type Inputs<'py> = (Array<'py, i64>, Array<'py, i64>, Array<'py, i64>, Array<'py, i64>);

/// The fields of `loa.network.Inputs`.
#[pyfunction]
pub(crate) fn network_inputs<'py>(
    py: Python<'py>,
    us: PyReadonlyArray1<u64>,
    them: PyReadonlyArray1<u64>,
    size: u8,
) -> PyResult<Inputs<'py>> {
    let (mut active, mut offsets, mut places, mut moves) =
        (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for (row, position) in positions(&us, &them, size)?.iter().enumerate() {
        let features = Features::new(Portable, position);
        offsets.push(active.len() as i64);
        features.each_input(|input| active.push(input as i64));
        for &mv in &position.moves() {
            places.push((row * Action::COUNT + mv.action().index()) as i64);
            moves.extend(features.move_inputs(mv).map(|input| input as i64));
        }
    }
    let (count, rows, legal) = (active.len(), offsets.len(), places.len());
    Ok((
        array(py, active, &[count])?,
        array(py, offsets, &[rows])?,
        array(py, moves, &[legal, ACTIVE_IN_MOVE])?,
        array(py, places, &[legal])?,
    ))
}
