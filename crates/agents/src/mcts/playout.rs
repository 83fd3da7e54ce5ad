//! Playing on from a leaf.

use loa_core::{
    Bitboard, Move, Position,
    fast::{Cpu, Landings, playout, scale_draw},
};
use rand::RngCore;

use super::{evaluator::Oracle, simulation::Simulator};
use crate::AgentError;

impl<C: Cpu, O: Oracle> Simulator<'_, C, O> {
    /// The result for the side to move. Playouts ignore repetition.
    #[inline(never)]
    pub(super) fn play_out(
        &mut self,
        start: &Position,
        plies_left: u32,
    ) -> Result<f32, AgentError> {
        let (cpu, options) = (self.cpu, &self.shared.options);
        if options.epsilon < 1.0 || options.decisive || options.cutoff < plies_left {
            return cpu.enter(
                #[inline(always)]
                || self.play_with_knowledge(start, plies_left),
            );
        }
        let (winner, _) = cpu.enter(
            #[inline(always)]
            || playout(cpu, start, self.game.rules(), plies_left, || self.rng.next_u32()),
        );
        Ok(start.turn().points(winner) as f32)
    }

    #[inline(always)]
    fn play_with_knowledge(
        &mut self,
        start: &Position,
        plies_left: u32,
    ) -> Result<f32, AgentError> {
        let (cpu, shared, rules) = (self.cpu, self.shared, self.game.rules());
        let random_below = (f64::from(shared.options.epsilon) * (1_u64 << 32) as f64) as u64;
        let mut position = *start;
        for ply in 0..plies_left {
            if shared.options.decisive
                && position
                    .winning_move_onto(cpu, rules, position.us().connecting_squares())
                    .is_some()
            {
                return Ok(start.turn().points(Some(position.turn())) as f32);
            }
            if ply == shared.options.cutoff || ply % 64 == 63 && self.budget.must_stop() {
                let result = shared.result_of(self.value(&position)?);
                return Ok(if position.turn() == start.turn() { result } else { 1.0 - result });
            }
            let landings = position.landings(cpu);
            let mv = if landings.is_empty() {
                Move::PASS
            } else if u64::from(self.rng.next_u32()) < random_below {
                position.nth_move(cpu, &landings, scale_draw(self.rng.next_u32(), landings.count()))
            } else {
                self.greedy_move(&position, &landings)?
            };
            position = position.after(cpu, mv);
            if let Some(outcome) = rules.judge(cpu, &position, mv, &[], plies_left - ply - 1) {
                return Ok(start.turn().points(outcome.winner()) as f32);
            }
        }
        Ok(0.5)
    }

    #[inline(always)]
    fn value(&mut self, position: &Position) -> Result<i32, AgentError> {
        self.oracle.value_and_policy(self.cpu, position, &[], &mut [])
    }

    #[inline(always)]
    fn greedy_move(
        &mut self,
        position: &Position,
        landings: &Landings,
    ) -> Result<Move, AgentError> {
        let (mut best, mut best_value) = (Move::PASS, i32::MIN);
        for &mv in &position.moves_onto(landings, !Bitboard::EMPTY) {
            let child = position.moved(self.cpu, mv);
            let value = match self.game.rules().judge_connection(&child, mv.is_capture()) {
                Some(outcome) => crate::value::of_outcome(outcome, position.turn(), 1),
                None => -self.value(&child)?,
            };
            if value > best_value {
                (best, best_value) = (mv, value);
            }
        }
        Ok(best)
    }
}
