//! A problem as a line of EPD: `FEN bm MOVES; am MOVES; value VALUE; id "NAME";`.

mod syntax;

use std::{
    collections::{BTreeMap, HashMap},
    fmt,
    path::Path,
    str::FromStr,
};

use loa_core::{Game, Move, Position, Rules};
use loa_files::{Error, Result, excerpt, refuse};
use loa_proof::Value;

use self::syntax::Line;

const MOST_BYTES: u64 = 32 << 20;
const MOST_PROBLEMS: usize = 100_000;
const MOST_WARNINGS: usize = 10;
/// The operations that make a problem. The standard has a reader pass over any other.
const OPCODES: [&str; 5] = ["bm", "am", "value", "rules", "id"];

/// A position whose value is known.
#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    /// Its name.
    pub id: String,
    /// The position.
    pub position: Position,
    /// The result of perfect play, for the side to move.
    pub value: Value,
    /// The rules under which all this holds, if it names them.
    pub rules: Option<Rules>,
    /// The moves that are known to keep that value.
    pub best: Vec<Move>,
    /// The moves that are known not to. The rest are unsettled.
    pub avoid: Vec<Move>,
}

impl Problem {
    /// Whether `mv` is a right answer, if that is known. Where a problem only names moves to
    /// avoid, every other is right, as in chess's test suites.
    pub fn is_right(&self, mv: Move) -> Option<bool> {
        if self.avoid.contains(&mv) {
            return Some(false);
        }
        (self.best.is_empty() || self.best.contains(&mv)).then_some(true)
    }

    /// A game that starts at its position, under its own rules or else the `usual` ones.
    pub fn game(&self, usual: Rules) -> Game {
        Game::new(self.position, self.rules.unwrap_or(usual))
    }

    /// `number` is its name if it has no `id`.
    fn of(line: &Line, number: usize, usual_rules: Rules) -> Result<Self, String> {
        let value = parse_operation(line, "value")?.unwrap_or(Value::Win);
        let rules = parse_operation(line, "rules")?;
        let game = Game::new(line.position, rules.unwrap_or(usual_rules));
        if let Some(outcome) = game.outcome() {
            return Err(format!("the game is over: {outcome}"));
        }
        let moves = |opcode| {
            let parse = |text: &&str| {
                loa_records::parse_move(&game, text)
                    .map_err(|error| format!("{opcode} {}: {error}", excerpt(text)))
            };
            line.operands(opcode).iter().map(parse).collect::<Result<Vec<_>, _>>()
        };
        let (best, avoid) = (moves("bm")?, moves("am")?);
        if value == Value::Loss && !avoid.is_empty() {
            return Err("a lost position has no wrong move, so it takes no `am`".into());
        }
        if value != Value::Loss && best.is_empty() && avoid.is_empty() {
            return Err(
                "it names no move; write one after the FEN, as in `bm b1-b3;` or `am b1-b3;`"
                    .into(),
            );
        }
        if let Some(mv) = best.iter().find(|mv| avoid.contains(mv)) {
            return Err(format!("{mv} is under both bm and am"));
        }
        let id = line.operands("id").join(" ");
        let id = if id.is_empty() { number.to_string() } else { id };
        Ok(Self { id, position: line.position, value, rules, best, avoid })
    }
}

/// What an operation says, in any letter case, if the line has it.
fn parse_operation<T>(line: &Line, opcode: &str) -> Result<Option<T>, String>
where
    T: FromStr<Err: fmt::Display>,
{
    if line.opcodes().all(|other| other != opcode) {
        return Ok(None);
    }
    // Commas part operands, and also the options of rules that are not in quotes.
    let text = line.operands(opcode).join(",").to_lowercase();
    text.parse().map(Some).map_err(|error| format!("`{opcode}`: {error}"))
}

/// Its line of EPD. With `{:#}` that states the value even if it is `win`.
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
        if self.value != Value::Win || f.alternate() {
            write!(f, " value {};", self.value)?;
        }
        if let Some(rules) = self.rules {
            write!(f, " rules \"{rules}\";")?;
        }
        write!(f, " id \"{}\";", self.id)
    }
}

/// A line for each problem. Manifests hold its digest, so a released problem keeps its spelling.
pub(crate) fn to_epd(problems: &[Problem]) -> String {
    problems.iter().map(|problem| format!("{problem}\n")).collect()
}

/// The problems of a file.
#[derive(Debug)]
pub struct ProblemSet {
    /// In the file's order.
    pub problems: Vec<Problem>,
    /// What the file holds that was not used, as clauses to follow `warning: `.
    pub warnings: Vec<String>,
}

