//! A result in words, such as `White resigns` or `Black wins on time`.

use loa_core::Color;

use super::tokens::Token;
use crate::{Record, Termination, Verdict};

const RESIGNS: [&str; 4] = ["resign", "resigns", "resigned", "resignation"];
const WINS: [&str; 4] = ["win", "wins", "won", "winner"];
const LOSES: [&str; 2] = ["loses", "lost"];
const DRAWS: [&str; 2] = ["draw", "drawn"];
const FILLERS: [&str; 18] = [
    "",
    "a",
    "the",
    "and",
    "by",
    "for",
    "on",
    "in",
    "is",
    "has",
    "game",
    "result",
    "moves",
    "time",
    "agreed",
    "agreement",
    "connection",
    "repetition",
];

/// The words after a game's last move.
pub(super) struct Remark(Vec<String>);

impl Remark {
    pub(super) fn new(tokens: &[Token]) -> Self {
        let words = tokens.iter().filter_map(|token| match token {
            Token::Word(word) => Some(plain(word)),
            _ => None,
        });
        Self(words.collect())
    }

    pub(super) fn has_resignation(&self) -> bool {
        self.has(&RESIGNS[..3])
    }

    pub(super) fn is_about_result(&self) -> bool {
        is_about_result(&self.0)
    }

    /// Whether it says how the game ended and nothing else, unlike `White cannot win`.
    pub(super) fn is_only_result(&self, record: &Record) -> bool {
        let known = [&RESIGNS[..], &WINS, &LOSES, &DRAWS, &FILLERS];
        self.is_about_result()
            && self.0.iter().all(|word| {
                known.iter().any(|words| words.contains(&word.as_str()))
                    || side(word, record).is_some()
            })
    }

    /// The result that it gives for certain, or an error if it gives two.
    pub(super) fn verdict(&self, record: &Record) -> Result<Option<Verdict>, &'static str> {
        let is_only_result = self.is_only_result(record);
        let mut winners = Vec::new();
        let mut clause = 0;
        for (place, word) in self.0.iter().enumerate() {
            let is = |words: &[&str]| words.contains(&word.as_str());
            let winner = if is(&RESIGNS[..3]) || is_only_result && is(&LOSES) {
                self.subject(clause, place, record).map(|loser| Some(!loser))
            } else if is_only_result && is(&WINS) {
                self.subject(clause, place, record).map(Some)
            } else if is_only_result && is(&DRAWS) {
                Some(None)
            } else {
                continue;
            };
            winners.extend(winner);
            clause = place + 1;
        }
        if winners.iter().any(|winner| *winner != winners[0]) {
            return Err("the words after the moves give two different results");
        }
        let termination = if self.has(&RESIGNS) {
            Termination::Resignation
        } else if self.has(&["time"]) {
            Termination::Timeout
        } else {
            Termination::StatedResult
        };
        Ok(winners.first().map(|&winner| Verdict::new(winner, termination)))
    }

    /// The side named last before the verb at `place`, or else first after it, as in `won by White`.
    fn subject(&self, clause: usize, place: usize, record: &Record) -> Option<Color> {
        let (before, after) = (&self.0[clause..place], &self.0[place + 1..]);
        // In `resigns, Black wins`, Black belongs to the next verb.
        let is_last_verb = !is_about_result(after);
        let mut words = before.iter().rev().chain(after.iter().filter(|_| is_last_verb));
        words.find_map(|word| side(word, record))
    }

    fn has(&self, words: &[&str]) -> bool {
        self.0.iter().any(|word| words.contains(&word.as_str()))
    }
}

fn is_about_result(words: &[String]) -> bool {
    let stems = ["resign", "win", "won", "draw", "loses", "lost"];
    words.iter().any(|word| stems.iter().any(|stem| word.starts_with(stem)))
}

/// The side that a colour names, or a word that is in only one player's name.
fn side(word: &str, record: &Record) -> Option<Color> {
    let is_called = |color| {
        let name = record.player(color).unwrap_or_default();
        !FILLERS.contains(&word) && name.split_whitespace().any(|part| plain(part) == word)
    };
    match (word, Color::ALL.map(is_called)) {
        ("black", _) => Some(Color::Black),
        ("white", _) | (_, [false, true]) => Some(Color::White),
        (_, [true, false]) => Some(Color::Black),
        _ => None,
    }
}

fn plain(word: &str) -> String {
    word.trim_matches(|c: char| !c.is_alphanumeric()).to_lowercase()
}
