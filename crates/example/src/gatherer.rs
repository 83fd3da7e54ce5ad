//! A new evaluation and policy under loa's tree search: pieces should touch their friends.

use loa_agents::{AgentError, BatchEvaluator, Leaf, Mcts, Param, expected_score, parameters};
use loa_core::{Bitboard, Square};

parameters! {
    struct Gatherer {
        /// The logit that a move gains for each friend that it lands beside
        pull: f32 = Param::number(1.0, -10.0..=10.0).step(0.5),
    }
}

impl BatchEvaluator for Gatherer {
    fn evaluate(&mut self, leaves: &mut [Leaf]) -> Result<(), AgentError> {
        for leaf in leaves {
            let (us, them) = (leaf.position.us(), leaf.position.them());
            let alone = |pieces: Bitboard| f64::from(pieces.isolated().len());
            leaf.value = expected_score(50.0 * (alone(them) - alone(us))) as f32;
            let friends = |square: Square| (Bitboard::from(square).neighbours() & us).len() as f32;
            for (mv, logit) in leaf.moves.iter().zip(&mut leaf.logits) {
                *logit = mv.squares().map_or(0.0, |(_, target)| self.pull * friends(target));
            }
        }
        Ok(())
    }
}

pub fn kind() -> Mcts {
    let summary = "Tree search that gathers its pieces";
    Mcts::with_evaluator("gatherer", summary, 1, Gatherer::params(), Gatherer::read)
}
