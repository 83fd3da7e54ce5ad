//! Games as the arrays of an `.npz` file.

use std::path::Path;

use anyhow::Result;
use loa_files::refuse;
use loa_records::{MoveNotes, POSITIONS, PositionWriter, Record, part_files, position_rows};

use crate::terminal::failure::bad_input;

pub(super) struct Arrays {
    file: PositionWriter,
    notes: Option<MoveNotes>,
}

impl Arrays {
    /// If `source` is a run's games.csv, the run's scores and visits go in too.
    pub(super) fn new(path: &Path, source: &Path) -> Result<Self> {
        let notes = MoveNotes::beside(source).map_err(bad_input)?;
        if notes.is_some() && source.with_file_name(POSITIONS).is_dir() {
            // The games of a missing file would lose their scores unnoticed.
            part_files(&source.with_file_name("")).map_err(bad_input)?;
        }
        Ok(Self { file: PositionWriter::create(path).map_err(bad_input)?, notes })
    }

    pub(super) fn add(&mut self, record: &Record) -> Result<()> {
        let (number, game) = (record.number(), record.game());
        let Ok(short) = number.try_into() else {
            refuse!("game {number}: the array `game` holds numbers up to {}", u32::MAX);
        };
        let notes = self.notes.as_mut().map(|notes| notes.of_game(number, game));
        let notes = notes.transpose().map_err(bad_input)?.unwrap_or_default();
        let opening = record.opening_plies().unwrap_or(0);
        let rows = position_rows(short, game, record.verdict(), opening, notes);
        Ok(rows.iter().try_for_each(|row| self.file.push(row))?)
    }

    pub(super) fn save(&mut self) -> Result<()> {
        Ok(self.file.save()?)
    }
}
