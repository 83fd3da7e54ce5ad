//! A problem as a line of EPD: `FEN bm MOVES; am MOVES; id "NAME";`.

use std::{fmt, path::Path};

use loa_core::{Game, Move, Position, Rules};
use loa_files::{Error, Result, excerpt, refuse};

const MOST_BYTES: u64 = 32 << 20;
const MOST_PROBLEMS: usize = 100_000;

/// A position that its mover wins.
#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    /// Its name.
    pub id: String,
    /// The position.
    pub position: Position,
    /// The moves that are known to win.
    pub best: Vec<Move>,
    /// The moves that are known not to. The rest are unsettled.
    pub avoid: Vec<Move>,
}

/// The operations of a line, each as its words. Quotes keep spaces and semicolons within a word.
fn operations(line: &str) -> Result<Vec<Vec<&str>>, String> {
    if line.matches('"').count() % 2 == 1 {
        return Err("a quote is not closed".to_owned());
    }
    let mut operations = vec![Vec::new()];
    for (index, part) in line.split('"').enumerate() {
        for (place, text) in
            (0..).zip(part.splitn(if index % 2 == 1 { 1 } else { usize::MAX }, ';'))
        {
            operations.extend((place > 0).then(Vec::new));
            let last = operations.len() - 1;
            match index % 2 {
                1 => operations[last].push(text),
                _ => operations[last].extend(
                    text.split(|c: char| c.is_whitespace() || c == ',').filter(|it| !it.is_empty()),
                ),
            }
        }
    }
    Ok(operations)
}

impl Problem {
    fn parse(line: &str, number: usize, rules: Rules) -> Result<Self, String> {
        let mut operations = operations(line)?;
        let is_in_fen = |word: &&&str| word.chars().all(|c| c == '-' || c.is_ascii_digit());
        let fields =
            operations[0].len().min(2 + operations[0].iter().skip(2).take_while(is_in_fen).count());
        let fen = Vec::from_iter(operations[0].drain(..fields)).join(" ");
        let game = Game::new(fen.parse().map_err(|error| format!("{error}"))?, rules);
        if let Some(outcome) = game.outcome() {
            return Err(format!("the game is over: {outcome}"));
        }
        let operands = |opcode: &'static str| {
            let is_it = move |words: &&Vec<&str>| {
                words.first().is_some_and(|it| it.eq_ignore_ascii_case(opcode))
            };
            operations.iter().filter(is_it).flat_map(|words| words[1..].iter().copied())
        };
        let moves = |opcode| {
            let parse = |text| {
                game.parse_move(text)
                    .map_err(|error| format!("{opcode} {}: {error}", excerpt(text)))
            };
            operands(opcode).map(parse).collect::<Result<Vec<_>, _>>()
        };
        let (best, avoid) = (moves("bm")?, moves("am")?);
        if best.is_empty() {
            return Err(
                "it names no winning move; write one after the FEN, as in `bm b1-b3;`".to_owned()
            );
        } else if let Some(mv) = best.iter().find(|mv| avoid.contains(mv)) {
            return Err(format!("{mv} is under both bm and am"));
        }
        let id = Vec::from_iter(operands("id")).join(" ");
        Ok(Self {
            id: if id.is_empty() { number.to_string() } else { id },
            position: *game.position(),
            best,
            avoid,
        })
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} - -", self.position.short_fen())?;
        for (opcode, moves) in [("bm", &self.best), ("am", &self.avoid)] {
            if !moves.is_empty() {
                write!(
                    f,
                    " {opcode} {};",
                    Vec::from_iter(moves.iter().map(Move::to_string)).join(" ")
                )?;
            }
        }
        write!(f, " id \"{}\";", self.id)
    }
}

/// Reads a file with a problem on each line. Lines that start with `#` are comments.
pub fn read_problems(path: &Path, rules: Rules) -> Result<Vec<Problem>> {
    let mut problems = Vec::new();
    for (number, line) in (1..).zip(loa_files::read_text(path, MOST_BYTES)?.lines().map(str::trim))
    {
        if line.is_empty() || line.starts_with('#') {
            continue;
        } else if problems.len() == MOST_PROBLEMS {
            refuse!("{} holds more than {MOST_PROBLEMS} problems", path.display());
        }
        let fault =
            |problem| Error::bad_input(format!("{}, line {number}: {problem}", path.display()));
        problems.push(Problem::parse(line, problems.len() + 1, rules).map_err(fault)?);
    }
    if problems.is_empty() {
        refuse!("{} holds no problems", path.display());
    }
    Ok(problems)
}
