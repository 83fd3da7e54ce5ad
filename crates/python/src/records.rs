//! Games from any record, and the cells of our CSV files.

use std::path::PathBuf;

use loa_core::Position;
use loa_records::{ReadOptions, RecordReader};
use pyo3::prelude::*;

use crate::{error::bad_value, game::Game};

/// Every game of a file or of a run's folder, and what the reader should be warned of.
#[pyfunction]
pub(crate) fn read(
    py: Python<'_>,
    path: PathBuf,
    layout: Option<&str>,
    rules: Option<&str>,
) -> PyResult<(Vec<Game>, Vec<String>)> {
    let mut options = ReadOptions::default();
    if let Some(layout) = layout {
        options = options.with_start(Position::from_layout(layout).map_err(bad_value)?);
    }
    if let Some(rules) = rules {
        options = options.with_rules(rules.parse().map_err(bad_value)?);
    }
    let file = if path.is_dir() { loa_records::games_file(&path) } else { path };
    let mut reader = RecordReader::open(&file, options).map_err(bad_value)?;
    let (mut games, mut warnings) = (Vec::new(), Vec::new());
    while let Some(record) = py.detach(|| reader.next()) {
        let record = record.map_err(bad_value)?;
        let place = |warning| format!("{}, game {}: {warning}", file.display(), record.number());
        warnings.extend(record.warnings().into_iter().map(place));
        games.push(Game(Box::new(record.game().clone())));
        py.check_signals()?;
    }
    if let Some(line) = reader.torn_line() {
        warnings.push(format!(
            "{}, line {line}: the row is cut short, and is left out",
            file.display()
        ));
    }
    Ok((games, warnings))
}

/// A CSV cell without the apostrophe that kept it from running as a formula.
#[pyfunction]
pub(crate) fn unguard(cell: &str) -> &str {
    loa_records::unguard_cell(cell)
}
