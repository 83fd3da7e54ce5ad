//! Every game of a file, in whichever format it is.

use std::{
    io::{BufRead, Read},
    path::{Path, PathBuf},
};

use loa_files::too_large;

use crate::{
    GamesReader, ReadError, ReadOptions, Record,
    builder::RecordBuilder,
    format::{Format, table_fault},
    games_csv::TableReader,
    movetext::MovetextReader,
    sgf::{self, SgfParser},
    source::{Fatal, Text, decode_source, open_source},
};

/// The limit for SGF, PGN and move lists. A run's games.csv may be far larger.
const MAX_FILE_BYTES: u64 = 4 << 30;
const FORMATS: &str = "the formats are SGF, PGN, move lists, FENs, and CSV with a fen column or with black, white and winner";

/// Streams the games of a CSV, SGF, PGN or move-list file, telling the format from the content.
///
/// A bad game is an `Err` item, and the games after it still follow. A file with no games gives
/// one `Err`.
pub struct RecordReader {
    pub(crate) path: PathBuf,
    pub(crate) options: ReadOptions,
    parser: Parser,
    /// The numbers of the first and the latest game.
    numbers: Option<(u64, u64)>,
    /// What to say if the file holds no game.
    if_empty: ReadError,
    ended: bool,
}

enum Parser {
    Csv(Box<GamesReader>),
    Builders(Box<dyn FnMut() -> Result<Option<RecordBuilder>, Fatal> + Send>),
}

impl RecordReader {
    /// Opens a file and tells its format.
    pub fn open(path: &Path, options: ReadOptions) -> Result<Self, ReadError> {
        let reader = Self::of_text(path, open_source(path)?, options)?;
        let is_large = path.metadata().is_ok_and(|file| file.len() > MAX_FILE_BYTES);
        if is_large && !matches!(reader.parser, Parser::Csv(_)) {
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
        let head = text.fill_buf().map_err(|error| ReadError::new(path, error))?;
        let head = String::from_utf8_lossy(head);
        let format = Format::of(&head);
        let if_empty = match (&format, table_fault(&head)) {
            _ if head.trim().is_empty() => ReadError::new(path, "no game found; the file is empty"),
            (Ok(Format::Csv | Format::Table { .. }), _) => {
                ReadError::new(path, "no game found below the header")
            }
            (_, Some((line, fault))) => {
                ReadError::new(path, format!("no game found; {fault}")).at_line(line)
            }
            (_, None) => ReadError::new(path, format!("no game found; {FORMATS}")),
        };
        let parser =
            match format.map_err(|what| ReadError::new(path, format!("{what}; {FORMATS}")))? {
                Format::Sgf { preamble } => {
                    let mut trees = SgfParser::new(text, preamble);
                    Parser::Builders(Box::new(move || {
                        Ok(trees.next_tree()?.map(|tree| sgf::build(&tree, &options)))
                    }))
                }
                Format::Csv => Parser::Csv(Box::new(GamesReader::new(path, text)?)),
                Format::Table { header_line } => {
                    let mut rows = TableReader::new(text, header_line, options)
                        .map_err(|(line, why)| ReadError::new(path, why).at_line(line))?;
                    Parser::Builders(Box::new(move || rows.next_game()))
                }
                Format::Movetext => {
                    let mut games = MovetextReader::new(text, options);
                    Parser::Builders(Box::new(move || games.next_game()))
                }
            };
        Ok(Self { path: path.to_owned(), options, parser, numbers: None, if_empty, ended: false })
    }

    /// After the last game: the line of a final CSV row that was cut short, and so left out.
    pub fn torn_line(&self) -> Option<u64> {
        match &self.parser {
            Parser::Csv(rows) => rows.torn_line(),
            Parser::Builders(_) => None,
        }
    }

    /// The rows, if this is a CSV file and the options ask for no game to be played again.
    pub(crate) fn into_rows(self) -> Result<Box<GamesReader>, Box<Self>> {
        match self.parser {
            Parser::Csv(rows) if self.options.is_default() => Ok(rows),
            _ => Err(Box::new(self)),
        }
    }

    /// The next game that is wanted.
    fn read(&mut self) -> Result<Option<Record>, ReadError> {
        let only = self.options.only;
        let is_wanted = |number: u64| only.is_none_or(|only| only == number);
        loop {
            let (number, item) = match &mut self.parser {
                Parser::Csv(rows) => match rows.next_game() {
                    Ok(None) => return Ok(None),
                    Ok(Some(row)) => {
                        (row.number(), is_wanted(row.number()).then(|| row.record(self.options)))
                    }
                    Err(error) => match error.game() {
                        Some(number) => (number, Some(Err(error))),
                        None => return Err(error),
                    },
                },
                Parser::Builders(next_game) => {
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
            (None, _) => return Some(self.if_empty.clone()),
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
