//! What a playout policy sees of the game that it is playing.

use loa_core::{
    Bitboard, Move, MoveList, Position, Rules,
    fast::{Cpu, Landings, scale_draw},
    with_cpu,
};
use rand::RngCore;

use crate::{AgentError, Rng, value};

type Evaluate<'a> = dyn FnMut(&Position) -> Result<i32, AgentError> + 'a;

/// A playout in progress. Its methods use the fastest code that the processor can run.
pub struct Cursor<'a> {
    pub(super) position: Position,
    pub(super) landings: Landings,
    pub(super) rules: &'a Rules,
    pub(super) rng: &'a mut Rng,
    pub(super) ply: u32,
    /// The simulation's moves, if any part of the search reads them.
    pub(super) history: Option<&'a mut Vec<Move>>,
    /// The move that was last drawn here, which therefore needs no check.
    pub(super) drawn: Option<Move>,
    evaluate: &'a mut Evaluate<'a>,
    /// The evaluator's first failure, which ends the playout once the policy has returned.
    pub(super) failure: Option<AgentError>,
}

impl<'a> Cursor<'a> {
    pub(in crate::mcts) fn new(
        start: &Position,
        rules: &'a Rules,
        rng: &'a mut Rng,
        evaluate: &'a mut Evaluate<'a>,
        history: Option<&'a mut Vec<Move>>,
    ) -> Self {
        let (position, landings) = (*start, Landings::default());
        Self {
            position,
            landings,
            rules,
            rng,
            ply: 0,
            history,
            drawn: None,
            evaluate,
            failure: None,
        }
    }

    /// The position in which a move is wanted.
    #[inline]
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// The rules in force.
    #[inline]
    pub fn rules(&self) -> &Rules {
        self.rules
    }

    /// The plies that this playout has played.
    #[inline]
    pub fn playout_plies(&self) -> u32 {
        self.ply
    }

    /// The moves played from the search's root to here, in the tree and then in the playout.
    #[inline]
    pub fn moves(&self) -> &[Move] {
        self.history.as_ref().map_or(&[], |moves| moves)
    }

    /// The game's generator, which must be the policy's only source of chance.
    #[inline]
    pub fn rng(&mut self) -> &mut Rng {
        self.rng
    }

    /// The legal moves.
    #[inline]
    pub fn legal_moves(&self) -> MoveList {
        with_cpu!(|_cpu| self.position.moves_onto(&self.landings, !Bitboard::EMPTY))
    }

    /// Each legal move with equal chance. It is several times as fast as listing them.
    #[inline(always)]
    pub fn random_move(&mut self) -> Move {
        with_cpu!(|cpu| self.draw(cpu, self.landings))
    }

    /// The same among the moves that land in `area`, if any does.
    #[inline(always)]
    pub fn random_move_onto(&mut self, area: Bitboard) -> Option<Move> {
        with_cpu!(|cpu| {
            let landings = self.landings.onto(area);
            if landings.is_empty() { None } else { Some(self.draw(cpu, landings)) }
        })
    }

    #[inline(always)]
    pub(super) fn draw<C: Cpu>(&mut self, cpu: C, landings: Landings) -> Move {
        let index = scale_draw(self.rng.next_u32(), landings.count());
        *self.drawn.insert(self.position.nth_move(cpu, &landings, index))
    }

    /// The agent's evaluation of an unfinished position, in points for its side to move.
    pub fn evaluate(&mut self, position: &Position) -> i32 {
        if self.failure.is_some() {
            return 0;
        }
        (self.evaluate)(position).unwrap_or_else(|error| {
            self.failure = Some(error);
            0
        })
    }

    /// The points of a legal move in any position, for the side that plays it. One that ends the
    /// game by a connection has over 20,000 if it wins, and under −20,000 if it loses.
    pub fn evaluate_move(&mut self, position: &Position, mv: Move) -> i32 {
        let (child, outcome) = with_cpu!(|cpu| {
            let child = position.after(cpu, mv);
            (child, self.rules.judge_connection(&child, mv.is_capture()))
        });
        match outcome {
            Some(outcome) => value::of_outcome(outcome, position.turn(), 1),
            None => -self.evaluate(&child),
        }
    }
}