impl ProblemSet {
    /// Reads a file with a problem on each line. Lines that start with `#` are comments.
    pub fn read(path: &Path, rules: Rules) -> Result<Self> {
        let text = loa_files::read_text(path, MOST_BYTES)?;
        let mut problems = Vec::new();
        let (mut line_of_id, mut ignored) = (HashMap::new(), BTreeMap::new());
        for (number, text) in (1..).zip(text.lines().map(str::trim)) {
            if text.is_empty() || text.starts_with('#') {
                continue;
            }
            if problems.len() == MOST_PROBLEMS {
                refuse!("{} holds more than {MOST_PROBLEMS} problems", path.display());
            }
            let fault =
                |cause| Error::bad_input(format!("{}, line {number}: {cause}", path.display()));
            let line = Line::parse(text, &OPCODES).map_err(fault)?;
            let problem = Problem::of(&line, problems.len() + 1, rules).map_err(fault)?;
            if let Some(earlier) = line_of_id.insert(problem.id.clone(), number) {
                let id = excerpt(&problem.id);
                return Err(fault(format!("the problem on line {earlier} has the id {id} too")));
            }
            for opcode in line.opcodes().filter(|opcode| is_worth_a_warning(opcode)) {
                ignored.entry(opcode.to_owned()).or_insert(number);
            }
            problems.push(problem);
        }
        if problems.is_empty() {
            refuse!("{} holds no problems", path.display());
        }
        let warning = |(opcode, number)| {
            let (path, used) = (path.display(), OPCODES.join(", "));
            format!("{path}, line {number}: `{opcode}` is ignored; the operations read are {used}")
        };
        let warnings = ignored.into_iter().take(MOST_WARNINGS).map(warning).collect();
        Ok(Self { problems, warnings })
    }
}

/// Whether an operation is not read, although it is more than a comment or a count.
fn is_worth_a_warning(opcode: &str) -> bool {
    let is_comment = matches!(opcode.as_bytes(), [b'c', b'0'..=b'9']) || opcode == "noop";
    // These are a FEN's two counters, and the depth, nodes and seconds of the problem's analysis.
    let is_count = ["hmvc", "fmvn", "acd", "acn", "acs"].contains(&opcode);
    !(is_comment || is_count || OPCODES.contains(&opcode))
}

#[cfg(test)]
mod tests {
    use super::*;

    const FEN: &str = "2L1L3/4L3/2L1L3/3ll1Ll/3L4/8/8/8 w - -";

    fn problem(operations: &str) -> Result<Problem, String> {
        Problem::of(&Line::parse(&format!("{FEN} {operations}"), &OPCODES)?, 1, Rules::STANDARD)
    }

    #[test]
    fn a_problem_may_be_spelt_in_many_ways() {
        for operations in [
            "bm e7-d7; am d4-e4; id \"x y\";",
            "0 1 id x y;AM d4e4;bm E7D7",
            "c0 \"am e7-d7; 8/8/8/8\"; bm Le7d7!; am Ld4e4?; id \"x y\"; ce 30;",
        ] {
            let expected = format!("{FEN} bm e7-d7; am d4-e4; id \"x y\";");
            assert_eq!(problem(operations).unwrap().to_string(), expected);
        }
    }

    #[test]
    fn a_value_and_rules_are_read_and_written() {
        let rules = "tournament:repetition=off,max_plies=9";
        for written in [format!("\"{rules}\""), rules.to_owned()] {
            let drawn = problem(&format!("Value DRAW; bm e7-d7; rules {written};")).unwrap();
            assert_eq!((drawn.value, drawn.rules), (Value::Draw, rules.parse().ok()));
            assert_eq!(problem(drawn.to_string().strip_prefix(FEN).unwrap()), Ok(drawn));
        }
        assert_eq!(problem("value loss;").unwrap().value, Value::Loss);
        assert_eq!(problem("bm e7-d7;").unwrap().value, Value::Win);
    }

    #[test]
    fn with_only_moves_to_avoid_every_other_is_right() {
        let [both, avoid_only] =
            ["bm e7-d7; am d4-e4;", "am d4-e4;"].map(|it| problem(it).unwrap());
        let moves = ["e7-d7", "d4-e4", "g5-g4"].map(|text| both.position.parse_move(text).unwrap());
        assert_eq!(moves.map(|mv| both.is_right(mv)), [Some(true), Some(false), None]);
        assert_eq!(moves.map(|mv| avoid_only.is_right(mv)), [Some(true), Some(false), Some(true)]);
    }

    #[test]
    fn no_operation_is_lost_or_merged() {
        for (operations, cause) in [
            ("bm e7-d7; id \"x\" am d4-e4;", "a semicolon is missing before `am`"),
            ("bm e7-d7; id x am d4-e4;", "a semicolon is missing before `am`"),
            ("bm e7-d7 am d4-e4;", "a semicolon is missing before `am`"),
            ("bm e7-d7; c0 \"x\" pv d4-e4;", "a semicolon is missing before `pv`"),
            (&format!("bm e7-d7; {FEN} bm g5-g4;"), "a second position"),
            (&format!("bm e7-d7; id x {FEN};"), "a second position"),
            ("bm e7-d7; id a; id b;", "`id` stands twice"),
            ("bm e7-d7; g5-g4;", "`g5-g4` is not an opcode"),
            ("bm e7-d7; value won;", "won is not win, loss or draw"),
            ("bm e7-d7; value;", "is not win, loss or draw"),
            ("bm e7-d7 value draw;", "a semicolon is missing before `value`"),
            ("am e7-d7; value loss;", "takes no `am`"),
            ("value draw;", "names no move"),
            ("bm e7-d7; rules chess;", "`rules`: "),
            ("bm e7d7; g5g4;", "`g5g4` is not an opcode"),
        ] {
            let error = problem(operations).unwrap_err();
            assert!(error.contains(cause), "{operations}: {error}");
        }
    }
}
