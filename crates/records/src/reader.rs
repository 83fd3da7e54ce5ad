//! Every game of a file, in whichever format it is.

use std::{
    io::{BufRead, Read},
    path::{Path, PathBuf},
};

use loa_core::{Game, Position, Rules};
use loa_files::too_large;

use crate::{
    GameRow, GamesReader, ReadError, Record,
    draft::Draft,
    games_csv::{Header, MAX_TITLE_LINES, Text, decode_source, open_source},
    movetext::MovetextReader,
    sgf::SgfReader,
};

/// The limit for SGF, PGN and move lists. A run's games.csv may be far larger.
const MAX_FILE_BYTES: u64 = 4 << 30;
/// The limit for one game of SGF, and for one line of PGN or of a move list.
pub(crate) const MAX_GAME_BYTES: u64 = 4 << 20;
/// How deep variations may nest.
pub(crate) const MAX_DEPTH: usize = 2000;

/// How to read records.
#[derive(Clone, Copy, Debug, Default)]
#[must_use]
pub struct ReadOptions {
    pub(crate) rules: Option<Rules>,
    start: Position,
    only: Option<u64>,
    pub(crate) game_per_line: bool,
}

impl ReadOptions {
    /// Plays every game by these rules, not by those that it names or else the standard ones.
    pub fn with_rules(self, rules: Rules) -> Self {
        Self { rules: Some(rules), ..self }
    }

    /// Starts a game that names no start from this position, not from the standard one.
    pub fn with_start(self, start: Position) -> Self {
        Self { start, ..self }
    }

    /// Reads only the game with this [number](Record::number), whatever faults the others have.
    pub fn with_number(self, number: u64) -> Self {
        Self { only: Some(number), ..self }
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
    /// The numbers of the first and the latest game.
    numbers: Option<(u64, u64)>,
    ended: bool,
}

enum Format {
    Csv(Box<GamesReader>),
    Drafts(Box<dyn FnMut() -> Result<Option<Draft>, Fatal> + Send>),
}

impl RecordReader {
    /// Opens a file and tells its format.
    pub fn open(path: &Path, options: ReadOptions) -> Result<Self, ReadError> {
        let reader = Self::of_text(path, open_source(path)?, options)?;
        let is_large = path.metadata().is_ok_and(|file| file.len() > MAX_FILE_BYTES);
        if is_large && !matches!(reader.format, Format::Csv(_)) {
            return Err(ReadError::new(path, too_large(MAX_FILE_BYTES)));
        }
        Ok(reader)
    }

    /// The same for any source of bytes, which messages call `name`.
    pub fn new(
        name: &str,
        source: impl Read + Send + 'static,
        options: ReadOptions,
    ) -> Result<Self, ReadError> {
        Self::of_text(name.as_ref(), decode_source(source), options)
    }

    fn of_text(path: &Path, mut text: Text, options: ReadOptions) -> Result<Self, ReadError> {
        let head = read_ahead(&mut text).map_err(|error| ReadError::new(path, error))?;
        let is_csv = || head.lines().any(|line| Header::parse(line).is_plausible());
        let format = if let Some(offset) = sgf_offset(&head) {
            let mut games = SgfReader::new(text, offset);
            Format::Drafts(Box::new(move || games.next_draft(&options)))
        } else if is_csv() {
            Format::Csv(Box::new(GamesReader::new(path, text)?))
        } else {
            let mut games = MovetextReader::new(text, options);
            Format::Drafts(Box::new(move || games.next_draft()))
        };
        Ok(Self { path: path.to_owned(), options, format, numbers: None, ended: false })
    }

    /// After the last game: the line of a final CSV row that was cut short, and so left out.
    pub fn torn_line(&self) -> Option<u64> {
        match &self.format {
            Format::Csv(rows) => rows.torn_line(),
            Format::Drafts(_) => None,
        }
    }

    /// The next game that is wanted.
    fn read(&mut self) -> Result<Option<Record>, ReadError> {
        let only = self.options.only;
        let is_wanted = |number: u64| only.is_none_or(|only| only == number);
        loop {
            let (number, item) = match &mut self.format {
                Format::Csv(rows) => match rows.next_row() {
                    Ok(None) => return Ok(None),
                    Ok(Some(row)) => {
                        (row.number(), is_wanted(row.number()).then(|| row.record(self.options)))
                    }
                    Err(error) => match error.game() {
                        Some(number) => (number, Some(Err(error))),
                        None => return Err(error),
                    },
                },
                Format::Drafts(drafts) => {
                    let fatal = |(line, why)| ReadError::new(&self.path, why).at_line(line);
                    let Some(draft) = drafts().map_err(fatal)? else { return Ok(None) };
                    let number = self.numbers.map_or(1, |(_, last)| last + 1);
                    (number, Some(draft.finish(&self.path, number)))
                }
            };
            self.numbers = Some((self.numbers.map_or(number, |(first, _)| first), number));
            if let Some(item) = item.filter(|_| is_wanted(number)) {
                return item.map(Some);
            }
        }
    }

    /// Why reaching the end of the file is a fault, if it is.
    fn nothing_found(&self) -> Option<ReadError> {
        let reason = match (self.numbers, self.options.only) {
            (None, _) => "no game found; the formats are games.csv, SGF, PGN and move lists".into(),
            (Some((first, last)), Some(only)) => {
                format!("there is no game {only}; the games run from {first} to {last}")
            }
            (Some(_), None) => return None,
        };
        Some(ReadError::new(&self.path, reason))
    }
}

impl Iterator for RecordReader {
    type Item = Result<Record, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.ended {
            return None;
        }
        let item = self.read().transpose().or_else(|| self.nothing_found().map(Err));
        let is_fatal = |item: &Self::Item| item.as_ref().is_err_and(|e| e.game().is_none());
        self.ended = self.options.only.is_some() || item.as_ref().is_none_or(is_fatal);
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
        if self.has_fen_column() {
            draft.set_start(line, self.start().map_err(|error| error.reason().to_owned()));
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
