//! moves.csv: a row for each move that an agent chose.

use std::{
    fmt::Display,
    io::{BufRead, Read, Write},
    path::{Path, PathBuf},
    str::FromStr,
    time::Duration,
};

use csv::StringRecord;
use loa_core::{Color, Game};
use loa_files::excerpt;

use super::{MoveNote, plies_of};
use crate::{
    ReadError,
    record::letters,
    source::{MAX_TITLE_LINES, Text, open_source, plain_or_compressed},
};

/// The file's name.
pub const MOVES: &str = "moves.csv";
/// Its first line, with the line end.
pub const MOVES_HEADER: &str =
    "game,ply,side,move,score,points,win_in,loss_in,depth,nodes,seconds\n";
/// Those that are read. The first three are required.
const COLUMNS: [&str; 10] =
    ["game", "ply", "move", "score", "points", "win_in", "loss_in", "depth", "nodes", "seconds"];
const MAX_ROW_BYTES: u64 = 1 << 20;

/// A run folder's moves.csv, or its moves.csv.gz if it has only that.
pub fn moves_file(dir: &Path) -> PathBuf {
    plain_or_compressed(dir, MOVES)
}

impl MoveNote {
    /// Appends its row of moves.csv, as a note on `game`, which has this `number`.
    pub fn write_to(&self, out: &mut Vec<u8>, number: u64, game: &Game) {
        fn cell(out: &mut Vec<u8>, value: Option<impl Display>) {
            // Writing to a `Vec` cannot fail.
            let _ = value.map(|value| write!(out, "{value}"));
            out.push(b',');
        }
        let is_black = self.ply.is_multiple_of(2) == (game.start().turn() == Color::Black);
        let side = if is_black { "black" } else { "white" };
        let _ = write!(out, "{number},{},{side},{},", self.ply, game.moves()[self.ply]);
        cell(out, self.score);
        cell(out, self.points);
        [self.win_in, self.loss_in, self.depth].into_iter().for_each(|value| cell(out, value));
        cell(out, self.nodes);
        let _ = self.time.map(|time| write!(out, "{}.{:09}", time.as_secs(), time.subsec_nanos()));
        out.push(b'\n');
    }
}

pub(super) struct MovesReader {
    pub(super) path: PathBuf,
    rows: csv::Reader<std::io::Take<Text>>,
    places: [Option<usize>; COLUMNS.len()],
    header_line: u64,
    width: usize,
    cells: StringRecord,
    /// The game of the row in `cells`. `None` at the end.
    game: Option<u64>,
}

impl MovesReader {
    /// `None` if there is no file, or a kill cut it within its header.
    pub(super) fn open(path: &Path) -> Result<Option<Self>, ReadError> {
        if !path.exists() {
            return Ok(None);
        }
        let mut text = open_source(path)?;
        for header_line in 1..=MAX_TITLE_LINES {
            let mut line = String::new();
            let read = text.by_ref().take(MAX_ROW_BYTES).read_line(&mut line);
            read.map_err(|error| ReadError::new(path, error))?;
            if header_line == 1 && !line.ends_with('\n') && MOVES_HEADER.starts_with(&line) {
                return Ok(None);
            }
            for delimiter in *b",;\t|" {
                let mut format = csv::ReaderBuilder::new();
                format.delimiter(delimiter).has_headers(false).flexible(true);
                let names =
                    format.from_reader(line.as_bytes()).headers().cloned().unwrap_or_default();
                let names: Vec<_> = names.iter().map(letters).collect();
                let places = COLUMNS.map(|wanted| names.iter().position(|n| *n == letters(wanted)));
                if places[..3].iter().all(Option::is_some) {
                    let (rows, cells) = (format.from_reader(text.take(0)), StringRecord::new());
                    let width = places.iter().flatten().max().map_or(0, |last| last + 1);
                    let path = path.to_owned();
                    let mut this =
                        Self { path, rows, places, header_line, width, cells, game: None };
                    return this.advance().map(|()| Some(this));
                }
            }
        }
        Err(ReadError::new(path, "no header names the columns `game`, `ply` and `move`"))
    }

