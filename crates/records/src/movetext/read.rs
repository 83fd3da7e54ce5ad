//! Sorting lines into games.

use std::collections::VecDeque;

use loa_core::{Color, Game, Position};

use super::{
    lines::{Line, Lines},
    tags::Tags,
    tokens::{Marker, Token},
};
use crate::{
    ReadOptions, Termination,
    builder::RecordBuilder,
    notation,
    record::one_line,
    source::{Fatal, Text},
};

/// How far to look ahead when a line could start a game or go on with one.
const LOOKAHEAD_LINES: usize = 32;
const LOOKAHEAD_BYTES: usize = 64 << 10;

pub(crate) struct MovetextReader {
    lines: Lines,
    ahead: VecDeque<Line>,
    options: ReadOptions,
    open: Option<OpenGame>,
    done: VecDeque<RecordBuilder>,
    /// A fault that waits for the games before it to be handed out.
    fatal: Option<Fatal>,
    heading: String,
    /// Whether a blank line or a heading has come since the last move.
    after_gap: bool,
    /// Whether the lines since the last gap have each been a game.
    game_per_line: bool,
}

struct OpenGame {
    builder: RecordBuilder,
    tags: Tags,
    move_lines: usize,
    has_short_moves: bool,
}

impl MovetextReader {
    pub(crate) fn new(text: Text, options: ReadOptions) -> Self {
        Self {
            lines: Lines::new(text),
            ahead: VecDeque::new(),
            options,
            open: None,
            done: VecDeque::new(),
            fatal: None,
            heading: String::new(),
            after_gap: false,
            game_per_line: false,
        }
    }

    pub(crate) fn next_game(&mut self) -> Result<Option<RecordBuilder>, Fatal> {
        while self.done.is_empty() {
            self.look_ahead(1);
            let Some(line) = self.ahead.pop_front() else {
                if let Some(fatal) = self.fatal.take() {
                    return Err(fatal);
                }
                self.close(None);
                break;
            };
            self.take_line(line);
        }
        Ok(self.done.pop_front())
    }

    fn look_ahead(&mut self, count: usize) {
        let bytes =
            |lines: &VecDeque<Line>| lines.iter().map(|line| line.text.len()).sum::<usize>();
        while self.ahead.len() < count
            && self.fatal.is_none()
            && bytes(&self.ahead) < LOOKAHEAD_BYTES
        {
            match self.lines.next() {
                Ok(Some(line)) => self.ahead.push_back(line),
                Ok(None) => break,
                Err(fatal) => self.fatal = Some(fatal),
            }
        }
    }

    fn take_line(&mut self, mut line: Line) {
        if let Some(opened) = line.left_open {
            self.game(opened).builder.fail(opened, "a comment or variation is never closed");
            self.close(None);
        }
        for (name, value) in &line.tags {
            if self.open.as_ref().is_some_and(|game| game.move_lines > 0 || game.tags.has(name)) {
                self.close(None);
            }
            let game = self.game(line.number);
            game.tags.add(&mut game.builder, line.number, name, value);
        }
        let Some(first_play) = line.tokens.iter().position(Token::is_play) else {
            return self.take_prose(&line);
        };
        // A label, as in `Game 1: b1-b3 h4-f2`.
        if let Some((label, _)) = line.text.split_once(": ")
            && !self.is_in_pgn()
            && line.tokens[..first_play].iter().any(|token| matches!(token, Token::Word(_)))
        {
            self.close(None);
            self.heading = one_line(label);
            line.tokens.drain(..first_play);
        }
        if !self.continues(&line) {
            self.game_per_line = self.open.is_some() && !self.after_gap;
            self.close(None);
        }
        self.game(line.number).move_lines += 1;
        self.after_gap = false;
        self.heading.clear();
        self.take_tokens(line.number, &line.tokens);
    }

    fn is_in_pgn(&self) -> bool {
        self.open.as_ref().is_some_and(|game| !game.tags.is_empty())
    }

    /// A line with no moves: the end of a game, a numbered misprint, or a heading.
    fn take_prose(&mut self, line: &Line) {
        let has_score = line.tokens.iter().any(|token| matches!(token, Token::Result(_)));
        let is_numbered = matches!(line.tokens[..], [Token::Number(_), Token::Word(_)]);
        let belongs = has_score || is_numbered || self.is_in_pgn() || has_resignation(&line.tokens);
        if self.open.is_some() && belongs {
            return self.take_tokens(line.number, &line.tokens);
        }
        (self.after_gap, self.game_per_line) = (true, false);
        let heading = one_line(line.text.trim_start_matches(['#', '%', '/', ';']));
        if !heading.is_empty() {
            self.heading = heading;
        }
    }

    fn take_tokens(&mut self, line: u64, tokens: &[Token]) {
        let last_move = tokens.iter().rposition(|token| matches!(token, Token::Move(_)));
        let (play, remark) = tokens.split_at(last_move.map_or(0, |last| last + 1));
        for token in play {
            self.take_token(line, token);
        }
        // Words after the last move are a remark if they come with a result.
        let has_score = remark.iter().any(|token| matches!(token, Token::Result(_)));
        let is_remark = has_score || words(remark).any(|word| is_about_result(&word));
        for token in remark {
            if !(is_remark && matches!(token, Token::Word(_))) {
                self.take_token(line, token);
            }
        }
        if has_resignation(remark)
            && let Some(OpenGame { builder, .. }) = &mut self.open
        {
            let named = words(remark).find_map(|word| match word.as_str() {
                "black" => Some(Color::Black),
                "white" => Some(Color::White),
                _ => None,
            });
            let loser = named.unwrap_or(builder.game().turn());
            builder.state(Some(!loser), Some(Termination::Resignation));
        }
    }

