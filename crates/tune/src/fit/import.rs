//! Positions to fit, from game records.

use std::{collections::HashMap, path::PathBuf};

use loa_core::Rules;
use loa_files::{Error, Result, refuse};
use loa_records::{ReadOptions, Record, RecordReader, position_rows};

use super::samples::{Sample, samples_of};
use crate::{
    examples::{Examples, is_in_share},
    openings::HeldBack,
    setup::Setup,
};

/// Every game with a result that play decided, of which a share is held out for `validation`.
/// A bad game refuses the whole file.
pub(super) fn read_games(
    files: &[PathBuf],
    setup: &Setup,
    validation: f64,
    held_back: &mut HeldBack,
) -> Result<Examples<Vec<Sample>>> {
    let mut examples = Examples::default();
    let mut opening_numbers = HashMap::new();
    for file in files {
        let mut options = ReadOptions::default().with_start(setup.layout);
        // Under the default rules, each record keeps those that it names.
        if setup.rules != Rules::STANDARD {
            options = options.with_rules(setup.rules);
        }
        for record in RecordReader::open(file, options).map_err(Error::bad_input)? {
            let record = record.map_err(Error::bad_input)?;
            if record.verdict().is_none_or(|verdict| verdict.termination().is_forfeit()) {
                continue;
            }
            let rows = position_rows(0, record.game(), record.verdict(), 0, Vec::new());
            rows.iter().for_each(|row| held_back.note(&row.position));
            let after_opening = &rows[record.opening_plies().unwrap_or(0).min(rows.len())..];
            let next_number = opening_numbers.len() as u64;
            let opening = *opening_numbers.entry(opening_key(&record)).or_insert(next_number);
            let samples = samples_of(after_opening, record.game().rules(), 0.0);
            examples.add_game(&samples, is_in_share(opening, validation));
        }
    }
    if examples.training.is_empty() {
        refuse!("`data` holds no finished game with a position to fit");
    }
    Ok(examples)
}

/// A key that games from one opening share. A record that names none is told by its last position.
fn opening_key(record: &Record) -> u64 {
    let game = record.game();
    let plies = record.opening_plies().filter(|&plies| plies > 0).unwrap_or(usize::MAX);
    let moves = game.moves().iter().take(plies);
    moves.fold(*game.start(), |position, &mv| position.play_unchecked(mv)).canonical().key()
}
