//! How to read a game, and the game as it is being read, in any format.

use std::{fmt::Display, path::Path};

use loa_core::{Color, Game, Move, Position, Rules};
use loa_files::excerpt;

use crate::{
    ReadError, Record, Termination, Verdict, notation,
    record::{letters, move_number},
};

/// How to read records.
#[derive(Clone, Copy, Debug, Default)]
#[must_use]
pub struct ReadOptions {
    pub(crate) rules: Option<Rules>,
    start: Position,
    pub(crate) only: Option<u64>,
    pub(crate) game_per_line: bool,
}

impl ReadOptions {
    /// Plays every game by these rules, not by those that it names or else the standard ones.
    pub fn with_rules(self, rules: Rules) -> Self {
        Self { rules: Some(rules), ..self }
    }

    /// Starts a game that names no start from this position, not from the standard one.
    pub fn with_start(self, start: Position) -> Self {
        Self { start, ..self }
    }

    /// Reads only the game with this [number](Record::number), whatever faults the others have.
    pub fn with_number(self, number: u64) -> Self {
        Self { only: Some(number), ..self }
    }

    pub(crate) fn is_default(&self) -> bool {
        self.rules.is_none() && self.start == Position::start() && self.only.is_none()
    }

    pub(crate) fn new_game(&self) -> Game {
        Game::new(self.start, self.rules.unwrap_or_default())
    }
}

/// After its first fault a builder ignores what follows, so that a reader can run on to the next game.
pub(crate) struct RecordBuilder {
    pub(crate) record: Record,
    rules_are_fixed: bool,
    fault: Option<(u64, String)>,
}

impl RecordBuilder {
    pub(crate) fn new(options: &ReadOptions, line: u64) -> Self {
        Self {
            record: Record { line, ..Record::new(options.new_game()) },
            rules_are_fixed: options.rules.is_some(),
            fault: None,
        }
    }

    pub(crate) fn game(&self) -> &Game {
        &self.record.game
    }

    pub(crate) fn has_failed(&self) -> bool {
        self.fault.is_some()
    }

    pub(crate) fn fail(&mut self, line: u64, reason: impl Display) {
        self.fault.get_or_insert_with(|| (line, reason.to_string()));
    }

    /// Only before the first move.
    pub(crate) fn set_start(&mut self, line: u64, start: Result<Position, impl Display>) {
        match start {
            Ok(start) => self.record.game = Game::new(start, *self.game().rules()),
            Err(error) => self.fail(line, error),
        }
    }

    /// Only before the first move. Rules that the user chose outrank the file's.
    pub(crate) fn set_rules(&mut self, line: u64, text: &str) {
        if self.rules_are_fixed || text.is_empty() {
            return;
        }
        match text.parse::<Rules>() {
            Ok(rules) => self.record.game = Game::new(*self.game().start(), rules),
            Err(error) => self.fail(line, error),
        }
    }

    pub(crate) fn play(&mut self, line: u64, text: &str) {
        if !self.has_failed()
            && let Err(reason) = notation::play(&mut self.record.game, text)
        {
            self.fail(line, move_fault(self.game(), text, reason));
        }
    }

    /// Plays a move that the record gives to `side`.
    pub(crate) fn play_as(&mut self, line: u64, side: Color, text: &str) {
        if side != self.game().turn() && *self.game().legal_moves() == [Move::PASS] {
            self.play(line, "pass");
        }
        if side != self.game().turn() && self.game().outcome().is_none() {
            let reason = format!("the record gives this move to {side}");
            self.fail(line, move_fault(self.game(), text, reason));
        }
        self.play(line, text);
    }

    pub(crate) fn warn(&mut self, doubt: impl Display) {
        self.record.doubts.push(doubt.to_string());
    }

    pub(crate) fn state(&mut self, winner: Option<Color>, termination: Option<Termination>) {
        let termination = termination.unwrap_or(Termination::StatedResult);
        self.record.stated = Some(Verdict::new(winner, termination));
    }

    pub(crate) fn finish(self, path: &Path, number: u64) -> Result<Record, ReadError> {
        match self.fault {
            Some((line, reason)) => Err(ReadError::new(path, reason).at_line(line).in_game(number)),
            None => Ok(Record { number, ..self.record }),
        }
    }
}

/// Why `text` cannot be the next move, with its place in the game.
pub(crate) fn move_fault(game: &Game, text: &str, reason: impl Display) -> String {
    let number = move_number(game, game.moves().len());
    format!("move {} ({}), {}: {reason}", number.trim_end_matches('.'), game.turn(), excerpt(text))
}

/// The layout that a PGN `Variant` or an SGF `SU` names: `None` for the usual one.
pub(crate) fn named_layout(name: &str) -> Result<Option<Position>, String> {
    match letters(name).as_str() {
        "" | "standard" | "loa" | "linesofaction" | "fromposition" | "custom" => Ok(None),
        "scrambled" | "scrambledeggs" => Ok(Some(Position::scrambled_eggs())),
        _ => Err(format!(
            "the variant {} is neither Lines of Action nor Scrambled Eggs",
            excerpt(name)
        )),
    }
}
