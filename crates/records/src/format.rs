//! Telling a file's format from its first lines.

use std::cmp::Reverse;

use crate::{
    games_csv::Header,
    movetext::{holds_board, holds_move},
    source::MAX_TITLE_LINES,
};

pub(crate) enum Format {
    /// Records sent by mail have lines of other text before the first game.
    Sgf {
        preamble: usize,
    },
    Csv,
    /// A CSV file of positions or move lists, with no players.
    Table {
        header_line: u64,
    },
    Movetext,
}

impl Format {
    /// Refuses a file that holds moves but no records, of which a move-list reader would make games.
    pub(crate) fn of(head: &str) -> Result<Self, &'static str> {
        let lines = || head.split_inclusive('\n').take(MAX_TITLE_LINES as usize);
        let mut rest = head;
        for (preamble, line) in lines().enumerate() {
            if opens_game_tree(rest) {
                return Ok(Self::Sgf { preamble });
            }
            rest = &rest[line.len()..];
        }
        if is_json(head) {
            return Err("this is JSON");
        }
        if ["<?xml", "<!doctype", "<html", "<svg"].iter().any(|tag| opens_with(head, tag)) {
            return Err("this is HTML or XML");
        }
        if let Some(header_line) = table_header(head) {
            return Ok(Self::Table { header_line });
        }
        for header in lines().map(Header::parse) {
            if header.is_by_ply() {
                return Err("this table has a row for each ply, not for each game");
            }
            if header.is_plausible() {
                return Ok(Self::Csv);
            }
        }
        Ok(Self::Movetext)
    }
}

/// The line of a table of positions' header, which must come before any play, tag or other header.
fn table_header(head: &str) -> Option<u64> {
    let mut lines = (1..=MAX_TITLE_LINES).zip(head.lines());
    while let Some((number, line)) = lines.next() {
        let header = Header::parse(line);
        if holds_board(line) || holds_move(line) || line.starts_with('[') || header.is_plausible() {
            return None;
        }
        let first_row = lines.clone().map(|(_, row)| row).find(|row| !row.trim().is_empty());
        if header.heads_positions(first_row) {
            return Some(number);
        }
    }
    None
}

/// What is missing from a file that seems to be a table, for when no game is found in it.
pub(crate) fn table_fault(head: &str) -> Option<(u64, String)> {
    let headers = (1..=MAX_TITLE_LINES).zip(head.lines().map(Header::parse));
    let tables = headers.filter(|(_, header)| header.width() > 2 || header.required_found() > 1);
    let (line, header) = tables.min_by_key(|(_, header)| Reverse(header.required_found()))?;
    Some((line, header.fault()?)).filter(|_| line == 1 || header.required_found() > 0)
}

fn opens_game_tree(text: &str) -> bool {
    text.trim_start().strip_prefix('(').is_some_and(|tree| {
        tree.trim_start_matches(['(', ' ', '\t', '\n']).starts_with(';') || tree.starts_with("((((")
    })
}

/// An object's first key, or an array's first string. A PGN tag has its name before the quote.
fn is_json(text: &str) -> bool {
    let inside = text.trim_start_matches(|c: char| c == '[' || c == '{' || c.is_whitespace());
    let after_string = inside.strip_prefix('"').and_then(|string| string.split_once('"'));
    text.trim_start().starts_with(['[', '{'])
        && after_string.is_some_and(|(_, rest)| rest.trim_start().starts_with([':', ',', ']']))
}

fn opens_with(text: &str, prefix: &str) -> bool {
    text.trim_start().get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix))
}
