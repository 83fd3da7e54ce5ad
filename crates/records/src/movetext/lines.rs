//! Lines with their comments and variations taken out.

use std::io::{BufRead, Read};

use loa_files::size;

use super::{
    tags::parse_tags,
    tokens::{Token, epd_position, has_second_position, holds_board, holds_move, tokenize},
};
use crate::source::{Fatal, MAX_DEPTH, MAX_GAME_BYTES, Text};

/// More lines than this with no move are some other kind of file, which may be huge or endless.
const MAX_IDLE_LINES: u64 = 10_000;

pub(super) struct Line {
    pub(super) number: u64,
    /// As it stands in the file, for a title.
    pub(super) text: String,
    pub(super) tags: Vec<(String, String)>,
    pub(super) tokens: Vec<Token>,
    /// The words and the colon before the moves, as in `Game 1: b1-b3 h4-f2`.
    pub(super) label: Vec<Token>,
    /// Where a comment or variation began that should have ended before this line.
    pub(super) left_open: Option<u64>,
    /// Why it can be neither read nor passed over.
    pub(super) fault: Option<&'static str>,
}

impl Line {
    pub(super) fn moves(&self) -> impl Iterator<Item = &str> {
        self.tokens.iter().filter_map(|token| match token {
            Token::Move(text) => Some(text.as_str()),
            _ => None,
        })
    }

    /// Whether it opens with a move that has no number.
    pub(super) fn is_bare(&self) -> bool {
        matches!(self.tokens.first(), Some(Token::Move(_) | Token::Side(_)))
    }
}

pub(super) struct Lines {
    text: Text,
    number: u64,
    is_pgn: bool,
    in_comment: bool,
    depth: usize,
    opened_at: u64,
    last_play: u64,
}

impl Lines {
    pub(super) fn new(text: Text) -> Self {
        Self {
            text,
            number: 0,
            is_pgn: false,
            in_comment: false,
            depth: 0,
            opened_at: 0,
            last_play: 0,
        }
    }

    pub(super) fn next(&mut self) -> Result<Option<Line>, Fatal> {
        self.number += 1;
        let number = self.number;
        let mut bytes = Vec::new();
        let read = self.text.by_ref().take(MAX_GAME_BYTES).read_until(b'\n', &mut bytes);
        if read.map_err(|error| (number, error.to_string()))? as u64 == MAX_GAME_BYTES {
            return Err((number, format!("the line is longer than {}", size(MAX_GAME_BYTES))));
        }
        let text = String::from_utf8_lossy(&bytes).trim().to_owned();
        let (tags, rest) = parse_tags(&text);
        let mut left_open = None;
        if bytes.is_empty() || !tags.is_empty() {
            left_open = (self.in_comment || self.depth > 0).then_some(self.opened_at);
            (self.in_comment, self.depth) = (false, 0);
        }
        if bytes.is_empty() && left_open.is_none() {
            return Ok(None);
        }
        self.is_pgn |= !tags.is_empty();
        let was_open = self.depth > 0;
        let (mut tokens, fault) = self.tokens(rest)?;
        let label =
            tokens.iter().position(|token| token.is_play() || matches!(token, Token::Side(_)));
        let label = label.filter(|&end| {
            text.contains(": ") && tokens[..end].iter().any(|token| matches!(token, Token::Word(_)))
        });
        let label = tokens.drain(..label.unwrap_or(0)).collect::<Vec<_>>();
        let line = Line { number, text, tags, tokens, label, left_open, fault };
        // A bracket left open in a heading starts no variation.
        if !self.is_pgn && !was_open && line.moves().next().is_none() {
            self.depth = 0;
        }
        if !line.tags.is_empty() || line.tokens.iter().any(Token::is_play) || fault.is_some() {
            self.last_play = number;
        } else if number - self.last_play > MAX_IDLE_LINES {
            return Err((
                self.last_play + 1,
                format!("{MAX_IDLE_LINES} lines from here hold no move"),
            ));
        }
        Ok(Some(line))
    }

    /// A line's tokens, and its fault if they leave out a position or the only moves that it has.
    fn tokens(&mut self, line: &str) -> Result<(Vec<Token>, Option<&'static str>), Fatal> {
        if let Some(fen) = epd_position(line).filter(|_| !self.in_comment && self.depth == 0) {
            let fault = "the line holds a second position; give each a line";
            return Ok((vec![Token::Fen(fen)], has_second_position(line).then_some(fault)));
        }
        let (main_line, variations) = self.split(line)?;
        let tokens = tokenize(&main_line);
        let fault = if self.is_pgn || tokens.iter().any(Token::is_play) {
            None
        } else if holds_board(&main_line) || holds_board(&variations) {
            Some("the line holds a position that cannot be read; write its FEN alone on the line")
        } else if holds_move(&main_line) {
            Some("the line holds moves that cannot be read; write them as in `b1-b3 h4-f2`")
        } else {
            None
        };
        Ok((tokens, fault))
    }

    /// A line's text outside its variations, and its text inside them, both without comments.
    fn split(&mut self, line: &str) -> Result<(String, String), Fatal> {
        let (mut kept, mut variations) = (String::new(), String::new());
        let is_row = !self.is_pgn && is_table_row(line);
        for (index, c) in line.char_indices() {
            let (before, after) = (&line[..index], &line[index + c.len_utf8()..]);
            let starts_word = || before.is_empty() || before.ends_with(char::is_whitespace);
            if matches!(c, '{' | '(') && !self.in_comment && self.depth == 0 {
                self.opened_at = self.number;
                kept.push(' ');
            }
            match c {
                _ if self.in_comment => self.in_comment = c != '}',
                '{' => self.in_comment = true,
                '(' if self.depth == MAX_DEPTH => {
                    return Err((
                        self.number,
                        format!("variations nest more than {MAX_DEPTH} deep"),
                    ));
                }
                '(' => self.depth += 1,
                ')' if self.depth > 0 => self.depth -= 1,
                '%' if index == 0 => break,
                '#' if index == 0 || starts_word() && !self.is_pgn => break,
                '/' if starts_word() && after.starts_with('/') => break,
                ';' if self.is_pgn || !is_row && !separates_moves(after) => break,
                _ if self.depth > 0 => variations.push(c),
                ';' => kept.push(' '),
                _ => kept.push(c),
            }
        }
        Ok((kept, variations))
    }
}

/// Outside PGN, a semicolon before a move is a separator, and one before prose starts a comment.
fn separates_moves(after: &str) -> bool {
    let next: String = after.chars().take(24).map(|c| if c == ';' { ' ' } else { c }).collect();
    !matches!(tokenize(&next).first(), Some(Token::Word(_)))
}

/// Whether a line is like `1;a name;FEN`, of which a comment from its first semicolon would leave
/// only a heading.
fn is_table_row(line: &str) -> bool {
    let Some((first, rest)) = line.split_once(';') else { return false };
    let is_cell = holds_board(rest) || !rest.starts_with(' ') && holds_move(rest);
    is_cell && !first.is_empty() && !tokenize(first).iter().any(Token::is_play)
}
