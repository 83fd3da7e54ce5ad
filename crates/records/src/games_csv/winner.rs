//! What a `winner` cell says.

use loa_core::Color;
use loa_files::excerpt;

const CHOICES: &str = "write black, white, draw or the winner's name";

/// A row's result.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Winner {
    Side(Color),
    Draw,
    Unfinished,
}

/// Reads the cells of one file, in which a word may be both a result and a player's name.
#[derive(Clone, Copy, Default)]
pub(super) struct WinnerColumn {
    /// A file that we wrote never holds a name here.
    holds_no_names: bool,
    /// The latest row where `b`, `w` or `d` could only be a result.
    letter_as_result: Option<u64>,
    /// The latest row where such a letter was taken for a name, against its meaning as a result.
    letter_as_name: Option<u64>,
}

impl WinnerColumn {
    pub(super) fn new(holds_no_names: bool) -> Self {
        Self { holds_no_names, ..Self::default() }
    }

    /// The error is a clause to follow the column's name.
    pub(super) fn read(
        &mut self,
        text: &str,
        players: [&str; 2],
        line: u64,
    ) -> Result<Winner, String> {
        let refuse = |why: &str| Err(format!("holds {}{why}", excerpt(text)));
        let is_plain = is_one_of(text, &["black", "white", "draw"]);
        let as_word = word(text);
        if let Some(winner) = as_word.filter(|_| text.is_empty() || is_plain && self.holds_no_names)
        {
            return Ok(winner);
        }
        let exact = players.map(|name| name == text);
        let loose = || players.map(|name| name.eq_ignore_ascii_case(text));
        let as_name = match if exact.contains(&true) { exact } else { loose() } {
            [true, true] if is_plain => None,
            [true, true] => return refuse(&format!(", who played both sides; {CHOICES}")),
            [true, false] => Some(Winner::Side(Color::Black)),
            [false, true] => Some(Winner::Side(Color::White)),
            [false, false] => None,
        };
        // Players called A and B are common, so a letter is a name until the file uses one otherwise.
        let is_letter = is_one_of(text, &["b", "w", "d"]);
        let winner = match (as_name, as_word) {
            (Some(name), Some(word)) if name != word && is_plain => {
                return refuse(
                    ", which is both a result and a player's name; \
                     write `black wins`, `white wins` or `drawn`",
                );
            }
            (Some(name), word) => {
                if is_letter && word != as_name {
                    self.letter_as_name = Some(line);
                }
                name
            }
            (None, Some(word)) => {
                if is_letter {
                    self.letter_as_result = Some(line);
                }
                word
            }
            _ if is_one_of(text, &["1-0", "0-1", "1–0", "0–1", "1:0", "0:1", "1", "0", "-1"]) =>
            {
                return refuse(&format!(
                    ", which is ambiguous: chess scores put White first, \
                     and Lines of Action scores put Black first; {CHOICES}"
                ));
            }
            _ => return refuse(&format!("; {CHOICES}")),
        };
        match self.letter_as_name.zip(self.letter_as_result).filter(|_| is_letter) {
            Some((name, result)) => Err(format!(
                "has a letter that is a result on line {result}, \
                 but may be a player's name on line {name}; write black, white or draw"
            )),
            None => Ok(winner),
        }
    }
}

fn word(text: &str) -> Option<Winner> {
    const MEANINGS: [(Winner, &[&str]); 4] = [
        (Winner::Side(Color::Black), &["black", "b", "black wins"]),
        (Winner::Side(Color::White), &["white", "w", "white wins"]),
        (Winner::Draw, &["draw", "d", "drawn", "tie", "1/2-1/2", "½-½", "0.5-0.5", "1/2", "0.5"]),
        (
            Winner::Unfinished,
            &["", "*", "?", "-", "–", "n/a", "#n/a", "na", "nan", "null", "unfinished", "ongoing"],
        ),
    ];
    MEANINGS.iter().find(|(_, words)| is_one_of(text, words)).map(|(winner, _)| *winner)
}

fn is_one_of(text: &str, words: &[&str]) -> bool {
    words.iter().any(|word| word.eq_ignore_ascii_case(text))
}
