//! What a proof claims, which is the text at the head of its file.

use std::{fmt, io::BufRead, str::FromStr};

use loa_core::{Color, Game, Move, Repetition};

use crate::Flaw;

const FIRST_LINE: &str = "loa-proof 1";
/// Room for the moves of a game far longer than any is played.
const MOST_LINE_BYTES: u64 = 8 << 20;

/// The result of perfect play, for the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Value {
    /// It can force a win.
    Win,
    /// The other side can.
    Loss,
    /// Neither can.
    Draw,
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Win => "win",
            Self::Loss => "loss",
            Self::Draw => "draw",
        })
    }
}

impl FromStr for Value {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let value =
            [Self::Win, Self::Loss, Self::Draw].into_iter().find(|it| it.to_string() == text);
        value.ok_or_else(|| format!("{text:.20} is not win, loss or draw"))
    }
}

/// What one strategy achieves, whatever the opponent does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Goal {
    /// The side that follows it.
    pub prover: Color,
    /// Whether it wins, or only never loses.
    pub is_win: bool,
}

/// What makes two nodes of a proof the same, beside their positions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Identity {
    /// They lie equally deep. Only then does the move limit end a line.
    pub ply: bool,
    /// Each follows a capture, so that no earlier board bears on it. Only then does a line's own
    /// repetition end it.
    pub history: bool,
    /// Their positions may be images of each other.
    pub symmetry: bool,
}

impl Identity {
    /// The identity that merges the most nodes and is still sound.
    pub fn loosest(game: &Game, is_win: bool, ply: bool) -> Self {
        let (rules, earlier) = (game.rules(), game.repeatable_boards());
        // A repetition only ever draws, so it cannot spoil a proof that a side does not lose.
        let history = is_win
            && match rules.repetition() {
                Repetition::Off => false,
                // No line of an acyclic proof repeats a position, unless plies tell its copies apart.
                Repetition::Threefold => ply,
                _ => true,
            };
        let with_current = [earlier, &[game.position().board()]].concat();
        let would_draw = |&board| {
            [earlier, &with_current].iter().any(|past| rules.is_repetition(board, past, false))
        };
        Self { ply, history, symmetry: !history && !with_current.iter().any(would_draw) }
    }

    fn words(&mut self) -> [(&'static str, &mut bool); 3] {
        [("ply", &mut self.ply), ("history", &mut self.history), ("symmetry", &mut self.symmetry)]
    }
}

/// A game so far, and its value.
#[derive(Clone, Debug)]
pub struct Claim {
    /// The game, whose earlier positions count toward repetitions.
    pub game: Game,
    /// Its value to the side to move.
    pub value: Value,
    /// How the proof merges nodes.
    pub identity: Identity,
}

impl Claim {
    /// The strategies that prove it, in the file's order.
    pub fn goals(&self) -> Vec<Goal> {
        let (mover, is_win) = (self.game.turn(), self.value != Value::Draw);
        let provers = match self.value {
            Value::Win => vec![mover],
            Value::Loss => vec![!mover],
            Value::Draw => vec![mover, !mover],
        };
        provers.into_iter().map(|prover| Goal { prover, is_win }).collect()
    }

    pub(crate) fn header(&self) -> String {
        let (game, mut identity) = (&self.game, self.identity);
        let moves: String = game.moves().iter().map(|mv: &Move| format!(" {mv}")).collect();
        let words = identity.words().into_iter().filter(|(_, is_on)| **is_on);
        let words: String = words.map(|(word, _)| format!(" {word}")).collect();
        format!(
            "{FIRST_LINE}\nrules {}\nstart {}\nmoves{moves}\nvalue {}\nidentity position{words}\n",
            game.rules(),
            game.start().short_fen(),
            self.value
        )
    }

    pub(crate) fn read(source: &mut impl BufRead) -> Result<Self, Flaw> {
        let mut field = |name: &str| {
            let mut line = Vec::new();
            std::io::Read::take(&mut *source, MOST_LINE_BYTES).read_until(b'\n', &mut line)?;
            let rest = str::from_utf8(&line).ok().and_then(|line| line.strip_prefix(name));
            let missing = || Flaw::Header(format!("a line that starts with `{name}` is missing"));
            rest.map(|rest| rest.trim().to_owned()).ok_or_else(missing)
        };
        fn fault(error: impl fmt::Display) -> Flaw {
            let visible = |c: char| if c.is_control() { '\u{fffd}' } else { c };
            Flaw::Header(error.to_string().chars().take(300).map(visible).collect())
        }
        let format = field("loa-proof")?;
        if format!("loa-proof {format}") != FIRST_LINE {
            return Err(fault(format_args!("this release reads format 1, not {format:.20}")));
        }
        let rules = field("rules")?.parse().map_err(fault)?;
        let mut game = Game::new(field("start")?.parse().map_err(fault)?, rules);
        for text in field("moves")?.split_whitespace() {
            game.parse_move(text).and_then(|mv| game.play(mv)).map_err(fault)?;
        }
        let value = field("value")?.parse().map_err(fault)?;
        let mut identity = Identity::default();
        for given in field("identity position")?.split_whitespace() {
            let word = identity.words().into_iter().find(|(word, _)| *word == given);
            *word.ok_or_else(|| fault(format_args!("unknown identity {given:.20}")))?.1 = true;
        }
        let loosest = Identity::loosest(&game, value != Value::Draw, identity.ply);
        if loosest.history && !identity.history
            || identity.symmetry && (identity.history || !loosest.symmetry)
        {
            return Err(fault("its identity merges nodes that repetition tells apart"));
        }
        if identity.history && value == Value::Draw {
            return Err(fault("a draw's identity has no history"));
        }
        Ok(Self { game, value, identity })
    }
}
