//! The notes that a run's `.npz` files hold.

use std::{collections::VecDeque, iter::Peekable, path::PathBuf};

use loa_core::Game;

use super::{MoveNote, plies_of};
use crate::{PositionReader, PositionRow, ReadError};

pub(super) struct PartsReader {
    /// The file being read.
    pub(super) path: PathBuf,
    rows: Option<Peekable<PositionReader>>,
    later: VecDeque<PathBuf>,
    /// The first game of the next file, once it has been looked up.
    next_start: Option<u64>,
}

impl PartsReader {
    pub(super) fn new(files: Vec<PathBuf>) -> Self {
        let path = files.first().cloned().unwrap_or_default();
        Self { path, rows: None, later: files.into(), next_start: None }
    }

    pub(super) fn take(&mut self, number: u64, game: &Game) -> Result<Vec<MoveNote>, ReadError> {
        self.open_file_of(number)?;
        let (mut notes, mut plies) = (Vec::new(), plies_of(game).enumerate());
        let is_due = |row: &Result<PositionRow, _>| {
            !row.as_ref().is_ok_and(|row| u64::from(row.game) > number)
        };
        while let Some(row) = self.rows.as_mut().and_then(|rows| rows.next_if(is_due)) {
            let PositionRow {
                position,
                game,
                ply,
                played,
                score,
                visits,
                probabilities,
                marks,
                ..
            } = row?;
            if u64::from(game) < number {
                continue;
            }
            let due = plies.find(|(at, _)| *at == ply as usize).map(|(_, due)| due);
            if due.is_none_or(|(due, mv)| (due, Some(mv)) != (position, played)) {
                let fault = format!("its row for ply {ply} does not fit the game's moves");
                return Err(ReadError::new(&self.path, fault).in_game(number));
            }
            notes.push(MoveNote {
                ply: ply as usize,
                score,
                visits,
                probabilities,
                marks,
                ..MoveNote::default()
            });
        }
        Ok(notes)
    }

    /// Passes over whole files, of which a long run has thousands.
    fn open_file_of(&mut self, number: u64) -> Result<(), ReadError> {
        while let Some(next) = self.later.front() {
            if self.next_start.is_some_and(|start| start > number) {
                break;
            }
            let mut rows = PositionReader::open(next)?.peekable();
            self.next_start = match rows.peek() {
                Some(Ok(row)) => Some(row.game.into()),
                Some(Err(error)) => return Err(error.clone()),
                None => None,
            };
            if self.next_start.is_none_or(|start| start <= number) {
                let path = self.later.pop_front().unwrap_or_default();
                if self.next_start.take().is_some() {
                    (self.path, self.rows) = (path, Some(rows));
                }
            }
        }
        Ok(())
    }
}
