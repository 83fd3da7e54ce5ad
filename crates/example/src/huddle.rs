//! A new evaluation under loa's alpha-beta: the fewer groups, the better.

use loa_agents::{AlphaBeta, Evaluator, Param, parameters};
use loa_core::{Bitboard, Position};

parameters! {
    struct Huddle {
        /// The points lost for each group
        group_cost: i32 = Param::integer(50, -1000..=1000).step(20.0),
    }
}

impl Evaluator for Huddle {
    fn evaluate(&mut self, position: &Position) -> i32 {
        let groups = |pieces: Bitboard| pieces.groups().count() as i32;
        self.group_cost * (groups(position.them()) - groups(position.us()))
    }
}

pub fn kind() -> AlphaBeta {
    let summary = "Alpha-beta that counts groups";
    AlphaBeta::with_evaluator("huddle", summary, 1, Huddle::params(), Huddle::read)
}
