//! The best moves in a position, and its evaluation.

use std::{cmp::Reverse, path::Path};

use loa_agents::Weights;
use loa_core::{Color, Game, Move};
use serde::Serialize;

use super::analyst::{Analyst, Finding, Value};
use crate::output::table;

/// Scores and points are for the side to move.
#[derive(Serialize)]
pub(super) struct PositionAnalysis {
    turn: String,
    moves: Vec<Candidate>,
    evaluation: i32,
    /// `agent`, or `default` if the agent has no weights.
    weights: &'static str,
    features: Vec<Feature>,
}

#[derive(Serialize)]
struct Candidate {
    r#move: String,
    score: Value,
    line: Vec<String>,
}

#[derive(Serialize)]
struct Feature {
    name: &'static str,
    black: f64,
    white: f64,
    points: f64,
}

pub(super) fn analyze(
    analyst: &Analyst,
    game: &Game,
    top: usize,
) -> anyhow::Result<PositionAnalysis> {
    let legal = game.legal_moves();
    let findings = analyst.search(legal.len(), |index| {
        let mut child = game.clone();
        child.play(legal[index])?;
        Ok(child)
    })?;
    let candidate = |(finding, &mv): (Finding, &Move)| {
        let finding = finding.before(mv);
        let line = finding.line.iter().map(ToString::to_string).collect();
        Candidate { r#move: mv.to_string(), score: finding.value, line }
    };
    let mut moves: Vec<_> = findings.into_iter().zip(legal.iter()).map(candidate).collect();
    moves.sort_by_key(|candidate| Reverse(candidate.score.rank()));
    moves.truncate(top);

    let (source, weights) = match analyst.weights() {
        Some(weights) => ("agent", weights),
        None => ("default", Weights::load("default", Path::new("."))?),
    };
    let features = weights.explain(game.position()).into_iter().map(|term| {
        let mut values = [term.mover, term.other];
        values.rotate_left(game.turn().index());
        Feature { name: term.feature, black: values[0], white: values[1], points: term.points }
    });
    Ok(PositionAnalysis {
        turn: game.turn().to_string().to_lowercase(),
        moves,
        evaluation: weights.evaluate(game.position()),
        weights: source,
        features: features.collect(),
    })
}

impl PositionAnalysis {
    pub(super) fn describe(&self, turn: Color, agent: &str) -> String {
        const SHOWN_PLIES: usize = 8;
        let moves = self.moves.iter().map(|Candidate { r#move, score, line }| {
            let replies = line[1..line.len().min(SHOWN_PLIES)].join(" ");
            vec![r#move.clone(), score.to_string(), score.percent(), replies]
        });
        let features = self.features.iter().map(|Feature { name, black, white, points }| {
            // Adding zero turns a negative zero positive.
            let points = format!("{:+}", points.round() + 0.0);
            vec![(*name).to_owned(), format!("{black:.2}"), format!("{white:.2}"), points]
        });
        let total =
            ["total", "", "", &format!("{:+}", self.evaluation)].map(str::to_owned).to_vec();
        let whose = if self.weights == "agent" { "the agent's" } else { "the default" };
        format!(
            "\nBest moves for {turn}, by {agent}:\n\n{}\n\n\
             Evaluation for {turn} with no search, by {whose} weights:\n\n{}",
            table(&["move", "score", "expected", "then"], 4, moves),
            table(&["feature", "Black", "White", "points"], 1, features.chain([total])),
        )
    }
}
