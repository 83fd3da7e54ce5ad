//! The games of a file that can be rated, in whichever format it is.

use std::path::PathBuf;

use loa_core::Color;
use loa_files::{counted, grouped};

use crate::{
    GameRow, GamesReader, GamesWriter, ReadError, ReadOptions, Record, RecordReader,
    games_csv::RowBuffer,
};

/// How many places a warning names.
const EXAMPLES: usize = 3;

/// Streams the games that have two players and a result, each as a row of games.csv.
///
/// The rows of a CSV file are taken at their word, so that a million are read in seconds. Games in
/// other formats are played through. [`warnings`](Self::warnings) tells of what was left out.
pub struct RatedGames {
    path: PathBuf,
    options: ReadOptions,
    source: Source,
    writer: GamesWriter,
    row: RowBuffer,
    /// Whether the colours stand in for the players, in a file that names none.
    rates_colors: bool,
    /// Whether that can still be so.
    is_anonymous: bool,
    rated: u64,
    unfinished: Instances,
    unnamed: Instances,
    unreadable: Instances,
    doubtful: Instances,
}

enum Source {
    Rows(Box<GamesReader>),
    Records(Box<RecordReader>),
}

impl RatedGames {
    /// Takes a reader that has given no game yet. A CSV file needs no moves.
    pub fn new(records: RecordReader) -> Self {
        let (path, options) = (records.path.clone(), records.options);
        let source = records.into_rows().map_or_else(Source::Records, Source::Rows);
        Self {
            path,
            options,
            source,
            writer: GamesWriter::default(),
            row: RowBuffer::new(),
            rates_colors: false,
            is_anonymous: true,
            rated: 0,
            unfinished: Instances::default(),
            unnamed: Instances::default(),
            unreadable: Instances::default(),
            doubtful: Instances::default(),
        }
    }

    /// The next game, or `None` at the end. A file whose games are all left out is an error.
    pub fn next_row(&mut self) -> Result<Option<GameRow<'_>>, ReadError> {
        while !self.advance()? {
            if self.is_anonymous && self.unnamed.count > 0 && self.path.is_file() {
                let again = || RecordReader::open(&self.path, self.options);
                let source = Source::Records(Box::new(again()?));
                *self = Self { source, rates_colors: true, ..Self::new(again()?) };
            } else if self.rated == 0 && !self.left_out().is_empty() {
                let reason = format!("no game can be rated: {}", self.left_out().join("; "));
                return Err(ReadError::new(&self.path, reason));
            } else {
                return Ok(None);
            }
        }
        self.rated += 1;
        Ok(Some(match &self.source {
            Source::Rows(rows) => rows.current(),
            Source::Records(_) => self.row.get(&self.path),
        }))
    }

    /// After the last game: what was left out or is in doubt, as clauses to follow `warning: `.
    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = self.left_out();
        let torn_line = match &self.source {
            Source::Rows(rows) => rows.torn_line(),
            Source::Records(records) => records.torn_line(),
        };
        warnings.extend(
            torn_line
                .map(|line| format!("the last row, on line {line}, is cut short and is left out")),
        );
        warnings.extend(self.doubtful.describe("game", "rated with a doubt"));
        if self.rates_colors {
            warnings.push("no game names its players, so Black is rated against White".to_owned());
        }
        warnings
    }

    fn left_out(&self) -> Vec<String> {
        let noun = if matches!(self.source, Source::Rows(_)) { "row" } else { "game" };
        let kinds = [
            (&self.unfinished, "left out for lack of a result"),
            (&self.unnamed, "left out for lack of a player's name"),
            (&self.unreadable, "left out as unreadable"),
        ];
        kinds.iter().filter_map(|(instances, what)| instances.describe(noun, what)).collect()
    }

    /// Moves to the next game that can be rated, and says whether there is one.
    fn advance(&mut self) -> Result<bool, ReadError> {
        loop {
            let is_rated = match &mut self.source {
                Source::Rows(rows) => {
                    let Some(row) = rows.next_game()? else { return Ok(false) };
                    let named = [row.black(), row.white()].map(|name| !name.is_empty());
                    let (line, has_result) = (row.line(), row.has_result());
                    // Such a row could not be read again as a record.
                    self.is_anonymous &= row.moves().is_some();
                    self.admit(line, named, has_result)
                }
                Source::Records(records) => match records.next() {
                    None => return Ok(false),
                    Some(Ok(record)) => self.take(record),
                    Some(Err(error)) => {
                        let line = error.game().and(error.line()).ok_or_else(|| error.clone())?;
                        self.unreadable.add(|| format!("line {line}: {}", error.reason()));
                        false
                    }
                },
            };
            if is_rated {
                return Ok(true);
            }
        }
    }

    fn take(&mut self, mut record: Record) -> bool {
        if self.rates_colors {
            record = record.with_players("Black", "White");
        }
        let named = Color::ALL.map(|color| record.player(color).is_some());
        if !self.admit(record.line, named, record.verdict().is_some()) {
            return false;
        }
        let doubts = record.warnings();
        if !doubts.is_empty() {
            self.doubtful.add(|| format!("line {}: {}", record.line, doubts.join("; ")));
        }
        self.row.set(&record, &mut self.writer);
        true
    }

    fn admit(&mut self, line: u64, named: [bool; 2], has_result: bool) -> bool {
        self.is_anonymous &= !(has_result && named.contains(&true));
        let left_out = match (has_result, named) {
            (true, [true, true]) => return true,
            (true, _) => &mut self.unnamed,
            (false, _) => &mut self.unfinished,
        };
        left_out.add(|| format!("line {line}"));
        false
    }
}

/// How often something happened, with the first few places.
#[derive(Default)]
struct Instances {
    count: u64,
    examples: Vec<String>,
}

impl Instances {
    fn add(&mut self, example: impl FnOnce() -> String) {
        self.count += 1;
        if self.examples.len() < EXAMPLES {
            self.examples.push(example());
        }
    }

    fn describe(&self, noun: &str, what: &str) -> Option<String> {
        let verb = if self.count == 1 { "is" } else { "are" };
        let more = match self.count - self.examples.len() as u64 {
            0 => String::new(),
            more => format!("; and {} more", grouped(more)),
        };
        (self.count > 0).then(|| {
            format!(
                "{} {verb} {what} ({}{more})",
                counted(self.count, noun),
                self.examples.join("; ")
            )
        })
    }
}