    pub(super) fn take(&mut self, number: u64, game: &Game) -> Result<Vec<MoveNote>, ReadError> {
        let (mut notes, mut plies) = (Vec::new(), plies_of(game).enumerate());
        while let Some(found) = self.game.filter(|&found| found <= number) {
            if found == number {
                let note = self.note().map_err(|fault| self.error(fault))?;
                let (ply, text) = (note.ply, self.cell("move"));
                let due = plies.find(|(at, _)| *at == ply);
                if due.is_none_or(|(_, (position, mv))| position.parse_move(text) != Ok(mv)) {
                    let fault =
                        format!("{} at ply {ply} does not fit the game's moves", excerpt(text));
                    return Err(self.error(fault).in_game(number));
                }
                notes.push(note);
            }
            self.advance()?;
        }
        Ok(notes)
    }

    /// Reads the next row, as far as its game. A last row that was cut short is left out.
    fn advance(&mut self) -> Result<(), ReadError> {
        let last = self.game.take();
        if !self.read_row()? {
            return Ok(());
        }
        // A power cut may leave zeros at the end.
        if self.cells.len() < self.width || self.cells.as_slice().ends_with('\0') {
            let error = self.error("this row is cut short");
            return if self.read_row()? { Err(error) } else { Ok(()) };
        }
        let game = self.required("game").map_err(|fault| self.error(fault))?;
        if let Some(last) = last.filter(|&last| last > game) {
            return Err(
                self.error(format!("game {game} follows game {last}; sort by game and ply"))
            );
        }
        self.game = Some(game);
        Ok(())
    }

    /// Finds the next row that is not blank.
    fn read_row(&mut self) -> Result<bool, ReadError> {
        loop {
            self.rows.get_mut().set_limit(MAX_ROW_BYTES);
            let found =
                self.rows.read_record(&mut self.cells).map_err(|error| self.error(error))?;
            if self.rows.get_ref().limit() == 0 {
                return Err(self.error("this row is longer than 1 MB"));
            }
            if !found || !self.cells.as_slice().trim().is_empty() {
                return Ok(found);
            }
        }
    }

    fn note(&self) -> Result<MoveNote, String> {
        let within = |column, most: f64| match self.number::<f64>(column)? {
            Some(value) if !(0.0..=most).contains(&value) => {
                Err(format!("`{column}` is {value}, but must be from 0 to {most}"))
            }
            value => Ok(value),
        };
        Ok(MoveNote {
            ply: self.required("ply")?,
            // Read again, since rounding twice could give another value than was written.
            score: within("score", 1.0)?.and(self.number("score")?),
            points: self.number("points")?,
            win_in: self.number("win_in")?,
            loss_in: self.number("loss_in")?,
            depth: self.number("depth")?,
            nodes: self.number("nodes")?,
            time: within("seconds", 1e9)?.map(Duration::from_secs_f64),
            ..MoveNote::default()
        })
    }

    fn cell(&self, column: &str) -> &str {
        let place = COLUMNS.iter().position(|&name| name == column).and_then(|at| self.places[at]);
        place.and_then(|place| self.cells.get(place)).unwrap_or_default().trim()
    }

    fn number<T: FromStr>(&self, column: &str) -> Result<Option<T>, String> {
        let text = self.cell(column);
        // R writes `NA` in a gap, and pandas makes floats of a column that has one.
        if ["", "na", "nan"].iter().any(|gap| text.eq_ignore_ascii_case(gap)) {
            return Ok(None);
        }
        let value = text.strip_suffix(".0").unwrap_or(text).parse();
        value.map(Some).map_err(|_| format!("`{column}` is {}, not a plain number", excerpt(text)))
    }

    fn required<T: FromStr>(&self, column: &str) -> Result<T, String> {
        self.number(column)?.ok_or_else(|| format!("`{column}` is empty"))
    }

    fn error(&self, fault: impl Display) -> ReadError {
        let line = self.cells.position().map_or(0, csv::Position::line);
        ReadError::new(&self.path, fault).at_line(self.header_line + line)
    }
}