    fn take_token(&mut self, line: u64, token: &Token) {
        match token {
            Token::Number(_) => {}
            Token::Result(score) => self.close(Some((line, *score))),
            Token::Fen(fen) => {
                if self.open.as_ref().is_some_and(|game| !game.builder.game().moves().is_empty()) {
                    self.close(None);
                }
                self.game(line).builder.set_start(line, fen.parse::<Position>());
            }
            Token::Move(text) | Token::Word(text) => {
                let game = self.game(line);
                game.move_lines = game.move_lines.max(1);
                game.has_short_moves |= notation::is_short(text);
                game.builder.play(line, text);
            }
        }
    }

    /// Whether a line with moves goes on with the open game.
    fn continues(&mut self, line: &Line) -> bool {
        let Some(open) = &self.open else { return false };
        let game = open.builder.game();
        let is_only_fen = game.moves().is_empty() && !open.builder.has_failed();
        match line.tokens[0] {
            _ if !open.tags.is_empty() && game.moves().len() <= 1 => true,
            Token::Number(1) if !is_only_fen => {
                game.moves().len() == 1 && legal_run(game, line) > 0
            }
            _ if !open.tags.is_empty() => true,
            Token::Fen(_) => false,
            Token::Number(1) => legal_run(game, line) >= legal_run(&self.options.new_game(), line),
            Token::Number(_) => true,
            _ => !self.options.game_per_line && self.bare_line_continues(line),
        }
    }

    /// Bare lines may be a game each, or one game wrapped. What is legal tells which.
    fn bare_line_continues(&mut self, line: &Line) -> bool {
        self.look_ahead(LOOKAHEAD_LINES);
        let Some(open) = &self.open else { return false };
        let start = self.options.new_game();
        let is_a_game = |line: &Line| legal_run(&start, line) == line.moves().count();
        let mut following = self.ahead.iter().take_while(|line| line.is_bare());
        if self.game_per_line {
            return false;
        }
        if open.move_lines > 1 && !self.after_gap {
            return open.builder.game().outcome().is_none() || !is_a_game(line);
        }
        let mut game = open.builder.game().clone();
        let onward = if open.builder.has_failed() { 0 } else { legal_run(&game, line) };
        let afresh = legal_run(&start, line);
        if onward != afresh {
            return onward > afresh;
        }
        if !is_a_game(line) {
            return !self.after_gap && following.next().is_some_and(|next| !is_a_game(next));
        }
        // Both readings are legal: go on only if a later line makes sense in no other way.
        [line]
            .into_iter()
            .chain(following)
            .take_while(|line| line.moves().all(|text| notation::play(&mut game, text).is_ok()))
            .any(|line| !is_a_game(line))
    }

    /// The open game, which starts at `line` if there is none.
    fn game(&mut self, line: u64) -> &mut OpenGame {
        self.open.get_or_insert_with(|| {
            let mut builder = RecordBuilder::new(&self.options, line);
            builder.record.title = std::mem::take(&mut self.heading);
            OpenGame { builder, tags: Tags::default(), move_lines: 0, has_short_moves: false }
        })
    }

    fn close(&mut self, written: Option<(u64, Marker)>) {
        let Some(OpenGame { mut builder, tags, has_short_moves, .. }) = self.open.take() else {
            return;
        };
        let written = written.filter(|&(_, score)| score != Marker::Unfinished);
        let tagged = tags.score.filter(|&score| score != Marker::Unfinished);
        if let Some((line, score)) = written
            && tagged.is_some_and(|tagged| tagged != score)
        {
            builder.fail(line, "the result after the moves differs from the Result tag");
        }
        let first = tags.side_credited_first(has_short_moves);
        match tagged.or(written.map(|(_, score)| score)) {
            Some(Marker::First) => builder.state(Some(first), tags.termination),
            Some(Marker::Second) => builder.state(Some(!first), tags.termination),
            Some(Marker::Draw) => builder.state(None, tags.termination),
            Some(Marker::Unfinished) | None => {}
        }
        self.done.push_back(builder);
    }
}

/// How many of the line's moves can be played, one after another, in `game`.
fn legal_run(game: &Game, line: &Line) -> usize {
    let mut game = game.clone();
    line.moves().take_while(|text| notation::play(&mut game, text).is_ok()).count()
}

fn words(tokens: &[Token]) -> impl Iterator<Item = String> {
    tokens.iter().filter_map(|token| match token {
        Token::Word(word) => Some(word.trim_matches(|c: char| !c.is_alphabetic()).to_lowercase()),
        _ => None,
    })
}

fn has_resignation(tokens: &[Token]) -> bool {
    words(tokens).any(|word| ["resign", "resigns", "resigned"].contains(&word.as_str()))
}

fn is_about_result(word: &str) -> bool {
    ["resign", "win", "won", "draw"].iter().any(|stem| word.starts_with(stem))
}
