//! Giving a leaf its children, with their priors and first values.

use arrayvec::ArrayVec;
use loa_core::{
    Bitboard, Move,
    fast::{Cpu, scale_draw},
};
use rand::RngCore;

use super::{
    evaluator::Oracle,
    simulation::{Place, Simulator, proof_of},
    tree::{Node, Proof},
};
use crate::AgentError;

/// In place of a proven child's points, so that it takes all of the prior or none.
const DECIDED: f32 = 30_000.0;

impl<C: Cpu, O: Oracle> Simulator<'_, C, O> {
    #[inline(always)]
    pub(super) fn expand(&mut self, parent: usize, place: &Place) -> Result<(), AgentError> {
        let (options, position, first) =
            (&self.shared.options, &place.position, self.tree.nodes.len());
        if options.policy {
            return self.follow_policy(parent, first, place);
        }
        let nodes = &mut self.tree.nodes;
        position.each_move_onto(
            &position.landings(self.cpu),
            !Bitboard::EMPTY,
            #[inline(always)]
            |mv| nodes.push(Node::new(mv)),
        );
        if nodes.len() == first {
            nodes.push(Node::new(Move::PASS));
        }
        if !options.expands_at_once() {
            // Unvisited children are tried in order, so the order must be fair.
            for last in 1..nodes.len() - first {
                let other = scale_draw(self.rng.next_u32(), last as u32 + 1);
                nodes.swap(first + last, first + other as usize);
            }
        }
        self.tree.adopt(parent, first);
        if options.evaluates_children() || options.decisive {
            self.judge_children(first, place);
            self.weigh_children(first)?;
            self.refresh(parent);
        }
        Ok(())
    }

    /// Evaluates the parent alone. Its children are judged only where a side is about to connect.
    #[inline(always)]
    fn follow_policy(
        &mut self,
        parent: usize,
        first: usize,
        place: &Place,
    ) -> Result<(), AgentError> {
        let (cpu, options, rules, position) =
            (self.cpu, &self.shared.options, self.game.rules(), &place.position);
        let is_sharp = options.decisive
            && (position
                .winning_move_onto(cpu, rules, position.us().connecting_squares())
                .is_some()
                || position
                    .passed()
                    .winning_move_onto(cpu, rules, position.them().connecting_squares())
                    .is_some());
        let mut moves = ArrayVec::<Move, 256>::new();
        position.each_move_onto(
            &position.landings(cpu),
            !Bitboard::EMPTY,
            #[inline(always)]
            |mv| moves.push(mv),
        );
        if moves.is_empty() {
            moves.push(Move::PASS);
        }
        if is_sharp {
            self.tree.add_children(parent, &moves);
            self.judge_children(first, place);
            self.refresh(parent);
            if self.tree.nodes[parent].proof != Proof::Open {
                return Ok(());
            }
        }
        // Collecting would copy the whole array.
        let mut priors = ArrayVec::<f32, 256>::new();
        priors.extend(moves.iter().map(|_| 0.0));
        let points = self.oracle.value_and_policy(cpu, position, &moves, &mut priors)?;
        // They come late where they can: other games may use the caches during an evaluation.
        if !is_sharp {
            self.tree.add_children(parent, &moves);
        }
        let (value, children) = (self.shared.result_of(points), &mut self.tree.nodes[first..]);
        for (logit, child) in priors.iter_mut().zip(children.iter()).filter(|_| is_sharp) {
            *logit = if matches!(child.proof, Proof::Loss(_)) { f32::MIN } else { *logit };
        }
        let (best, mut total) = (priors.iter().fold(f32::MIN, |best, &logit| best.max(logit)), 0.0);
        for prior in priors.iter_mut() {
            *prior = self.shared.policy_odds_of(best - *prior);
            total += *prior;
        }
        let untried = (value - options.fpu_reduction).clamp(1e-5, 1.0 - 2e-5);
        for (child, &prior) in children.iter_mut().zip(priors.iter()) {
            child.prior = prior / total;
            if child.proof == Proof::Open {
                // The prior breaks the tie, should no child be tried.
                (child.mean, child.minimax) = (untried + 1e-5 * child.prior, untried);
            }
        }
        self.tree.nodes[parent].minimax = 1.0 - value;
        Ok(())
    }

    /// Judges the newest nodes, from `first` on, and asks for the values of those that need them.
    /// Each one's `prior` is left holding its points, or NaN if they are still to come.
    #[inline(always)]
    fn judge_children(&mut self, first: usize, place: &Place) {
        let (cpu, shared, rules, position) =
            (self.cpu, self.shared, self.game.rules(), &place.position);
        let decisive_squares = position.us().connecting_squares() | position.them();
        let enemy_connecting = position.them().connecting_squares();
        self.boards.push(position.board());
        let earlier = &self.boards[place.repeatable_from..];
        for node in &mut self.tree.nodes[first..] {
            let (mv, child) = (node.mv, position.after(cpu, node.mv));
            let mut outcome = None;
            if decisive_squares.contains(mv.target()) {
                outcome = rules.judge_connection(&child, mv.is_capture());
            }
            if outcome.is_none() {
                let repeats =
                    !mv.is_capture() && rules.is_repetition(child.board(), earlier, false);
                outcome = rules.judge_unconnected(cpu, &child, repeats, place.plies_left - 1);
            }
            let connecting =
                if mv.is_capture() { child.us().connecting_squares() } else { enemy_connecting };
            if let Some(outcome) = outcome {
                node.prove(proof_of(outcome, position.turn()));
            } else if shared.options.decisive
                && child.winning_move_onto(cpu, rules, connecting).is_some()
            {
                node.prove(Proof::Loss(1));
            } else if shared.options.evaluates_children() {
                node.prior = self.oracle.ask(cpu, &child).map_or(f32::NAN, |points| -points as f32);
            }
        }
        self.boards.pop();
    }

    /// Turns the judged children's points into their first values and their priors.
    #[inline(always)]
    fn weigh_children(&mut self, first: usize) -> Result<(), AgentError> {
        let (shared, children) = (self.shared, &mut self.tree.nodes[first..]);
        let waiting = children.iter_mut().filter(|node| node.prior.is_nan());
        for (points, node) in self.oracle.answers()?.into_iter().zip(waiting) {
            node.prior = -points as f32;
        }
        let mut best = i32::MIN;
        for node in children.iter_mut() {
            match node.proof {
                Proof::Win(_) => node.prior = DECIDED,
                Proof::Loss(_) => node.prior = -DECIDED,
                Proof::Open if shared.options.evaluates_children() => {
                    node.minimax = shared.result_of(node.prior as i32);
                    node.mean = node.minimax;
                }
                Proof::Open | Proof::Draw => {}
            }
            best = best.max(node.prior as i32);
        }
        let mut total = 0.0;
        for node in children.iter_mut() {
            node.prior = shared.odds_of(best - node.prior as i32);
            total += node.prior;
        }
        let scale = 1.0 / total;
        children.iter_mut().for_each(|node| node.prior *= scale);
        Ok(())
    }
}
