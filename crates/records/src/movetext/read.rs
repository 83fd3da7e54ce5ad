//! Sorting lines into games.

use std::collections::VecDeque;

use loa_core::{Color, Game, Position};

use super::{
    heading::Heading,
    lines::{Line, Lines},
    open_game::OpenGame,
    remark::Remark,
    tokens::{Marker, Token},
};
use crate::{
    ReadOptions,
    builder::RecordBuilder,
    notation,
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
    heading: Heading,
    /// Whether a blank line or a heading has come since the last move.
    after_gap: bool,
    /// Whether the lines since the last gap have each been a game.
    game_per_line: bool,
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
            heading: Heading::default(),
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
        if let Some(fault) = line.fault {
            self.close(None);
            self.game(line.number).builder.fail(line.number, fault);
            return self.close(None);
        }
        if !line.tokens.iter().any(Token::is_play) {
            return self.take_prose(&line);
        }
        if self.is_in_pgn() {
            line.tokens.splice(..0, line.label.drain(..));
        }
        // A label before one move may name its player or its number, and so start no game.
        if let Some((label, _)) = line.text.split_once(": ").filter(|_| !line.label.is_empty()) {
            if line.moves().count() != 1 {
                self.close(None);
            }
            self.heading.add(label);
        }
        if !self.continues(&line) {
            self.game_per_line = self.open.is_some() && !self.after_gap;
            self.close(None);
        }
        self.watch_for_lists(&line);
        let game = self.game(line.number);
        game.move_lines += 1;
        // cutechess marks each move that it took from its book.
        let from_book = line.text.matches("{book}").count();
        if from_book > 0 && !game.tags.has("openingplies") {
            *game.builder.record.opening_plies.get_or_insert(0) += from_book;
        }
        self.after_gap = false;
        self.heading = Heading::default();
        self.take_tokens(&line);
    }

    /// Notes how sure it is that this line belongs to its game, since a list may have a game on each.
    fn watch_for_lists(&mut self, line: &Line) {
        let options = self.options;
        let is_a_game = || {
            let has_fen = line.tokens.iter().any(|token| matches!(token, Token::Fen(_)));
            !has_fen && legal_run(&options.new_game(), line) == line.moves().count()
        };
        let open = self.game(line.number);
        if !open.tags.is_empty() {
            return;
        }
        match line.tokens[0] {
            Token::Move(_) if open.move_lines > 0 => open.has_bare_join = true,
            Token::Number(number) if !open.is_next_number(number) && is_a_game() => {
                let fault = format!(
                    "the game above has not come to move {number}; if each line is a game, \
                     leave out the numbers"
                );
                open.builder.fail(line.number, fault);
            }
            _ => {}
        }
        let is_numbered = matches!(line.tokens[0], Token::Number(_));
        open.has_dependent_line = open.has_dependent_line || !(is_numbered && is_a_game());
        open.last_line = line.number;
    }

    fn is_in_pgn(&self) -> bool {
        self.open.as_ref().is_some_and(|game| !game.tags.is_empty())
    }

    /// A line with no moves: the end of a game, a numbered misprint, or a heading.
    fn take_prose(&mut self, line: &Line) {
        let has_score = line.tokens.iter().any(|token| matches!(token, Token::Result(_)));
        let is_numbered = matches!(line.tokens[..], [Token::Number(_), Token::Word(_)]);
        let remark = Remark::new(&line.tokens);
        let belongs = has_score || is_numbered || self.is_in_pgn() || remark.has_resignation();
        if self
            .open
            .as_ref()
            .is_some_and(|open| belongs || remark.is_only_result(&open.builder.record))
        {
            return self.take_tokens(line);
        }
        (self.after_gap, self.game_per_line) = (true, false);
        self.heading.add(&line.text);
    }

    fn take_tokens(&mut self, Line { number, tokens, .. }: &Line) {
        let last_move = tokens.iter().rposition(|token| matches!(token, Token::Move(_)));
        let (play, rest) = tokens.split_at(last_move.map_or(0, |last| last + 1));
        for token in play {
            self.take_token(*number, token);
        }
        // Words after the last move are a remark if they come with a result.
        let has_score = rest.iter().any(|token| matches!(token, Token::Result(_)));
        let remark = Remark::new(rest);
        if let Some(game) = self.open.as_mut().filter(|_| remark.is_about_result()) {
            game.take_remark(*number, &remark, has_score);
        }
        let is_remark = has_score || remark.is_about_result();
        for token in rest.iter().filter(|token| !(is_remark && matches!(token, Token::Word(_)))) {
            self.take_token(*number, token);
        }
    }

    fn take_token(&mut self, line: u64, token: &Token) {
        match token {
            Token::Number(number) => {
                if let Some(open) = &mut self.open {
                    open.first_number.get_or_insert((*number, open.builder.game().moves().len()));
                }
            }
            Token::Side(side) => self.game(line).mover = Some(*side),
            Token::Result(score) => self.close(Some((line, *score))),
            Token::Fen(fen) => {
                if self.open.as_ref().is_some_and(OpenGame::has_begun) {
                    self.close(None);
                }
                let game = self.game(line);
                game.has_fen = true;
                game.builder.set_start(line, fen.parse::<Position>());
            }
            Token::Move(text) | Token::Word(text) => {
                let game = self.game(line);
                game.move_lines = game.move_lines.max(1);
                game.has_short_moves |= notation::is_short(text);
                match game.mover.take() {
                    Some(side) => game.builder.play_as(line, side, text),
                    None => game.builder.play(line, text),
                }
            }
        }
    }

    /// Whether a line with moves goes on with the open game.
    fn continues(&mut self, line: &Line) -> bool {
        let Some(open) = &self.open else { return false };
        let game = open.builder.game();
        let is_only_fen = game.moves().is_empty() && !open.builder.has_failed();
        let is_due =
            |side| line.moves().count() == 1 && game.outcome().is_none() && side == game.turn();
        let first_play = line.tokens.iter().find(|token| token.is_play());
        match line.tokens[0] {
            _ if matches!(first_play, Some(Token::Fen(_))) => !open.has_begun(),
            _ if !open.tags.is_empty() && game.moves().len() <= 1 => true,
            Token::Number(1) if !is_only_fen => {
                game.moves().len() == 1 && legal_run(game, line) > 0
            }
            _ if !open.tags.is_empty() => true,
            Token::Number(1) => legal_run(game, line) >= legal_run(&self.options.new_game(), line),
            Token::Number(_) => true,
            _ if open.said.is_some() => false,
            Token::Side(side) if !self.after_gap && (side == Color::White || is_due(side)) => true,
            Token::Side(_) => self.bare_line_continues(line),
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
            std::mem::take(&mut self.heading).apply(&mut builder.record);
            OpenGame::new(builder)
        })
    }

    fn close(&mut self, written: Option<(u64, Marker)>) {
        self.done.extend(self.open.take().map(|game| game.finish(written)));
    }
}

/// How many of the line's moves can be played, one after another, in `game`.
fn legal_run(game: &Game, line: &Line) -> usize {
    let mut game = game.clone();
    line.moves().take_while(|text| notation::play(&mut game, text).is_ok()).count()
}
