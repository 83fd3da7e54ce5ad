//! Positions to fit, from game records.

use std::{collections::HashMap, path::PathBuf};

use loa_core::Rules;
use loa_records::{ReadOptions, Record, RecordReader};
use loa_runner::Error;

use crate::{
    Result,
    plan::{Fit, Imported, Plan, openings::Sightings},
    samples::{Sample, Samples, is_quiet},
};

/// The same for games from one opening. A record that names none is told by its last position.
fn opening_key(record: &Record) -> u64 {
    let game = record.game();
    let plies = record.opening_plies().filter(|&plies| plies > 0).unwrap_or(usize::MAX);
    let moves = game.moves().iter().take(plies);
    moves.fold(*game.start(), |position, &mv| position.play_unchecked(mv)).canonical().key()
}

/// Every game with a result that play decided. A bad game refuses the whole file.
pub(crate) fn import(files: &[PathBuf], plan: &Plan, fit: &Fit) -> Result<(Imported, Vec<u8>)> {
    let (mut samples, mut seen, mut numbers) =
        (Samples::default(), Sightings::new(plan)?, HashMap::new());
    for file in files {
        let mut options = ReadOptions::default().with_start(plan.layout);
        // Under the default rules, each record keeps those that it names.
        if plan.rules != Rules::STANDARD {
            options = options.with_rules(plan.rules);
        }
        for record in RecordReader::open(file, options).map_err(Error::bad_input)? {
            let record = record.map_err(Error::bad_input)?;
            let Some(verdict) = record.verdict().filter(|v| !v.termination().is_forfeit()) else {
                continue;
            };
            let (game, mut positions) = (record.game(), Vec::new());
            let mut position = *game.start();
            for (ply, &mv) in game.moves().iter().enumerate() {
                seen.note(&position);
                if ply >= record.opening_plies().unwrap_or(0) && is_quiet(&position, game.rules()) {
                    positions
                        .push(Sample::new(&position, position.turn().points(verdict.winner())));
                }
                position = position.play_unchecked(mv);
            }
            let next = numbers.len() as u64;
            let opening = *numbers.entry(opening_key(&record)).or_insert(next);
            samples.add_game(opening, fit.validation, positions);
        }
    }
    if samples.training.is_empty() {
        return Err(Error::bad_input("`data` holds no finished game with a position to fit"));
    }
    let bytes = samples.to_bytes();
    Ok((seen.of_import(&bytes), bytes))
}
