//! The positions of a folder of self-play.

use std::path::{Path, PathBuf};

use loa_core::Action;
use loa_records::{PositionReader, ReadError, part_files};
use pyo3::prelude::*;

use crate::{
    arrays::{Array, array},
    error::bad_value,
};

/// The run's `.npz` files, in order. One that is missing is an error.
#[pyfunction]
pub(crate) fn position_files(dir: PathBuf) -> PyResult<Vec<PathBuf>> {
    part_files(&dir).map_err(bad_value)
}

/// The policy target of each of the run's first `rows` positions, over all actions.
#[pyfunction]
pub(crate) fn policy_targets(
    py: Python<'_>,
    dir: PathBuf,
    rows: usize,
) -> PyResult<Array<'_, f32>> {
    let mut policies = vec![0.0; rows * Action::COUNT];
    let found = py.detach(|| fill_policies(&dir, &mut policies)).map_err(bad_value)?;
    if found < rows {
        return Err(bad_value(format!("{} has changed since it was loaded", dir.display())));
    }
    array(py, policies, &[rows, Action::COUNT])
}

/// Returns how many rows it filled. A run that is still playing may have more.
fn fill_policies(dir: &Path, policies: &mut [f32]) -> Result<usize, ReadError> {
    let mut unfilled = policies.chunks_exact_mut(Action::COUNT);
    let mut filled = 0;
    for file in part_files(dir)? {
        for (row, policy) in PositionReader::open(&file)?.zip(&mut unfilled) {
            let weights = row?.policy_target();
            let total: f64 = weights.iter().map(|&(_, weight)| weight).sum();
            for (mv, weight) in weights {
                policy[mv.action().index()] = (weight / total) as f32;
            }
            filled += 1;
        }
    }
    Ok(filled)
}
