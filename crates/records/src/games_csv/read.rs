//! Streaming the rows of our games.csv, or of any CSV with `black`, `white` and `winner`.

use std::{
    io::{self, BufRead, Read},
    path::{Path, PathBuf},
};

use csv::StringRecord;
use loa_files::size;

use super::{
    GameRow,
    header::{Column, Header},
    winner::{Winner, WinnerColumn},
};
use crate::{
    ReadError,
    record::letters,
    source::{MAX_TITLE_LINES, Text, open_source},
};

const MAX_ROW_BYTES: u64 = 16 << 20;

/// Reads games from a CSV file one row at a time, in constant memory.
///
/// Any encoding, delimiter, letter case and column order will do, as will extra columns, stray
/// spaces, blank rows and a title above the header.
pub struct GamesReader {
    path: PathBuf,
    header: Header,
    rows: csv::Reader<Source>,
    cells: StringRecord,
    line: u64,
    winner: Winner,
    winners: WinnerColumn,
    header_line: u64,
    games: u64,
    whole_lines_only: bool,
    last_had_fen: bool,
    torn_line: Option<u64>,
}

impl GamesReader {
    /// Opens a file and finds its header.
    pub fn open(path: &Path) -> Result<Self, ReadError> {
        Self::new(path, open_source(path)?)
    }

    pub(crate) fn new(path: &Path, mut text: Text) -> Result<Self, ReadError> {
        let (header, title) = find_header(path, &mut text)?;
        let source = Source { text, allowance: MAX_ROW_BYTES, ended: false };
        let rows = csv::ReaderBuilder::new()
            .delimiter(header.delimiter)
            .has_headers(false)
            .flexible(true)
            .buffer_capacity(64 << 10)
            .from_reader(source);
        let reader = Self {
            path: path.to_owned(),
            line: 0,
            winner: Winner::Unfinished,
            winners: WinnerColumn::new(header.is_ours()),
            header,
            rows,
            cells: StringRecord::new(),
            header_line: title.len() as u64 + 1,
            games: 0,
            whole_lines_only: false,
            last_had_fen: false,
            torn_line: None,
        };
        // Sorting a file's lines moves its header down.
        match (1..).zip(&title).find(|(_, line)| reader.current().would_be_game(line)) {
            Some((line, _)) => {
                Err(ReadError::new(path, "a game stands above the header").at_line(line))
            }
            None => Ok(reader),
        }
    }

    /// Counts a last row with no line end as torn even if it looks whole, as a resume must.
    #[must_use]
    pub fn whole_lines_only(self) -> Self {
        Self { whole_lines_only: true, ..self }
    }

    /// The next game, which must have players and a result. After a bad row, reading can go on.
    pub fn next_row(&mut self) -> Result<Option<GameRow<'_>>, ReadError> {
        let Some(row) = self.next_game()? else { return Ok(None) };
        row.gap().map_or(Ok(Some(row)), |gap| Err(row.error(gap).in_game(row.number())))
    }

    /// The same, but the game may be unfinished and its players unknown.
    pub(crate) fn next_game(&mut self) -> Result<Option<GameRow<'_>>, ReadError> {
        loop {
            self.rows.get_mut().allowance = MAX_ROW_BYTES;
            let first_line = self.header_line + self.rows.position().line();
            let more = self.rows.read_record(&mut self.cells);
            if !more.map_err(|error| ReadError::new(&self.path, error).at_line(first_line))? {
                return Ok(None);
            }
            // The parser asks for more input only while a row is open.
            let has_line_end = !self.rows.get_ref().ended;
            let mut line = self.header_line + self.rows.position().line() - u64::from(has_line_end);
            if line > first_line {
                line -= self.cells.as_slice().matches('\n').count() as u64;
            }
            self.line = line;
            let (row, mut winners) = (self.current(), self.winners);
            let winner = row.check(&mut winners);
            let has_fen = !row.fen().is_empty();
            let is_game = winner.as_ref().is_ok_and(|&winner| winner != Winner::Unfinished);
            if row.swallows_games(is_game) {
                return Err(row.error(
                    "a quote that opens on this line is not closed, and takes in the games below it",
                ));
            }
            if !has_line_end && self.is_torn(&row, winner.is_ok()) {
                self.torn_line = Some(line);
                return Ok(None);
            }
            if !is_game && is_filler(&row) {
                continue;
            }
            self.games += 1;
            (self.winners, self.last_had_fen) = (winners, has_fen);
            let row = self.current();
            self.winner = winner.map_err(|reason| row.error(reason).in_game(row.number()))?;
            return Ok(Some(self.current()));
        }
    }

    /// After the last row: the line of a final row that was cut short, and so left out.
    pub fn torn_line(&self) -> Option<u64> {
        self.torn_line
    }

    /// The row that was read last.
    pub(crate) fn current(&self) -> GameRow<'_> {
        GameRow {
            path: &self.path,
            header: &self.header,
            cells: &self.cells,
            line: self.line,
            place: self.games,
            winner: self.winner,
        }
    }

    /// Judges a last row that has no line end. Editors drop that too, so a whole row stands.
    fn is_torn(&self, row: &GameRow<'_>, is_valid: bool) -> bool {
        // An unclosed quote may have swallowed many good rows.
        if self.cells.as_slice().contains('\n') {
            return false;
        }
        let looks_whole = || {
            is_valid
                && self.cells.len() >= self.header.used_width()
                && row.start().is_ok()
                && !(self.last_had_fen && row.fen().is_empty())
        };
        self.whole_lines_only || self.header.is_a_runs() && !looks_whole()
    }
}

/// A blank row, the code fence of a pasted table, or the header again where two files were joined.
fn is_filler(row: &GameRow<'_>) -> bool {
    row.cells.iter().all(|cell| cell.trim().trim_matches('`').is_empty())
        || [(Column::Black, "black"), (Column::White, "white")]
            .into_iter()
            .all(|(column, name)| letters(row.cell(column)) == name)
}

/// The header, and the lines above it.
fn find_header(path: &Path, text: &mut Text) -> Result<(Header, Vec<String>), ReadError> {
    let mut title = Vec::new();
    let mut nearest: Option<(Header, u64)> = None;
    for number in 1..=MAX_TITLE_LINES {
        let mut line = String::new();
        let read = text.by_ref().take(64 << 10).read_line(&mut line);
        read.map_err(|error| ReadError::new(path, error))?;
        let header = Header::parse(&line);
        if header.is_complete() {
            return match header.fault() {
                Some(fault) => Err(ReadError::new(path, fault).at_line(number)),
                None => Ok((header, title)),
            };
        }
        if !line.trim().is_empty()
            && nearest
                .as_ref()
                .is_none_or(|(best, _)| header.required_found() > best.required_found())
        {
            nearest = Some((header, number));
        }
        title.push(line);
    }
    Err(match nearest.and_then(|(header, number)| Some((header.fault()?, number))) {
        Some((fault, number)) => ReadError::new(path, fault).at_line(number),
        None => ReadError::new(path, "the file is empty"),
    })
}

/// Bounds the length of a row, and notes the end of the file.
struct Source {
    text: Text,
    allowance: u64,
    ended: bool,
}

impl Read for Source {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.text.read(buffer)?;
        self.ended = count == 0;
        self.allowance = self.allowance.checked_sub(count as u64).ok_or_else(|| {
            let limit = size(MAX_ROW_BYTES);
            io::Error::other(format!("a row is longer than {limit}; is a quote left open?"))
        })?;
        Ok(count)
    }
}
