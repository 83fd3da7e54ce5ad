//! Streaming the rows of our games.csv, or of any CSV with `black`, `white` and `winner`.

use std::{
    io::{BufRead, Read},
    path::{Path, PathBuf},
};

use super::{
    GameRow,
    header::{Column, Header},
    rows::Rows,
    winner::{Winner, WinnerColumn},
};
use crate::{
    ReadError,
    movetext::is_only_play,
    record::letters,
    source::{MAX_TITLE_LINES, Text, open_source},
};

/// Reads games from a CSV file one row at a time, in constant memory.
///
/// Any encoding, delimiter, letter case and column order will do, as will extra columns, stray
/// spaces, blank rows and a title above the header.
pub struct GamesReader {
    path: PathBuf,
    header: Header,
    rows: Rows,
    winner: Winner,
    winners: WinnerColumn,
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
        let rows = Rows::new(text, header.delimiter, title.len() as u64 + 1);
        let reader = Self {
            path: path.to_owned(),
            winner: Winner::Unfinished,
            winners: WinnerColumn::new(header.is_ours()),
            header,
            rows,
            games: 0,
            whole_lines_only: false,
            last_had_fen: false,
            torn_line: None,
        };
        // Sorting a file's lines moves its header down.
        let is_game = |line: &str| reader.current().would_be_game(line) || is_only_play(line);
        match (1..).zip(&title).find(|(_, line)| is_game(line)) {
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
            let more = self.rows.advance();
            if !more.map_err(|(line, why)| ReadError::new(&self.path, why).at_line(line))? {
                return Ok(None);
            }
            let (row, mut winners) = (self.current(), self.winners);
            let winner = row.check(&mut winners);
            let has_fen = !row.fen().is_empty();
            let is_game = winner.as_ref().is_ok_and(|&winner| winner != Winner::Unfinished);
            if row.swallows_games(is_game) {
                return Err(row.error(
                    "a quote that opens on this line is not closed, and takes in the games below it",
                ));
            }
            if !self.rows.has_line_end() && self.is_torn(&row, winner.is_ok()) {
                self.torn_line = Some(self.rows.line);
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
            cells: &self.rows.cells,
            line: self.rows.line,
            place: self.games,
            winner: self.winner,
        }
    }

    /// Judges a last row that has no line end. Editors drop that too, so a whole row stands.
    fn is_torn(&self, row: &GameRow<'_>, is_valid: bool) -> bool {
        // An unclosed quote may have swallowed many good rows.
        if row.cells.as_slice().contains('\n') {
            return false;
        }
        let looks_whole = || {
            is_valid
                && row.cells.len() >= self.header.used_width()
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
