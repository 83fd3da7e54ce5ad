//! A new playout policy: pieces like to land beside their friends.
//!
//! `preset=textbook,playout=sociable` then plays out by it.

use loa_agents::{
    Param,
    mcts::{Cursor, Playout},
    parameters,
    rand::Rng,
};
use loa_core::Move;

parameters! {
    pub struct Sociable {
        /// The chance of landing beside a friend, if any move does
        sociability: f64 = Param::number(0.8, 0.0..=1.0).step(0.1),
    }
}

impl Playout for Sociable {
    fn choose(&mut self, cursor: &mut Cursor) -> Move {
        if cursor.rng().random_bool(self.sociability) {
            let beside_friends = cursor.position().us().neighbours();
            if let Some(mv) = cursor.random_move_onto(beside_friends) {
                return mv;
            }
        }
        cursor.random_move()
    }
}
