//! The best moves in a position, and its evaluation.

use std::cmp::Reverse;

use loa_agents::{FromValue, Network, Score, Weights};
use loa_core::{Game, Move};
use loa_files::{Error, Result};
use serde::Serialize;

use crate::analyst::{Analyst, Finding, RootVisits};

/// A position, for its side to move.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct PositionAnalysis {
    turn: String,
    /// Every legal move, the best first.
    pub moves: Vec<Candidate>,
    /// The points with no search.
    pub evaluation: i32,
    /// Whose weights give those: `agent`, `network` for its network's, or `default` if it has neither.
    pub weights: &'static str,
    /// What each feature adds to them. A network has no such parts.
    pub features: Vec<Feature>,
    /// From a search of the position itself, the most visited first. Empty if the agent has none.
    pub visits: Vec<RootVisits>,
}

/// One legal move.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Candidate {
    r#move: String,
    /// Its value.
    pub score: Score,
    /// The move, and the expected continuation.
    pub line: Vec<String>,
    /// Its probability by the agent's network, if it has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub policy: Option<f32>,
}

/// One feature of the evaluation.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Feature {
    /// Its name.
    pub name: &'static str,
    /// What it measures for Black.
    pub black: f64,
    /// What it measures for White.
    pub white: f64,
    /// What that is worth to the side to move.
    pub points: f64,
}

impl Analyst {
    /// Searches each legal move, and tells `report` how many are done.
    pub fn position(
        &self,
        game: &Game,
        mut report: impl FnMut(usize) + Send,
    ) -> Result<PositionAnalysis> {
        self.position_observed(game, |done, _, _| report(done))
    }

    /// As [`position`](Self::position), and also tells `report` the best move so far and its score.
    pub fn position_observed(
        &self,
        game: &Game,
        mut report: impl FnMut(usize, Move, Score) + Send,
    ) -> Result<PositionAnalysis> {
        let legal = game.legal_moves();
        let children = legal.iter().filter_map(|&mv| {
            let mut child = game.clone();
            child.play(mv).ok().map(|()| child)
        });
        let network = self.agent.spec().get(loa_agents::NETWORK).and_then(Network::from_value);
        let policy = network.as_ref().map(|it| it.policy(game.position())).unwrap_or_default();
        let candidate = |(finding, &mv): (Finding, &Move)| {
            let Finding { score, line, .. } = finding.before(mv);
            Candidate {
                r#move: mv.to_string(),
                score,
                line: line.iter().map(Move::to_string).collect(),
                policy: policy.iter().find(|&&(it, _)| it == mv).map(|&(_, odds)| odds),
            }
        };
        // The engine protocol carries no visits, so an outside engine is spared the extra search.
        let root = (!self.agent.is_external()).then(|| game.clone());
        let findings = self.search(children.chain(root), |findings| {
            let scores = findings.iter().map(|finding| finding.score.for_opponent(1));
            if let Some((&mv, score)) = legal.iter().zip(scores).max_by_key(|&(_, score)| score) {
                report(findings.len().min(legal.len()), mv, score);
            }
        })?;
        let visits = findings.get(legal.len()).map(Finding::root_visits).unwrap_or_default();
        let mut moves: Vec<_> = findings.into_iter().zip(legal.iter()).map(candidate).collect();
        moves.sort_by_key(|candidate| Reverse(candidate.score));
        let turn = game.turn().to_string().to_lowercase();
        if let Some(network) = network {
            let (evaluation, features) = (network.evaluate(game.position()), Vec::new());
            return Ok(PositionAnalysis {
                turn,
                moves,
                evaluation,
                weights: "network",
                features,
                visits,
            });
        }
        let (source, weights) = match self.agent.spec().get("weights").and_then(Weights::from_value)
        {
            Some(weights) => ("agent", weights),
            None => ("default", Weights::load("default", "".as_ref()).map_err(Error::failed)?),
        };
        let features = weights.explain(game.position()).into_iter().map(|term| {
            let mut values = [term.mover, term.other];
            values.rotate_left(game.turn().index());
            Feature { name: term.feature, black: values[0], white: values[1], points: term.points }
        });
        let evaluation = weights.evaluate(game.position());
        Ok(PositionAnalysis {
            turn,
            moves,
            evaluation,
            weights: source,
            features: features.collect(),
            visits,
        })
    }
}
