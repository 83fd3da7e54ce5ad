//! Our evaluation and our network, and its inputs for those who train it elsewhere.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use loa_agents::{Evaluator, Linear, Weights, expected_score};
use loa_core::{Action, Position, fast::Portable, with_cpu};
use loa_network::{ACTIVE_IN_MOVE, Activations, Architecture, Features, MOVE_INPUTS};
use numpy::PyReadonlyArray1;
use pyo3::{prelude::*, types::PyType};

use crate::{
    arrays::{Array, array, positions},
    choice::by_action,
    error::{bad_value, of_library},
    game::Game,
};

/// A network as the built-in agents play it: a safetensors file, or a name such as "default".
///
/// A copy or a pickle holds the weights themselves, and needs no file.
#[pyclass(module = "loa.network", frozen)]
pub(crate) struct Network(loa_agents::Network);

#[pymethods]
impl Network {
    #[new]
    fn new(source: PathBuf) -> PyResult<Self> {
        let network = loa_agents::Network::load(&source.to_string_lossy(), Path::new(""));
        network.map(Self).map_err(bad_value)
    }

    /// The result that the side to move can expect, from 0 to 1.
    fn value(&self, game: &Game) -> f64 {
        expected_score(self.0.evaluate(game.0.position()).into())
    }

    /// The probability of each move, by action.
    fn policy(&self, game: &Game) -> BTreeMap<usize, f32> {
        by_action(&self.0.policy(game.0.position()))
    }

    /// Returns (values, logits) for observations of the shape [n, 2, size, size].
    ///
    /// They are float32 [n] from 0 to 1, and [n, 513] with -inf at illegal actions. It needs no
    /// `masks`, and takes them so that it can be the `evaluate` of an `Mcts`.
    #[pyo3(signature = (observations, masks = None))]
    fn evaluate<'py>(
        &self,
        observations: &Bound<'py, PyAny>,
        masks: Option<&Bound<'py, PyAny>>,
    ) -> PyResult<(Array<'py, f32>, Array<'py, f32>)> {
        let _ = masks;
        let (py, positions) = (observations.py(), positions_in(observations)?);
        let rows = positions.len();
        let (values, logits) = py.detach(|| {
            let mut activations = Activations::new(self.0.file());
            let mut values = Vec::with_capacity(rows);
            let mut logits = vec![f32::NEG_INFINITY; rows * Action::COUNT];
            for (position, row) in positions.iter().zip(logits.as_chunks_mut().0) {
                values.push(as_result(activations.evaluate(position)));
                write_logits(&mut activations, position, row);
            }
            (values, logits)
        });
        Ok((array(py, values, &[rows])?, array(py, logits, &[rows, Action::COUNT])?))
    }

    #[classmethod]
    fn _from_bytes(_class: &Bound<PyType>, bytes: &[u8]) -> PyResult<Self> {
        let file = loa_network::Network::from_bytes(bytes.to_vec()).map_err(of_library)?;
        Ok(Self(file.into()))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, (&[u8],))> {
        Ok((py.get_type::<Self>().getattr("_from_bytes")?, (self.0.file().bytes(),)))
    }
}

fn as_result(points: i32) -> f32 {
    expected_score(points.into()) as f32
}

fn write_logits(
    activations: &mut Activations,
    position: &Position,
    row: &mut [f32; Action::COUNT],
) {
    let moves = position.moves();
    if moves.is_empty() {
        row[Action::PASS.index()] = 0.0;
        return;
    }
    let mut logits = vec![0.0; moves.len()];
    with_cpu!(|cpu| activations.logits_on(cpu, position, &moves, &mut logits));
    for (mv, logit) in moves.iter().zip(logits) {
        row[mv.action().index()] = logit;
    }
}

/// The positions that a batch of observations shows.
fn positions_in(observations: &Bound<PyAny>) -> PyResult<Vec<Position>> {
    let module = observations.py().import("loa._symmetry")?;
    let (us, them, size): (PyReadonlyArray1<u64>, PyReadonlyArray1<u64>, u8) =
        module.call_method1("bitboards", (observations,))?.extract()?;
    positions(&us, &them, size)
}

/// loa's own evaluation of observations of the shape [n, 2, size, size], with no search.
///
/// It returns float32 [n]: the result that each side to move can expect, from 0 to 1. `weights`
/// is a built-in set or a file, as for an agent.
#[pyfunction]
#[pyo3(signature = (observations, weights = PathBuf::from("default")), text_signature = "(observations, weights='default')")]
pub(crate) fn evaluate<'py>(
    observations: &Bound<'py, PyAny>,
    weights: PathBuf,
) -> PyResult<Array<'py, f32>> {
    let weights = Weights::load(&weights.to_string_lossy(), Path::new("")).map_err(bad_value)?;
    let (py, positions) = (observations.py(), positions_in(observations)?);
    let values = py.detach(|| {
        let mut linear = Linear::new(&weights);
        positions.iter().map(|it| as_result(Evaluator::evaluate(&mut linear, it))).collect()
    });
    array(py, values, &[positions.len()])
}

/// The numbers of a position's inputs, and of a move's.
#[pyfunction]
pub(crate) fn network_shape(architecture: &str) -> PyResult<(usize, usize)> {
    let architecture: Architecture = architecture.parse().map_err(of_library)?;
    Ok((architecture.inputs(), MOVE_INPUTS))
}

/// The fields of `loa.network.Inputs`.
#[derive(IntoPyObject)]
pub(crate) struct Inputs<'py> {
    active: Array<'py, i64>,
    offsets: Array<'py, i64>,
    moves: Array<'py, i64>,
    places: Array<'py, i64>,
}

#[pyfunction]
pub(crate) fn network_inputs<'py>(
    observations: &Bound<'py, PyAny>,
    architecture: &str,
) -> PyResult<Inputs<'py>> {
    let architecture = architecture.parse().map_err(of_library)?;
    let py = observations.py();
    let [mut active, mut offsets, mut places, mut moves] = [const { Vec::new() }; 4];
    for (row, position) in positions_in(observations)?.iter().enumerate() {
        let features = Features::new(Portable, architecture, position);
        offsets.push(active.len() as i64);
        features.each_input(|input| active.push(input as i64));
        for &mv in &position.moves() {
            places.push((row * Action::COUNT + mv.action().index()) as i64);
            moves.extend(features.move_inputs(mv).map(|input| input as i64));
        }
    }
    let (count, rows, legal) = (active.len(), offsets.len(), places.len());
    Ok(Inputs {
        active: array(py, active, &[count])?,
        offsets: array(py, offsets, &[rows])?,
        moves: array(py, moves, &[legal, ACTIVE_IN_MOVE])?,
        places: array(py, places, &[legal])?,
    })
}
