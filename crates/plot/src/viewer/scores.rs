//! The scores that a run recorded for its moves.

use std::path::Path;

use loa_core::{Color, Game};
use loa_records::{MoveNotes, ReadError};

/// Streams a run's scores to a [`Viewer`](super::Viewer). Games can be shown without them, so a
/// fault only ends the stream.
#[derive(Default)]
pub struct Scores {
    notes: Option<MoveNotes>,
    fault: Option<ReadError>,
}

impl Scores {
    /// Those of the run whose games are in `games_file`. Other files have none.
    pub fn beside(games_file: &Path) -> Self {
        match MoveNotes::beside(games_file) {
            Ok(notes) => Self { notes, fault: None },
            Err(fault) => Self { notes: None, fault: Some(fault) },
        }
    }

    /// Why some games lack the scores that were recorded for them.
    pub fn warning(&self) -> Option<String> {
        self.fault.as_ref().map(|fault| format!("the viewer lacks some scores: {fault}"))
    }

    /// For each move, what its mover expected Black to score, in thousandths. Empty if none did.
    pub(super) fn of_game(&mut self, number: u64, game: &Game) -> Vec<Option<u16>> {
        let notes = self.notes.as_mut().map(|notes| notes.of_game(number, game)).transpose();
        let notes = notes.unwrap_or_else(|fault| {
            *self = Self { notes: None, fault: Some(fault) };
            None
        });
        let mut scores = Vec::new();
        for note in notes.unwrap_or_default() {
            let Some(score) = note.score else { continue };
            let is_black = (note.ply % 2 == 0) == (game.start().turn() == Color::Black);
            scores.resize(note.ply, None);
            scores.push(Some((1000.0 * if is_black { score } else { 1.0 - score }).round() as u16));
        }
        scores
    }
}
