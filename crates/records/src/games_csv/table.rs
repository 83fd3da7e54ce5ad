//! A table with a `fen` or a `moves` column and no players, such as solutions.csv or openings.csv.

use std::io::BufRead;

use loa_core::Position;
use loa_files::{counted, excerpt};

use super::{
    header::{Column, Header},
    row::cell,
    rows::Rows,
};
use crate::{
    ReadOptions,
    builder::RecordBuilder,
    movetext::{holds_board, holds_move},
    record::letters,
    replay_moves,
    source::{Fatal, Text},
};

/// Reads each row as an unfinished game: its `moves`, from its `fen`, under its `rules`.
pub(crate) struct TableReader {
    header: Header,
    rows: Rows,
    options: ReadOptions,
}

impl TableReader {
    pub(crate) fn new(
        mut text: Text,
        header_line: u64,
        options: ReadOptions,
    ) -> Result<Self, Fatal> {
        let mut line = String::new();
        for number in 1..=header_line {
            line.clear();
            text.read_line(&mut line).map_err(|error| (number, error.to_string()))?;
        }
        let header = Header::parse(&line);
        if let Some(fault) = header.doubled_column() {
            return Err((header_line, fault));
        }
        Ok(Self { rows: Rows::new(text, header.delimiter, header_line), header, options })
    }

    pub(crate) fn next_game(&mut self) -> Result<Option<RecordBuilder>, Fatal> {
        while self.rows.advance()? {
            if self.is_filler() {
                continue;
            }
            let mut builder = RecordBuilder::new(&self.options, self.rows.line);
            if let Err(fault) = self.read_row(&mut builder) {
                builder.fail(self.rows.line, fault);
            }
            return Ok(Some(builder));
        }
        Ok(None)
    }

    fn cell(&self, column: Column) -> &str {
        cell(&self.header, &self.rows.cells, column)
    }

    /// A blank row, a rule or a fence of a pasted table, or the header again.
    fn is_filler(&self) -> bool {
        self.rows.cells.as_slice().chars().all(|c| c.is_whitespace() || "`-:".contains(c))
            || letters(self.cell(Column::Fen)) == "fen"
            || letters(self.cell(Column::Moves)) == "moves"
    }

    fn read_row(&self, builder: &mut RecordBuilder) -> Result<(), String> {
        let (cells, line) = (&self.rows.cells, self.rows.line);
        let is_row = |text: &str| {
            text.as_bytes().contains(&self.header.delimiter)
                && (holds_board(text) || holds_move(text))
        };
        if cells.iter().flat_map(|cell| cell.lines().skip(1)).any(is_row) {
            return Err("a quote that opens on this line takes in the rows below it".to_owned());
        }
        if cells.iter().skip(self.header.width()).any(|cell| !cell.trim().is_empty()) {
            let found = counted(cells.len() as u64, "cell");
            return Err(format!("the row has {found}, but the header has {}", self.header.width()));
        }
        let (fen, moves) = (self.cell(Column::Fen), self.cell(Column::Moves));
        if fen.is_empty() && moves.is_empty() {
            return Err("the row has neither a `fen` nor `moves`".to_owned());
        }
        builder.set_rules(line, self.cell(Column::Rules));
        if !fen.is_empty() {
            let in_column = |error| format!("column `fen` holds {}: {error}", excerpt(fen));
            builder.set_start(line, fen.parse::<Position>().map_err(in_column));
        }
        builder.record.game = replay_moves(builder.game().clone(), moves, None)?;
        Ok(())
    }
}
