//! An evaluator that knows the position only through `reset`, `push` and `pop`.

use loa_agents::{AlphaBeta, Evaluator, Registry, Weights};
use loa_core::{Move, Position, Rules};

use crate::{game_at, prepare, self_play};

#[derive(Clone)]
struct Follower {
    weights: Weights,
    path: Vec<Position>,
}

impl Evaluator for Follower {
    fn evaluate(&mut self, position: &Position) -> i32 {
        assert_eq!(self.path.last(), Some(position));
        self.weights.evaluate(self.path.last().unwrap())
    }

    fn reset(&mut self, root: &Position) {
        assert!(self.path.len() <= 1, "the last search left moves pushed");
        self.path = vec![*root];
    }

    fn push(&mut self, position: &Position, mv: Move) {
        assert_eq!(self.path.last(), Some(position));
        self.path.push(if mv.is_pass() { position.passed() } else { position.play_unchecked(mv) });
    }

    fn pop(&mut self) {
        self.path.pop();
        assert!(!self.path.is_empty(), "the root was popped");
    }
}

#[test]
fn it_plays_as_the_evaluation_that_sees_the_position_does() {
    let kind = AlphaBeta::with_evaluator("follower", "", 0, Vec::new(), |_| {
        Ok(Follower { weights: Weights::load("classic", "".as_ref())?, path: Vec::new() })
    });
    let registry = Registry::builtin().with(kind);
    // Node limits cut searches off in mid-line, and the rest add null moves and re-searches.
    for (layout, keys) in [
        ("standard", "nodes=1500"),
        ("6x6", "nodes=3000,multi_cut=true,quiescence=4"),
        ("5x5", "depth=3,evaluation_cache=false,table=false"),
        ("6lL/6ll/8/8/8/8/ll6/Ll6 w", "depth=4"),
    ] {
        let follower = registry.prepare(&format!("follower:{keys}").parse().unwrap(), "".as_ref());
        let game = game_at(layout, Rules::STANDARD.with("max_plies", "30").unwrap());
        let expected =
            self_play(&prepare(&format!("alphabeta:weights=classic,{keys}")), game.clone(), 0);
        assert_eq!(self_play(&follower.unwrap(), game, 0), expected, "{keys}");
    }
}
