//! The score at each ply of a game, and its turning points.

use loa_agents::Score;
use loa_core::{Color, Game};
use loa_files::Result;
use loa_records::Record;
use serde::Serialize;

use crate::analyst::{Analyst, Finding, RootVisits};

/// The fall in the mover's expected result that makes a move a turning point.
const TURNING_POINT: f64 = 0.15;
/// A smaller fall is not worth naming, even as a side's largest.
const LEAST_DROP: f64 = 0.01;

/// One move of a game.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct PlyAnalysis {
    /// Counted from 1, so that it is the plies played once this move is.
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
    /// Whether the move was part of an opening that the players were given, and so nobody's fault.
    pub opening: bool,
    /// Whether no other move of this side's lowered its expected result by more.
    pub largest_drop: bool,
    /// Of the search before the move, the most visited first. Empty if the agent has none.
    pub visits: Vec<RootVisits>,
}

impl Analyst {
    /// Searches each position of the game, and tells `report` how many are done.
    pub fn game(
        &self,
        game: &Game,
        mut report: impl FnMut(usize) + Send,
    ) -> Result<Vec<PlyAnalysis>> {
        self.record(&Record::new(game.clone()), |done, _| report(done))
    }

    /// As [`game`](Self::game), but it blames no move of the record's opening, and also tells
    /// `report` the latest score for Black.
    pub fn record(
        &self,
        record: &Record,
        mut report: impl FnMut(usize, Score) + Send,
    ) -> Result<Vec<PlyAnalysis>> {
        let (game, opening_plies) = (record.game(), record.opening_plies().unwrap_or(0));
        let side_at = |index: usize| Color::ALL[(game.start().turn().index() + index) % 2];
        let for_black = |findings: &[Finding], index: usize| match side_at(index) {
            Color::Black => findings[index].score,
            Color::White => findings[index].score.for_opponent(0),
        };
        let positions =
            std::iter::successors(Some(Game::new(*game.start(), *game.rules())), |earlier| {
                let mut next = earlier.clone();
                next.play(*game.moves().get(earlier.moves().len())?).ok().map(|()| next)
            });
        let findings = self.search(positions, |findings| {
            report(findings.len(), for_black(findings, findings.len() - 1));
        })?;
        let drop_at = |index: usize| {
            findings[index].score.expected() - findings[index + 1].score.for_opponent(0).expected()
        };
        let largest_drops = Color::ALL.map(|side| {
            let own = (opening_plies..game.moves().len()).filter(|&index| side_at(index) == side);
            let drops = own.filter(|&index| drop_at(index) >= LEAST_DROP);
            drops.max_by(|&one, &other| drop_at(one).total_cmp(&drop_at(other)))
        });
        let plies = game.moves().iter().enumerate().map(|(index, &mv)| {
            let (best, opening) = (findings[index].line[0], index < opening_plies);
            PlyAnalysis {
                ply: index + 1,
                side: side_at(index).to_string().to_lowercase(),
                r#move: mv.to_string(),
                score_before: for_black(&findings, index),
                score: for_black(&findings, index + 1),
                best: best.to_string(),
                // A fall after the agent's own choice shows only the limit of its sight.
                turning_point: !opening && mv != best && drop_at(index) >= TURNING_POINT,
                opening,
                largest_drop: largest_drops.contains(&Some(index)),
                visits: findings[index].root_visits(),
            }
        });
        Ok(plies.collect())
    }
}
