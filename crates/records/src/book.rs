//! Records as an opening book.

use std::path::{Path, PathBuf};

use loa_core::{Game, Position, Rules};

use crate::{ReadError, ReadOptions, Record, RecordReader};

const MAX_OPENINGS: usize = 1_000_000;
const MAX_PLIES: usize = 10_000_000;

/// Reads an opening book: move lists or FENs, one a line, or games in any record format.
///
/// Each opening is an unfinished game under `rules`, from `start` unless it has its own FEN. It is
/// cut to `plies` if that is given, or else to the `opening_plies` of a games.csv. The file's order
/// and any repeats are kept. An illegal or finished opening is an error.
pub fn read_book(
    path: &Path,
    start: Position,
    rules: Rules,
    plies: Option<usize>,
) -> Result<Vec<Game>, ReadError> {
    BookReader::open(path, start, rules, plies)?.collect()
}

/// The openings of [`read_book`] one at a time, in constant memory.
pub struct BookReader {
    path: PathBuf,
    records: RecordReader,
    rules: Rules,
    plies: Option<usize>,
    openings: usize,
    total_plies: usize,
    /// The lines of the only opening so far, if each of them could be an opening too.
    joined_lines: Option<(u64, u64)>,
    ended: bool,
}

impl BookReader {
    /// Takes what [`read_book`] takes.
    pub fn open(
        path: &Path,
        start: Position,
        rules: Rules,
        plies: Option<usize>,
    ) -> Result<Self, ReadError> {
        // A whole game is read by its own rules: `rules` might end it in the part that is cut off.
        let mut options = ReadOptions::default().with_start(start);
        options.game_per_line = true;
        let records = RecordReader::open(path, options)?;
        let path = path.to_owned();
        Ok(Self {
            path,
            records,
            rules,
            plies,
            openings: 0,
            total_plies: 0,
            joined_lines: None,
            ended: false,
        })
    }

    fn opening(&mut self, record: &Record) -> Result<Game, String> {
        let kept = self.plies.or(record.opening_plies()).unwrap_or(usize::MAX);
        let mut opening = Game::new(*record.game().start(), self.rules);
        let played = record.game().moves().iter().take(kept).try_for_each(|&mv| opening.play(mv));
        if let Some(outcome) = opening.outcome() {
            return Err(format!(
                "an opening must be unfinished, but this is over after {} plies ({outcome}); \
                 set `plies` to take only the start of each game",
                opening.moves().len()
            ));
        }
        played.map_err(|error| error.to_string())?;
        self.joined_lines = record.joined_lines().filter(|_| self.openings == 0);
        self.openings += 1;
        self.total_plies += opening.moves().len();
        if self.openings > MAX_OPENINGS || self.total_plies > MAX_PLIES {
            return Err(format!(
                "a book may hold {MAX_OPENINGS} openings and {MAX_PLIES} plies in all"
            ));
        }
        Ok(opening)
    }

    /// At the end of the file: why it may hold more openings than were read.
    fn last_fault(&self) -> Option<ReadError> {
        if let Some(line) = self.records.torn_line() {
            let reason = "the last row is cut short; complete it or remove it";
            return Some(ReadError::new(&self.path, reason).at_line(line));
        }
        let (first, last) = self.joined_lines?;
        let reason = format!(
            "lines {first} to {last} may be one opening or a numbered list of them; \
             write each opening on one line, with no number before it"
        );
        Some(ReadError::new(&self.path, reason).at_line(first))
    }
}

impl Iterator for BookReader {
    type Item = Result<Game, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        let Some(record) = self.records.next() else {
            let has_told = std::mem::replace(&mut self.ended, true);
            return self.last_fault().filter(|_| !has_told).map(Err);
        };
        Some(record.and_then(|record| {
            self.opening(&record).map_err(|reason| {
                ReadError::new(&self.path, reason).at_line(record.line).in_game(record.number)
            })
        }))
    }
}
