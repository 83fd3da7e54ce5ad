//! Every game of a file, in whichever format it is.

use std::{
    io::{BufRead, Read},
    path::{Path, PathBuf},
};

use loa_files::too_large;

use crate::{
    GamesReader, ReadError, ReadOptions, Record,
    builder::RecordBuilder,
    games_csv::Header,
    movetext::MovetextReader,
    sgf::{self, SgfParser},
    source::{Fatal, MAX_TITLE_LINES, Text, decode_source, open_source},
};

/// The limit for SGF, PGN and move lists. A run's games.csv may be far larger.
const MAX_FILE_BYTES: u64 = 4 << 30;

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
    Builders(Box<dyn FnMut() -> Result<Option<RecordBuilder>, Fatal> + Send>),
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
            let mut trees = SgfParser::new(text, offset);
            Format::Builders(Box::new(move || {
                Ok(trees.next_tree()?.map(|tree| sgf::build(&tree, &options)))
            }))
        } else if is_csv() {
            Format::Csv(Box::new(GamesReader::new(path, text)?))
        } else {
            let mut games = MovetextReader::new(text, options);
            Format::Builders(Box::new(move || games.next_game()))
        };
        Ok(Self { path: path.to_owned(), options, format, numbers: None, ended: false })
    }

    /// After the last game: the line of a final CSV row that was cut short, and so left out.
    pub fn torn_line(&self) -> Option<u64> {
        match &self.format {
            Format::Csv(rows) => rows.torn_line(),
            Format::Builders(_) => None,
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
                Format::Builders(next_game) => {
                    let fatal = |(line, why)| ReadError::new(&self.path, why).at_line(line);
                    let Some(builder) = next_game().map_err(fatal)? else { return Ok(None) };
                    let number = self.numbers.map_or(1, |(_, last)| last + 1);
                    (number, Some(builder.finish(&self.path, number)))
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
