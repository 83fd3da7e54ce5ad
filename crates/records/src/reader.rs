//! Every game of a file, in whichever format it is.

use std::{
    io::{BufRead, Read},
    path::{Path, PathBuf},
};

use loa_core::{Game, Position, Rules};

use crate::{
    GameRow, GamesReader, ReadError, Record,
    draft::Draft,
    games_csv::{Header, MAX_TITLE_LINES, Text, open_source},
    movetext::MovetextReader,
    sgf::SgfReader,
    text::too_large,
};

/// The limit for SGF, PGN and move lists. A run's games.csv may be far larger.
const MAX_FILE_BYTES: u64 = 4 << 30;
/// The limit for one game of SGF, and for one line of PGN or of a move list.
pub(crate) const MAX_GAME_BYTES: u64 = 16 << 20;
/// How deep variations may nest.
pub(crate) const MAX_DEPTH: usize = 2000;

/// How to read records.
#[derive(Clone, Copy, Debug, Default)]
#[must_use]
pub struct ReadOptions {
    pub(crate) rules: Option<Rules>,
    start: Position,
    pub(crate) game_per_line: bool,
}

impl ReadOptions {
    /// Plays every game by these rules, not by those that it names or else the standard ones.
    pub fn rules(self, rules: Rules) -> Self {
        Self { rules: Some(rules), ..self }
    }

    /// Starts a game that names no start from this position, not from the standard one.
    pub fn start(self, start: Position) -> Self {
        Self { start, ..self }
    }

    pub(crate) fn new_game(&self) -> Game {
        Game::new(self.start, self.rules.unwrap_or_default())
    }
}

/// Streams the games of a CSV, SGF, PGN or move-list file, telling the format from the content.
///
/// A bad game is an `Err` item, and the games after it still follow. A file with no games gives
/// one `Err`.
pub struct RecordReader {
    path: PathBuf,
    options: ReadOptions,
    format: Format,
    count: u64,
    ended: bool,
}

enum Format {
    Csv(Box<GamesReader>),
    Sgf(Box<SgfReader>),
    Movetext(Box<MovetextReader>),
}

impl RecordReader {
    /// Opens a file and tells its format.
    pub fn open(path: &Path, options: ReadOptions) -> Result<Self, ReadError> {
        let mut text = open_source(path)?;
        let head = read_ahead(&mut text).map_err(|error| ReadError::new(path, error))?;
        let is_csv = || head.lines().any(|line| Header::parse(line).is_plausible());
        let format = if let Some(offset) = sgf_offset(&head) {
            Format::Sgf(Box::new(SgfReader::new(text, offset)))
        } else if is_csv() {
            Format::Csv(Box::new(GamesReader::new(path, text)?))
        } else {
            Format::Movetext(Box::new(MovetextReader::new(text, options)))
        };
        let is_large = path.metadata().is_ok_and(|file| file.len() > MAX_FILE_BYTES);
        if is_large && !matches!(format, Format::Csv(_)) {
            return Err(ReadError::new(path, too_large(MAX_FILE_BYTES)));
        }
        Ok(Self { path: path.to_owned(), options, format, count: 0, ended: false })
    }

    /// After the last game: the line of a final CSV row that was cut short, and so left out.
    pub fn torn_line(&self) -> Option<u64> {
        match &self.format {
            Format::Csv(rows) => rows.torn_line(),
            _ => None,
        }
    }

    fn read(&mut self) -> Result<Option<Record>, ReadError> {
        let number = self.count + 1;
        let draft = match &mut self.format {
            Format::Csv(rows) => {
                let Some(row) = rows.next_row()? else { return Ok(None) };
                return row.record(self.options).map(Some);
            }
            Format::Sgf(games) => games.next_draft(&self.options),
            Format::Movetext(games) => games.next_draft(),
        };
        let draft = draft.map_err(|(line, why)| ReadError::new(&self.path, why).at_line(line))?;
        draft.map(|draft| draft.finish(&self.path, number)).transpose()
    }
}

impl Iterator for RecordReader {
    type Item = Result<Record, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.ended {
            return None;
        }
        let item = self.read().transpose();
        self.ended = match &item {
            Some(item) => item.as_ref().is_err_and(|error| error.game().is_none()),
            None => true,
        };
        if item.is_none() && self.count == 0 {
            let reason = "no game found; the formats are games.csv, SGF, PGN and move lists";
            return Some(Err(ReadError::new(&self.path, reason)));
        }
        self.count += 1;
        item
    }
}

/// A fault that ends the reading of a file: its line and its cause.
pub(crate) type Fatal = (u64, String);

impl GameRow<'_> {
    /// Checks the moves and gives the whole game.
    pub fn record(&self, options: ReadOptions) -> Result<Record, ReadError> {
        let moves = self.moves().ok_or_else(|| self.error("no column is named `moves`"))?;
        let line = self.line();
        let mut draft = Draft::new(&options, line);
        draft.set_rules(line, self.rules_text());
        if !self.fen().is_empty() {
            draft.set_start(line, self.fen().parse::<Position>());
        }
        let is_number = |word: &str| word.ends_with('.') && word.starts_with(char::is_numeric);
        for text in moves.split_whitespace().filter(|word| !is_number(word)) {
            draft.play(line, text);
        }
        let played = draft.game().moves().len();
        if let Some(plies) = self.plies().filter(|&plies| plies != played) {
            draft.fail(line, format!("column `plies` says {plies}, but `moves` holds {played}"));
        }
        draft.state(self.winner(), self.termination());
        draft.record = draft.record.with_players(self.black(), self.white());
        draft.record.opening_plies = self.opening_plies();
        draft.finish(self.path(), self.number())
    }
}

/// Gives the first lines, and puts them back to be read again.
fn read_ahead(text: &mut Text) -> std::io::Result<String> {
    let (ahead, rest) = text.get_mut();
    let mut rest = rest.take(256 << 10);
    for _ in 0..MAX_TITLE_LINES {
        rest.read_until(b'\n', ahead.get_mut())?;
    }
    Ok(String::from_utf8_lossy(ahead.get_ref()).into_owned())
}

/// Where a line opens with `(;`. Records sent by mail have other text before that.
fn sgf_offset(head: &str) -> Option<usize> {
    let line_starts = [0].into_iter().chain(head.match_indices('\n').map(|(end, _)| end + 1));
    line_starts.into_iter().find(|&start| {
        let tree = head[start..].trim_start().strip_prefix('(');
        tree.is_some_and(|tree| tree.trim_start_matches(['(', ' ', '\t', '\n']).starts_with(';'))
            || tree.is_some_and(|tree| tree.starts_with("(((("))
    })
}
