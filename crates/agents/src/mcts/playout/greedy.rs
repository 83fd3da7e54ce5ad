//! Playing the move with the best evaluation.

use arrayvec::ArrayVec;
use loa_core::{Move, MoveList, Position};

use super::{cursor::Cursor, interface::Playout};
use crate::{ConfigError, Param, Settings, mcts::categories::Classifier, parameters};

parameters! {
    /// Which moves are worth evaluating.
    pub(in crate::mcts) struct Shortlist {
        /// A playout evaluates only this many moves, those of the likeliest categories
        playout_moves: usize = Param::integer(256, 1..=256).step(2.0),
    }
}

impl Shortlist {
    /// Puts the likeliest of `moves` first, if there are too many, and returns those to evaluate.
    pub(super) fn of<'a>(&self, position: &Position, moves: &'a mut MoveList) -> &'a [Move] {
        if moves.len() <= self.playout_moves {
            return moves;
        }
        let classifier = Classifier::new(position);
        // The bits of positive floats order as the floats do. Of equals, the first listed goes first.
        let key = |(index, &mv)| (!classifier.transition_probability(mv).to_bits(), index, mv);
        let mut ranked: ArrayVec<(u32, u16, Move), 256> =
            (0..).zip(moves.iter()).map(key).collect();
        ranked.sort_unstable();
        moves.iter_mut().zip(ranked).for_each(|(place, (.., mv))| *place = mv);
        &moves[..self.playout_moves]
    }
}

/// The points past which MC-LOA takes a move at once, without evaluating the rest.
pub(super) fn winning_bound(settings: &Settings) -> Result<i32, ConfigError> {
    Ok(Some(settings.get("cutoff_points")?).filter(|&points| points > 0).unwrap_or(i32::MAX))
}

#[derive(Clone)]
pub(in crate::mcts) struct Greedy {
    shortlist: Shortlist,
    bound: i32,
}

impl Greedy {
    pub(in crate::mcts) fn read(settings: &Settings) -> Result<Self, ConfigError> {
        Ok(Self { shortlist: Shortlist::read(settings)?, bound: winning_bound(settings)? })
    }
}

impl Playout for Greedy {
    fn choose(&mut self, cursor: &mut Cursor) -> Move {
        let (position, mut moves) = (*cursor.position(), cursor.legal_moves());
        let (mut best, mut best_points) = (Move::PASS, i32::MIN);
        for &mv in self.shortlist.of(&position, &mut moves) {
            let points = cursor.evaluate_move(&position, mv);
            if points >= self.bound {
                return mv;
            }
            if points > best_points {
                (best, best_points) = (mv, points);
            }
        }
        best
    }
}
