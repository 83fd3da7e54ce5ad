//! The cells of one row.

use std::path::Path;

use csv::StringRecord;
use loa_core::{Color, Game, Position, Rules};
use loa_files::{counted, excerpt};

use super::{
    header::{Column, Header},
    winner::{Winner, WinnerColumn},
};
use crate::{
    ReadError, ReadOptions, Record, Termination,
    builder::{RecordBuilder, move_fault},
    notation, unguard_cell,
};

/// One game of a CSV file. What the file has no column or no value for is `None`.
#[derive(Clone, Copy)]
pub struct GameRow<'a> {
    pub(super) path: &'a Path,
    pub(super) header: &'a Header,
    pub(super) cells: &'a StringRecord,
    pub(super) line: u64,
    pub(super) place: u64,
    pub(super) winner: Winner,
}

impl<'a> GameRow<'a> {
    /// The row's line in the file, counted from 1.
    pub fn line(&self) -> u64 {
        self.line
    }

    /// The game's number in its run.
    pub fn game(&self) -> Option<u64> {
        whole_number(self.cell(Column::Game))
    }

    /// The number of the pair of games that share an opening.
    pub fn pair(&self) -> Option<u64> {
        whole_number(self.cell(Column::Pair))
    }

    /// Who played Black.
    pub fn black(&self) -> &'a str {
        unguard_cell(self.cell(Column::Black))
    }

    /// Who played White.
    pub fn white(&self) -> &'a str {
        unguard_cell(self.cell(Column::White))
    }

    /// The winner, or `None` for a draw.
    pub fn winner(&self) -> Option<Color> {
        match self.winner {
            Winner::Side(color) => Some(color),
            Winner::Draw | Winner::Unfinished => None,
        }
    }

    /// How the game ended, if the file says so in our words.
    pub fn termination(&self) -> Option<Termination> {
        Termination::from_name(self.cell(Column::Termination))
    }

    /// The game's length.
    pub fn plies(&self) -> Option<usize> {
        whole_number(self.cell(Column::Plies))?.try_into().ok()
    }

    /// How many of the plies are the opening.
    pub fn opening_plies(&self) -> Option<usize> {
        whole_number(self.cell(Column::OpeningPlies))?.try_into().ok()
    }

    /// The game's seed.
    pub fn seed(&self) -> Option<u64> {
        // A spreadsheet rounds a seed to `1.2E+19`, which must not pass for the seed.
        self.cell(Column::Seed).parse().ok()
    }

    /// The moves as the file spells them, unchecked; `None` if the cell holds a count or a note.
    pub fn moves(&self) -> Option<&'a str> {
        let cell = self.header.place(Column::Moves).map(|_| self.cell(Column::Moves));
        cell.filter(|cell| cell.is_empty() || notation::words(cell).any(notation::is_move))
    }

    /// The starting position as the file spells it, unchecked; empty for the standard one.
    pub fn fen(&self) -> &'a str {
        self.cell(Column::Fen)
    }

    /// The position before the first move.
    pub fn start(&self) -> Result<Position, ReadError> {
        match self.fen() {
            "" => Ok(Position::start()),
            fen => fen.parse().map_err(|error| self.error(format!("column `fen`: {error}"))),
        }
    }

    /// The rules that the game was played by.
    pub fn rules(&self) -> Result<Option<Rules>, ReadError> {
        let text = Some(self.cell(Column::Rules)).filter(|text| !text.is_empty());
        text.map(str::parse)
            .transpose()
            .map_err(|error| self.error(format!("column `rules`: {error}")))
    }

    /// An error that names this row's file and line.
    pub fn error(&self, reason: impl std::fmt::Display) -> ReadError {
        ReadError::new(self.path, reason).at_line(self.line)
    }

    /// Checks the moves and gives the whole game.
    pub fn record(&self, options: ReadOptions) -> Result<Record, ReadError> {
        let moves = self.moves().ok_or_else(|| match self.cell(Column::Moves) {
            "" => self.error("no column is named `moves`"),
            cell => {
                let reason =
                    format!("column `moves` holds {}, not moves such as b1-b3", excerpt(cell));
                self.error(reason).in_game(self.number())
            }
        })?;
        // Such as a row of totals.
        if moves.is_empty() && self.cell(Column::Winner).is_empty() {
            return Err(self
                .error("the row has neither moves nor a result")
                .in_game(self.number()));
        }
        let line = self.line();
        let mut builder = RecordBuilder::new(&options, line);
        builder.set_rules(line, self.cell(Column::Rules));
        if self.header.place(Column::Fen).is_some() {
            builder.set_start(line, self.start().map_err(|error| error.reason().to_owned()));
        }
        match replay_moves(builder.game().clone(), moves, self.plies()) {
            Ok(game) => builder.record.game = game,
            Err(fault) => builder.fail(line, fault),
        }
        if self.has_result() {
            builder.state(self.winner(), self.termination());
        }
        builder.record = builder.record.with_players(self.black(), self.white());
        builder.record.opening_plies = self.opening_plies();
        (builder.record.pair, builder.record.seed) = (self.pair(), self.seed());
        builder.finish(self.path, self.number())
    }

    pub(crate) fn has_result(&self) -> bool {
        self.winner != Winner::Unfinished
    }

    /// The number that messages give the game: its `game` cell, or else its place from 1.
    pub(crate) fn number(&self) -> u64 {
        self.game().unwrap_or(self.place)
    }

    pub(super) fn cell(&self, column: Column) -> &'a str {
        cell(self.header, self.cells, column)
    }

    /// Checks what every reader needs, and finds the winner.
    pub(super) fn check(&self, winners: &mut WinnerColumn) -> Result<Winner, String> {
        let (found, expected) = (self.cells.len(), self.header.width());
        // Spreadsheets may drop empty cells from the end of a row, and ours ends with one.
        let needed = match self.header.is_a_runs() {
            true => self.header.used_width().min(Column::Fen as usize),
            false => 0,
        };
        if found < needed || self.cells.iter().skip(expected).any(|cell| !cell.trim().is_empty()) {
            return Err(format!(
                "the row has {}, but the header has {expected}",
                counted(found as u64, "cell")
            ));
        }
        // Other programs' game labels may be any text, but a run's pairing depends on its numbers.
        for (name, column) in [("game", Column::Game), ("pair", Column::Pair)] {
            let text = self.cell(column);
            if self.header.is_a_runs() && whole_number(text).is_none() {
                return Err(format!("column `{name}` holds {}, not a whole number", excerpt(text)));
            }
        }
        self.read_winner(winners).map_err(|reason| format!("column `winner` {reason}"))
    }

    /// Why a run could not have written the row, although it is a game.
    pub(super) fn gap(&self) -> Option<&'static str> {
        match (self.black(), self.white()) {
            ("", _) => Some("column `black` is empty"),
            (_, "") => Some("column `white` is empty"),
            _ => (!self.has_result()).then_some("column `winner` is empty or holds no result"),
        }
    }

    /// Whether a line that was not read as a row has the players and the result of one.
    pub(super) fn would_be_game(&self, line: &str) -> bool {
        let cells = line.split(char::from(self.header.delimiter));
        let cells = cells.map(|cell| cell.trim().trim_matches('"')).collect();
        let row = GameRow { cells: &cells, ..*self };
        [Column::Black, Column::White, Column::Winner]
            .iter()
            .all(|&column| !row.cell(column).is_empty())
            && row.read_winner(&mut WinnerColumn::new(true)).is_ok()
    }

    /// Whether a quote has made several games into this one row. A note may span lines too.
    pub(super) fn swallows_games(&self, is_game: bool) -> bool {
        if memchr::memchr(b'\n', self.cells.as_slice().as_bytes()).is_none() {
            return false;
        }
        let delimiter = char::from(self.header.delimiter).to_string();
        let text = self.cells.iter().collect::<Vec<_>>().join(&delimiter);
        text.lines().filter(|line| self.would_be_game(line)).count() > usize::from(is_game)
    }

    fn read_winner(&self, winners: &mut WinnerColumn) -> Result<Winner, String> {
        winners.read(
            unguard_cell(self.cell(Column::Winner)),
            [self.black(), self.white()],
            self.line,
        )
    }
}

