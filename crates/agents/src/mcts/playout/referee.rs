//! Playing a policy's moves, and ending its playout.

use loa_core::{
    Color, Move, Position,
    fast::{Cpu, playout},
    with_cpu,
};
use rand::RngCore;

use super::{cursor::Cursor, interface::Playout};
use crate::{
    AgentError,
    budget::Budget,
    mcts::{Simulation, options::Options, scales::Scales},
};

/// The terms of one playout. It keeps the move limit, but ignores repetition.
pub(in crate::mcts) struct Referee<'a> {
    pub(in crate::mcts) options: &'a Options,
    pub(in crate::mcts) scales: &'a Scales,
    pub(in crate::mcts) budget: &'a Budget<'a>,
    pub(in crate::mcts) plies_left: u32,
    /// Whether a draw decides between the policy and a random move. The stored games of the
    /// default policy took one even where `epsilon` is 0.
    pub(in crate::mcts) draws_for_epsilon: bool,
}

impl Referee<'_> {
    /// The result for the side to move at the start.
    pub(in crate::mcts) fn play_out(
        &self,
        policy: &mut dyn AnyPlayout,
        cursor: &mut Cursor,
    ) -> Result<f32, AgentError> {
        let Options { epsilon, decisive, cutoff, cutoff_points, .. } = *self.options;
        if epsilon < 1.0 || decisive || cutoff < self.plies_left || cutoff_points > 0 {
            return policy.play_out(self, cursor);
        }
        let Cursor { position, rules, rng, history, .. } = cursor;
        let (most, draw) = (self.plies_left, || rng.next_u32());
        let (winner, _) = match history {
            Some(moves) => {
                with_cpu!(|cpu| playout(cpu, position, rules, most, draw, |mv| moves.push(mv)))
            }
            None => with_cpu!(|cpu| playout(cpu, position, rules, most, draw, drop)),
        };
        Ok(position.turn().points(winner) as f32)
    }

    #[inline(always)]
    fn follow<C: Cpu>(
        &self,
        cpu: C,
        policy: &mut impl Playout,
        cursor: &mut Cursor,
    ) -> Result<f32, AgentError> {
        let (first_mover, rules) = (cursor.position.turn(), cursor.rules);
        let random_below = (f64::from(self.options.epsilon) * (1_u64 << 32) as f64) as u64;
        let may_end_early = self.options.decisive || self.options.cutoff_points > 0;
        for ply in 0..self.plies_left {
            cursor.ply = ply;
            if (may_end_early || ply == self.options.cutoff || ply % 64 == 63)
                && let Some(result) = self.cut_off(cursor, first_mover)
            {
                return cursor.failure.take().map_or(Ok(result), Err);
            }
            cursor.landings = cursor.position.landings(cpu);
            let mv = if cursor.landings.is_empty() {
                Move::PASS
            } else if self.draws_for_epsilon && u64::from(cursor.rng.next_u32()) < random_below {
                cursor.draw(cpu, cursor.landings)
            } else {
                cursor.drawn = None;
                let mv = policy.choose(cursor);
                if cursor.drawn != Some(mv) || cursor.failure.is_some() {
                    check(cursor, mv)?;
                }
                mv
            };
            if let Some(history) = &mut cursor.history {
                history.push(mv);
            }
            cursor.position = cursor.position.after(cpu, mv);
            // Testing both sides every time costs less than a mispredicted branch on captures.
            let outcome = rules.judge_connection(&cursor.position, true).or_else(
                #[inline(always)]
                || rules.judge_unconnected(cpu, &cursor.position, false, self.plies_left - ply - 1),
            );
            if let Some(outcome) = outcome {
                let result = first_mover.points(outcome.winner()) as f32;
                return cursor.failure.take().map_or(Ok(result), Err);
            }
        }
        Ok(0.5)
    }

    /// The result for `side`, if the playout ends here though the game goes on.
    #[inline(never)]
    fn cut_off(&self, cursor: &mut Cursor, side: Color) -> Option<f32> {
        let (position, ply) = (cursor.position, cursor.ply);
        let Options { decisive, cutoff, cutoff_points, .. } = *self.options;
        let movers_result = if decisive && position.winning_move(cursor.rules).is_some() {
            1.0
        } else if ply == cutoff || ply % 64 == 63 && self.budget.must_stop() {
            self.scales.result_of(cursor.evaluate(&position))
        } else if cutoff_points > 0 && ply % 3 == 2 {
            // MC-LOA saves time by looking only at every third ply, from the second.
            let points = cursor.evaluate(&position);
            (points.abs() >= cutoff_points).then_some(f32::from(points > 0))?
        } else {
            return None;
        };
        Some(if position.turn() == side { movers_result } else { 1.0 - movers_result })
    }
}

#[inline(never)]
fn check(cursor: &mut Cursor, mv: Move) -> Result<(), AgentError> {
    if let Some(failure) = cursor.failure.take() {
        return Err(failure);
    }
    cursor.position.play(mv).map(drop).map_err(|error| {
        AgentError::Failed(format!("the playout policy chose {mv} in {}: {error}", cursor.position))
    })
}

/// A [`Playout`] of any type. It is called once a playout, so that its moves can be inlined.
pub(in crate::mcts) trait AnyPlayout: Send {
    fn begin_search(&mut self, root: &Position);
    fn play_out(&mut self, referee: &Referee, cursor: &mut Cursor) -> Result<f32, AgentError>;
    fn learn(&mut self, simulation: &Simulation);
}

impl<P: Playout> AnyPlayout for P {
    fn begin_search(&mut self, root: &Position) {
        Playout::begin_search(self, root);
    }

    fn play_out(&mut self, referee: &Referee, cursor: &mut Cursor) -> Result<f32, AgentError> {
        with_cpu!(|cpu| referee.follow(cpu, self, cursor))
    }

    fn learn(&mut self, simulation: &Simulation) {
        Playout::learn(self, simulation);
    }
}
