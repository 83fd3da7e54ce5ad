//! A game with its variations and scores, as PGN.

use loa_core::{Color, Game};
use loa_files::grouped;
use loa_records::move_number;
use serde::Deserialize;

use crate::{
    Result,
    line::{About, Line, play},
};

const MOST_MOVES: usize = 20_000;
const WIDTH: usize = 79;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct AnnotatedGame {
    /// Its start and rules.
    from: Line,
    black: String,
    white: String,
    about: About,
    moves: Vec<AnnotatedMove>,
}

/// Both scores are Black's expected result, from 0 to 1.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct AnnotatedMove {
    r#move: String,
    recorded: Option<f32>,
    analysed: Option<f32>,
    /// The lines that could be played in its place.
    #[serde(default)]
    variations: Vec<Vec<AnnotatedMove>>,
}

impl AnnotatedGame {
    pub(crate) fn to_pgn(&self) -> Result<String> {
        if count(&self.moves) > MOST_MOVES {
            return Err(format!("a PGN may have at most {} moves", grouped(MOST_MOVES as u64)));
        }
        let (mut game, mut words) = (self.from.game()?, Vec::new());
        write_line(&mut game, &self.moves, &mut words)?;
        let record = self.about.record(game)?.with_players(&self.black, &self.white);
        Ok(record.to_pgn_with(&wrapped(&words)))
    }
}

fn count(moves: &[AnnotatedMove]) -> usize {
    let variations = moves.iter().flat_map(|it| &it.variations);
    moves.len() + variations.map(|line| count(line).max(1)).sum::<usize>()
}

/// Plays the moves on `game`, and adds what a PGN says of them to `words`.
fn write_line(game: &mut Game, moves: &[AnnotatedMove], words: &mut Vec<String>) -> Result<()> {
    // White's move needs a number only where something parts it from Black's.
    let mut needs_number = true;
    for AnnotatedMove { r#move, recorded, analysed, variations } in moves {
        let mut others = Vec::new();
        for variation in variations {
            others.push("(".to_owned());
            write_line(&mut game.clone(), variation, &mut others)?;
            others.push(")".to_owned());
        }
        let is_numbered = needs_number || game.turn() == Color::Black;
        let number = move_number(game, game.moves().len());
        let mv = play(game, r#move)?;
        words.push(if is_numbered { format!("{number} {mv}") } else { mv.to_string() });

        let command = |name, score: &Option<f32>| {
            score.map(|score| format!("[%{name} {:.3}]", score.clamp(0.0, 1.0)))
        };
        let commands = [command("recorded", recorded), command("analysis", analysed)];
        let commands = Vec::from_iter(commands.into_iter().flatten());
        if !commands.is_empty() {
            words.push(format!("{{{}}}", commands.join(" ")));
        }
        needs_number = !commands.is_empty() || !others.is_empty();
        words.append(&mut others);
    }
    Ok(())
}

fn wrapped(words: &[String]) -> String {
    let mut lines: Vec<String> = Vec::new();
    for word in words {
        match lines.last_mut().filter(|line| line.len() + 1 + word.len() <= WIDTH) {
            Some(line) => *line += &format!(" {word}"),
            None => lines.push(word.clone()),
        }
    }
    lines.join("\n")
}
