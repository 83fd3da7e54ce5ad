//! The games of a file, a run or a pasted record.

use std::path::PathBuf;

use loa_agents::Score;
use loa_files::{counted, grouped};
use loa_plot::ShownGame;
use loa_records::{MoveNote, MoveNotes, ReadError, Record, RecordReader};
use serde_json::{Value, json};

use crate::Result;

const MOST_GAMES: usize = 10_000;
const MOST_WARNINGS: usize = 5;

/// Games for the page to pick among.
#[derive(Debug, Default)]
pub struct Library {
    records: Vec<Record>,
    warnings: Vec<String>,
    games_file: Option<PathBuf>,
}

impl Library {
    /// Reads the games. One that cannot be read is a warning, unless there is no other.
    pub fn read(mut reader: RecordReader) -> std::result::Result<Self, ReadError> {
        let (mut records, mut warnings, mut first_error) = (Vec::new(), Vec::new(), None);
        for record in reader.by_ref().take(MOST_GAMES) {
            match record {
                Ok(record) => {
                    let joined = record.joined_lines().map(|(first, last)| {
                        format!("lines {first} to {last} are read as one game")
                    });
                    let named = |warning| format!("game {}: {warning}", record.number());
                    warnings.extend(record.warnings().into_iter().chain(joined).map(named));
                    records.push(record);
                }
                Err(error) => {
                    warnings.push(error.to_string());
                    first_error.get_or_insert(error);
                }
            }
        }
        if let Some(error) = first_error.filter(|_| records.is_empty()) {
            return Err(error);
        }
        if warnings.len() > MOST_WARNINGS {
            let more = warnings.split_off(MOST_WARNINGS).len();
            warnings.push(format!("and {}", counted(more as u64, "more warning")));
        }
        if reader.next().is_some() {
            let most = grouped(MOST_GAMES as u64);
            warnings.push(format!(
                "only the first {most} games are listed; `loa board FILE --game N` opens any other"
            ));
        }
        let torn = |line| format!("line {line}: the last row is cut short");
        warnings.extend(reader.torn_line().map(torn));
        Ok(Self { records, warnings, games_file: None })
    }

    /// Says where the games came from. Beside a run's games.csv lies what its agents recorded.
    #[must_use]
    pub fn found_in(self, games_file: PathBuf) -> Self {
        Self { games_file: Some(games_file), ..self }
    }

    /// The games that were read.
    pub fn records(&self) -> &[Record] {
        &self.records
    }

    /// What was left out or had to be assumed.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    pub(crate) fn listing(&self) -> Value {
        let games = Vec::from_iter(self.records.iter().map(ShownGame::of));
        json!({ "games": games, "warnings": self.warnings })
    }

    /// What the players of a game recorded with their moves.
    pub(crate) fn notes(&self, number: u64) -> Result<Value> {
        let record = self.records.iter().find(|record| record.number() == number);
        let record = record.ok_or_else(|| format!("there is no game {number}"))?;
        let read = || match self.games_file.as_deref().map(MoveNotes::beside).transpose()? {
            Some(Some(mut notes)) => notes.of_game(number, record.game()),
            _ => Ok(Vec::new()),
        };
        let notes = read().map_err(|error| format!("the recorded scores are left out: {error}"))?;
        Ok(notes.iter().map(note).collect())
    }
}

fn note(note: &MoveNote) -> Value {
    let proven = note.win_in.map(Score::WinIn).or(note.loss_in.map(Score::LossIn));
    let visits = note.visits.iter().map(|(mv, visits)| (mv.to_string(), visits));
    json!({
        "ply": note.ply,
        "expected": note.score,
        "score": proven.or(note.points.map(Score::Points)),
        "depth": note.depth,
        "nodes": note.nodes,
        "visits": Vec::from_iter(visits),
    })
}
