//! The `info` line, written and read.

use std::time::Duration;

use loa_agents::{Choice, Score};
use loa_core::{Game, Move};

/// What `choice` knows beyond its move, if anything.
pub(crate) fn format(choice: &Choice, elapsed: Duration) -> Option<String> {
    // The protocol counts a mate in moves, and we count it in plies.
    let score = choice.score.and_then(|score| match score {
        Score::Points(points) => Some(format!("score cp {points}")),
        Score::WinIn(plies) => Some(format!("score mate {}", plies.div_ceil(2))),
        Score::LossIn(plies) => Some(format!("score mate -{}", plies.div_ceil(2))),
        _ => None,
    });
    let depth = choice.depth.map(|depth| format!("depth {depth}"));
    let nodes = choice.nodes.map(|nodes| format!("nodes {nodes}"));
    let fields: Vec<_> = [depth, score, nodes].into_iter().flatten().collect();
    let line = if choice.line.is_empty() { &[choice.mv] } else { &choice.line[..] };
    let line: Vec<_> = line.iter().map(|mv| mv.ugi()).collect();
    let time = elapsed.as_millis();
    (!fields.is_empty())
        .then(|| format!("info {} time {time} pv {}", fields.join(" "), line.join(" ")))
}

/// The latest of each field that an engine has told during one search.
#[derive(Default)]
pub(crate) struct SearchInfo {
    depth: Option<u32>,
    nodes: Option<u64>,
    score: Option<Score>,
    pv: Vec<String>,
}

impl SearchInfo {
    /// Takes in the words after `info`, and skips those that it does not know.
    pub(crate) fn update<'a>(&mut self, mut words: impl Iterator<Item = &'a str>) {
        while let Some(word) = words.next() {
            let mut number = || words.next()?.parse::<i64>().ok();
            match word {
                "depth" => self.depth = number().and_then(|n| n.try_into().ok()),
                "nodes" => self.nodes = number().and_then(|n| n.try_into().ok()),
                "cp" => self.score = number().and_then(|n| n.try_into().ok()).map(Score::Points),
                "mate" => self.score = number().and_then(mate),
                "pv" => self.pv = words.by_ref().map(str::to_owned).collect(),
                // Only the first of several lines is about the move that it will play.
                "multipv" if number().is_some_and(|rank| rank > 1) => return,
                "string" => return,
                _ => {}
            }
        }
    }

    /// The choice of `mv`, with as much of the engine's line as is legal and starts with it.
    pub(crate) fn into_choice(self, game: &Game, mv: Move) -> Choice {
        let mut choice = Choice::from(mv);
        (choice.depth, choice.nodes, choice.score) = (self.depth, self.nodes, self.score);
        let mut position = *game.position();
        let legal = self.pv.iter().map_while(|text| {
            let mv = position.parse_move(text).ok()?;
            position = position.play(mv).ok()?;
            Some(mv)
        });
        choice.line = legal.collect();
        if choice.line.first() != Some(&mv) {
            choice.line.clear();
        }
        choice
    }
}

fn mate(moves: i64) -> Option<Score> {
    // A game can end on either side's move, so this is the bound that holds for both.
    let plies = u32::try_from(moves.unsigned_abs()).ok()?.checked_mul(2)?;
    Some(if moves > 0 { Score::WinIn(plies) } else { Score::LossIn(plies) })
}
