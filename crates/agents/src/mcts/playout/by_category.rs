//! MC-LOA's playouts that draw moves by category (Winands, Björnsson and Saito 2010).

use arrayvec::ArrayVec;
use loa_core::Move;
use rand::Rng as _;

use super::{
    cursor::Cursor,
    greedy::{Greedy, winning_bound},
    interface::Playout,
};
use crate::{ConfigError, Settings, mcts::categories::Classifier};

/// The weight of a move that does not raise the evaluation, which is below any common category's.
const SLIGHT: f32 = 1e-4;

type Weights = ArrayVec<f32, 256>;

fn roulette(cursor: &mut Cursor, moves: &[Move], weights: &[f32]) -> Move {
    let mut rest = cursor.rng().random::<f32>() * weights.iter().sum::<f32>();
    for (&mv, weight) in moves.iter().zip(weights) {
        rest -= weight;
        if rest < 0.0 {
            return mv;
        }
    }
    // Rounding may leave a little over.
    moves[moves.len() - 1]
}

#[derive(Clone)]
pub(in crate::mcts) struct Categories;

impl Playout for Categories {
    fn choose(&mut self, cursor: &mut Cursor) -> Move {
        let (classifier, moves) = (Classifier::new(cursor.position()), cursor.legal_moves());
        let mut weights = Weights::new();
        weights.extend(moves.iter().map(|&mv| classifier.transition_probability(mv)));
        roulette(cursor, &moves, &weights)
    }
}

#[derive(Clone)]
pub(in crate::mcts) struct Corrective {
    bound: i32,
}

impl Corrective {
    pub(in crate::mcts) fn read(settings: &Settings) -> Result<Self, ConfigError> {
        Ok(Self { bound: winning_bound(settings)? })
    }
}

impl Playout for Corrective {
    fn choose(&mut self, cursor: &mut Cursor) -> Move {
        let (position, moves) = (*cursor.position(), cursor.legal_moves());
        // With the other side to move, as it will be after each move, so that the tempo cancels.
        let (classifier, before) =
            (Classifier::new(&position), -cursor.evaluate(&position.passed()));
        let mut weights = Weights::new();
        for &mv in &moves {
            let points = cursor.evaluate_move(&position, mv);
            if points >= self.bound {
                return mv;
            }
            weights.push(if points > before {
                classifier.transition_probability(mv)
            } else {
                SLIGHT
            });
        }
        roulette(cursor, &moves, &weights)
    }
}

#[derive(Clone)]
pub(in crate::mcts) struct Mixed {
    first: Corrective,
    rest: Greedy,
}

impl Mixed {
    pub(in crate::mcts) fn read(settings: &Settings) -> Result<Self, ConfigError> {
        Ok(Self { first: Corrective::read(settings)?, rest: Greedy::read(settings)? })
    }
}

impl Playout for Mixed {
    fn choose(&mut self, cursor: &mut Cursor) -> Move {
        if cursor.playout_plies() == 0 {
            self.first.choose(cursor)
        } else {
            self.rest.choose(cursor)
        }
    }
}
