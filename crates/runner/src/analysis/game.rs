//! The score at each ply of a game, and its turning points.

use loa_agents::Score;
use loa_core::{Color, Game};
use serde::Serialize;

use super::{Analyst, RootVisits, for_opponent};
use crate::Result;

/// The fall in the mover's expected result that makes a move a turning point.
const TURNING_POINT: f64 = 0.15;

/// One move of a game.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct PlyAnalysis {
    /// Counted from 1.
    pub ply: usize,
    side: String,
    /// The move played.
    pub r#move: String,
    /// For Black, before the move.
    pub score_before: Score,
    /// For Black, after it.
    pub score: Score,
    /// The agent's choice in its place.
    pub best: String,
    /// Whether the move cost much of the mover's chances.
    pub turning_point: bool,
    /// Of the search before the move, the most visited first. Empty if the agent has none.
    pub visits: Vec<RootVisits>,
}

impl Analyst {
    /// Searches each position of the game, and tells `report` how many are done.
    pub fn game(&self, game: &Game, report: impl FnMut(usize) + Send) -> Result<Vec<PlyAnalysis>> {
        let positions =
            std::iter::successors(Some(Game::new(*game.start(), *game.rules())), |earlier| {
                let mut next = earlier.clone();
                next.play(*game.moves().get(earlier.moves().len())?).ok().map(|()| next)
            });
        let findings = self.search(positions, report)?;
        let plies = game.moves().iter().zip(findings.windows(2)).enumerate();
        let plies = plies.map(|(index, (&mv, pair))| {
            let side = if index % 2 == 0 { game.start().turn() } else { !game.start().turn() };
            let for_black =
                |score| if side == Color::Black { score } else { for_opponent(score, 0) };
            let (before, after, best) =
                (pair[0].score, for_opponent(pair[1].score, 0), pair[0].line[0]);
            PlyAnalysis {
                ply: index + 1,
                side: side.to_string().to_lowercase(),
                r#move: mv.to_string(),
                score_before: for_black(before),
                score: for_black(after),
                best: best.to_string(),
                // A fall after the agent's own choice shows only the limit of its sight.
                turning_point: mv != best && before.expected() - after.expected() >= TURNING_POINT,
                visits: pair[0].root_visits(),
            }
        });
        Ok(plies.collect())
    }
}
