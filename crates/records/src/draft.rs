//! A game as it is being read, in any format.

use std::{fmt::Display, path::Path};

use loa_core::{Color, Game, Position, Rules};
use loa_files::excerpt;

use crate::{ReadError, ReadOptions, Record, Termination, Verdict, notation, record::move_number};

/// After its first fault a draft ignores what follows, so that a reader can run on to the next game.
pub(crate) struct Draft {
    pub(crate) record: Record,
    rules_are_fixed: bool,
    fault: Option<(u64, String)>,
}

impl Draft {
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
        match text.to_lowercase().parse::<Rules>() {
            Ok(rules) => self.record.game = Game::new(*self.game().start(), rules),
            Err(error) => self.fail(line, error),
        }
    }

    pub(crate) fn play(&mut self, line: u64, text: &str) {
        if !self.has_failed()
            && let Err(reason) = notation::play(&mut self.record.game, text)
        {
            self.refuse_move(line, text, reason);
        }
    }

    pub(crate) fn refuse_move(&mut self, line: u64, text: &str, reason: impl Display) {
        let number = move_number(self.game(), self.game().moves().len());
        let (number, side) = (number.trim_end_matches('.'), self.game().turn());
        self.fail(line, format!("move {number} ({side}), {}: {reason}", excerpt(text)));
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

/// The layout that a PGN `Variant` or an SGF `SU` names: `None` for the usual one.
pub(crate) fn named_layout(name: &str) -> Result<Option<Position>, String> {
    let letters: String = name.to_lowercase().chars().filter(|c| c.is_alphanumeric()).collect();
    match letters.as_str() {
        "" | "standard" | "loa" | "linesofaction" | "fromposition" | "custom" => Ok(None),
        "scrambled" | "scrambledeggs" => Ok(Some(Position::scrambled_eggs())),
        _ => Err(format!(
            "the variant {} is neither Lines of Action nor Scrambled Eggs",
            excerpt(name)
        )),
    }
}
