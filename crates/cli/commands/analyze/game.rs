//! The score at each ply of a game, and its turning points.

use loa_core::{Color, Game};
use loa_records::move_number;
use serde::Serialize;

use super::analyst::{Analyst, Value};
use crate::output::table;

/// The fall in the mover's expected result that makes a move a turning point.
const TURNING_POINT: f64 = 0.15;

/// One move. Its scores are for Black.
#[derive(Serialize)]
pub(super) struct Ply {
    /// Counted from 1, so that `--ply` gives the position after the move.
    ply: usize,
    #[serde(skip)]
    number: String,
    side: String,
    r#move: String,
    score_before: Value,
    score: Value,
    /// The agent's choice in its place.
    best: String,
    turning_point: bool,
}

pub(super) fn analyze(analyst: &Analyst, game: &Game) -> anyhow::Result<Vec<Ply>> {
    let findings = analyst.search(game.moves().len() + 1, |plies| {
        let mut earlier = Game::new(*game.start(), *game.rules());
        game.moves()[..plies].iter().try_for_each(|&mv| earlier.play(mv))?;
        Ok(earlier)
    })?;
    let plies = game.moves().iter().zip(findings.windows(2)).enumerate();
    let plies = plies.map(|(index, (&mv, pair))| {
        let side = if index % 2 == 0 { game.start().turn() } else { !game.start().turn() };
        let for_black =
            |value: Value| if side == Color::Black { value } else { value.for_opponent(0) };
        let (before, after, best) = (pair[0].value, pair[1].value.for_opponent(0), pair[0].line[0]);
        Ply {
            ply: index + 1,
            number: move_number(game, index),
            side: side.to_string().to_lowercase(),
            r#move: mv.to_string(),
            score_before: for_black(before),
            score: for_black(after),
            best: best.to_string(),
            // A fall after the agent's own choice shows only the limit of its sight.
            turning_point: mv != best && before.expected() - after.expected() >= TURNING_POINT,
        }
    });
    Ok(plies.collect())
}

pub(super) fn describe(plies: &[Ply]) -> String {
    const BAR_WIDTH: usize = 20;
    let rows = plies.iter().map(|ply| {
        let filled = (ply.score.expected() * BAR_WIDTH as f64).round() as usize;
        let bar = format!("{:-<BAR_WIDTH$} {:>4}", "#".repeat(filled), ply.score.percent());
        let mark = if ply.turning_point { "<- turning point" } else { "" };
        let played = format!("{:<5} {}", ply.number, ply.r#move);
        vec![ply.ply.to_string(), played, ply.score.to_string(), bar, mark.to_owned()]
    });
    let mut text = table(&["ply", "move", "score", "expected", ""], 5, rows);
    let mut turning_points = plies.iter().filter(|ply| ply.turning_point).peekable();
    text += if turning_points.peek().is_some() {
        "\n\nTurning points:"
    } else {
        "\n\nNo turning points."
    };
    for Ply { number, r#move, score_before, score, best, .. } in turning_points {
        let (before, after) = (score_before.percent(), score.percent());
        text +=
            &format!("\n  {number} {move} took Black from {before} to {after}; {best} was better.");
    }
    text
}
