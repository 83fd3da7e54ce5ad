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

/// The words that start a field in UCI, and so end a list of moves.
const FIELDS: [&str; 18] = [
    "depth",
    "seldepth",
    "time",
    "nodes",
    "pv",
    "multipv",
    "score",
    "currmove",
    "currmovenumber",
    "hashfull",
    "nps",
    "tbhits",
    "sbhits",
    "cpuload",
    "string",
    "refutation",
    "currline",
    "wdl",
];

/// The latest of each field that an engine has told during one search.
#[derive(Default)]
pub(crate) struct SearchInfo {
    depth: Option<u32>,
    nodes: Option<u64>,
    score: Option<Score>,
    /// Whether a bound has come since, so that the score is an earlier iteration's.
    is_score_stale: bool,
    pv: Option<Vec<String>>,
}

impl SearchInfo {
    /// Takes in the words after `info`, whose fields may come in any order.
    pub(crate) fn update<'a>(&mut self, words: impl Iterator<Item = &'a str>) {
        let mut words = words.take_while(|&word| word != "string").peekable();
        let (mut line, mut is_bound, mut is_best_line) = (Self::default(), false, true);
        while let Some(word) = words.next() {
            let mut number = || words.next()?.parse::<i64>().ok();
            match word {
                "depth" => line.depth = number().and_then(|n| n.try_into().ok()),
                "nodes" => line.nodes = number().and_then(|n| n.try_into().ok()),
                "cp" => line.score = number().and_then(|n| n.try_into().ok()).map(Score::Points),
                "mate" => line.score = number().and_then(mate),
                "lowerbound" | "upperbound" => is_bound = true,
                "multipv" => is_best_line = number().is_none_or(|rank| rank <= 1),
                "pv" => {
                    let moves = std::iter::from_fn(|| words.next_if(|it| !FIELDS.contains(it)));
                    line.pv = Some(moves.map(str::to_owned).collect());
                }
                _ => {}
            }
        }
        self.nodes = line.nodes.or(self.nodes);
        // Only the first of several lines is about the move that it will play.
        if !is_best_line {
            return;
        }
        self.pv = line.pv.or(self.pv.take());
        // A bound says only on which side the score lies, so it is no score and no proof.
        if is_bound {
            self.is_score_stale = self.score.is_some();
            return;
        }
        self.depth = line.depth.or(self.depth);
        if line.score.is_some() {
            (self.score, self.is_score_stale) = (line.score, false);
        }
    }

    /// The choice of `mv`, with as much of the engine's line as is legal and starts with it.
    pub(crate) fn into_choice(self, game: &Game, mv: Move) -> Choice {
        let mut choice = Choice::from(mv);
        (choice.depth, choice.nodes, choice.score) = (self.depth, self.nodes, self.score);
        choice.is_score_stale = self.is_score_stale;
        let mut position = *game.position();
        let legal = self.pv.iter().flatten().map_while(|text| {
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

#[cfg(test)]
mod tests {
    use super::*;

    fn told(lines: &[&str]) -> Choice {
        let (game, mut info) = (Game::default(), SearchInfo::default());
        lines.iter().for_each(|line| info.update(line.split(' ')));
        info.into_choice(&game, game.parse_move("b1b3").unwrap())
    }

    #[test]
    fn a_bound_is_neither_a_score_nor_a_proof() {
        for bound in ["mate 3 upperbound", "mate -3 lowerbound", "lowerbound cp 900"] {
            let bound = format!("depth 2 score {bound} nodes 50");
            let Choice { score, is_score_stale, depth, nodes, .. } =
                told(&["depth 1 score cp 7 nodes 9", &bound]);
            assert_eq!((score, is_score_stale), (Some(Score::Points(7)), true), "{bound}");
            assert_eq!((depth, nodes), (Some(1), Some(50)), "{bound}");
            assert_eq!(told(&[&bound]).score, None);
            assert!(!told(&["score cp 7", &bound, "score cp 8"]).is_score_stale);
        }
    }

    #[test]
    fn fields_may_come_in_any_order() {
        let usual = told(&["depth 4 multipv 1 score cp 7 nodes 9 pv b1b3 h2f2"]);
        assert_eq!((usual.score, usual.line.len()), (Some(Score::Points(7)), 2));
        let other = [
            "pv b1b3 h2f2 score cp 7 wdl 1 2 3 nodes 9 depth 4 string score cp 1",
            "depth 5 score cp -50 pv c1c3 multipv 2",
        ];
        assert_eq!(told(&other), usual);
    }
}