/// A row's text in this column, which is empty if it has none.
pub(super) fn cell<'a>(header: &Header, cells: &'a StringRecord, column: Column) -> &'a str {
    let cell = header.place(column).and_then(|place| cells.get(place)).unwrap_or_default();
    let trimmed = cell.trim();
    // After a stray space, the CSV parser takes quotes for part of the text.
    let quoted = trimmed.strip_prefix('"').and_then(|text| text.strip_suffix('"'));
    quoted.filter(|_| cell.starts_with(' ')).unwrap_or(trimmed)
}

/// Plays a row's `moves` cell in `game`, and holds it to the row's `plies`.
pub fn replay_moves(mut game: Game, moves: &str, plies: Option<usize>) -> Result<Game, String> {
    for text in notation::words(moves) {
        notation::play(&mut game, text).map_err(|reason| move_fault(&game, text, reason))?;
    }
    match (plies, game.moves().len()) {
        (Some(plies), played) if plies != played => {
            Err(format!("column `plies` says {plies}, but `moves` holds {played}"))
        }
        _ => Ok(game),
    }
}

/// Reads `1234` as spreadsheets also save it: `1234.0`, `1,234`, `1 234`, `1.234E+03`.
fn whole_number(text: &str) -> Option<u64> {
    text.parse().ok().or_else(|| {
        if text.contains(['e', 'E']) {
            let number: f64 = text.replace(',', ".").parse().ok()?;
            return ((0.0..1e15).contains(&number) && number.fract() == 0.0)
                .then_some(number as u64);
        }
        let mut groups: Vec<&str> =
            text.split(['.', ',', ' ', '\'', '\u{a0}', '\u{202f}']).collect();
        if let [_, .., "0" | "00"] = groups[..] {
            groups.pop();
        }
        groups[1..].iter().all(|group| group.len() == 3).then(|| groups.concat().parse().ok())?
    })
}
