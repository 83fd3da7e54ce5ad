//! What the agents said of their moves, as a run's folder keeps it.

mod moves_csv;
mod parts;

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use loa_core::{Game, Move, Position};

pub use self::moves_csv::{MOVES, MOVES_HEADER, moves_file};
use self::{moves_csv::MovesReader, parts::PartsReader};
use crate::{Marks, PositionRow, ReadError, Verdict, part_file, part_numbers};

/// What an agent said of one move.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct MoveNote {
    /// The plies played before it.
    pub ply: usize,
    /// What the mover expected, from 0 to 1.
    pub score: Option<f32>,
    /// The same in evaluation points, unless it was proven.
    pub points: Option<i32>,
    /// The plies to a proven win.
    pub win_in: Option<u32>,
    /// The plies to a proven loss.
    pub loss_in: Option<u32>,
    /// The depth searched.
    pub depth: Option<u32>,
    /// The nodes searched, or simulations run.
    pub nodes: Option<u64>,
    /// The time taken.
    pub time: Option<Duration>,
    /// The root's visits.
    pub visits: Vec<(Move, u32)>,
    /// A policy that is not visits.
    pub probabilities: Vec<(Move, f32)>,
    /// How the move and the score came about. moves.csv does not keep it.
    pub marks: Option<Marks>,
}

/// Streams the notes on a run's games, which must be asked for in rising order.
pub struct MoveNotes {
    source: Source,
    last: Option<u64>,
}

enum Source {
    Csv(Box<MovesReader>),
    Parts(Box<PartsReader>),
}

impl MoveNotes {
    /// Those of the run whose games are in `games_file`, if it has any with scores.
    pub fn beside(games_file: &Path) -> Result<Option<Self>, ReadError> {
        let is_a_runs = ["games.csv", "games.csv.gz"].iter().any(|name| games_file.ends_with(name));
        let Some(dir) = games_file.parent().filter(|_| is_a_runs) else { return Ok(None) };
        let dir = if dir == Path::new("") { Path::new(".") } else { dir };
        match part_numbers(dir)?.into_iter().map(|part| part_file(dir, part)).collect::<Vec<_>>() {
            files if files.is_empty() => Self::of_moves_csv(dir),
            files => Ok(Some(Self::of_positions(files))),
        }
    }

    /// Those in the folder's moves.csv, if it has one. They have no visits.
    pub fn of_moves_csv(dir: &Path) -> Result<Option<Self>, ReadError> {
        let reader = MovesReader::open(&moves_file(dir))?;
        Ok(reader.map(|reader| Self { source: Source::Csv(Box::new(reader)), last: None }))
    }

    /// Those in these `.npz` files of a run. They have no depths, nodes or times.
    pub fn of_positions(files: Vec<PathBuf>) -> Self {
        Self { source: Source::Parts(Box::new(PartsReader::new(files))), last: None }
    }

    /// The notes on game `number`, by rising ply, each checked against `game`. It may have none.
    pub fn of_game(&mut self, number: u64, game: &Game) -> Result<Vec<MoveNote>, ReadError> {
        let last = self.last.replace(number).filter(|&last| last >= number);
        match (&mut self.source, last) {
            (Source::Csv(reader), None) => reader.take(number, game),
            (Source::Parts(reader), None) => reader.take(number, game),
            (source, Some(last)) => {
                let path = match source {
                    Source::Csv(reader) => &reader.path,
                    Source::Parts(reader) => &reader.path,
                };
                let fault =
                    format!("the games are out of order: game {number} follows game {last}");
                Err(ReadError::new(path, fault))
            }
        }
    }
}

/// Each move of `game`, with the position in which it was played.
fn plies_of(game: &Game) -> impl Iterator<Item = (Position, Move)> {
    game.moves().iter().scan(*game.start(), |position, &mv| {
        Some((std::mem::replace(position, position.play_unchecked(mv)), mv))
    })
}

/// A row for each move of `game` after its opening, with whatever `notes` say of it.
pub fn position_rows(
    number: u32,
    game: &Game,
    verdict: Option<Verdict>,
    opening_plies: usize,
    notes: Vec<MoveNote>,
) -> Vec<PositionRow> {
    let mut notes = notes.into_iter().skip_while(|note| note.ply < opening_plies).peekable();
    let is_forfeit = verdict.is_some_and(|verdict| verdict.termination().is_forfeit());
    let rows = plies_of(game).enumerate().skip(opening_plies).map(|(ply, (position, mv))| {
        let note = notes.next_if(|note| note.ply == ply).unwrap_or_default();
        PositionRow {
            score: note.score,
            result: verdict.map(|verdict| position.turn().points(verdict.winner()) as f32),
            visits: note.visits,
            probabilities: note.probabilities,
            is_forfeit,
            marks: note.marks,
            ..PositionRow::new(position, number, ply as u32, mv)
        }
    });
    rows.collect()
}
