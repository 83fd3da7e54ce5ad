//! Giving a leaf its children, with their priors and first values.

use arrayvec::ArrayVec;
use loa_core::{
    Bitboard, Move, Position, Rules,
    fast::{Cpu, scale_draw},
};
use rand::RngCore;

use super::{
    backup::refresh,
    descent::Descent,
    evaluator::Oracle,
    node::{Node, Proof},
    plan::{Plan, Priors},
    tree::{ROOT, Tree},
    working_set::WorkingSet,
};
use crate::{AgentError, Rng};

/// In place of a proven child's points, so that it takes all of the prior or none.
const DECIDED: i32 = 30_000;

/// Each child's points for the side that plays it, or `None` until the evaluator has answered.
type Points = ArrayVec<Option<i32>, 256>;

/// The expansion of the node that a descent has reached.
pub(super) struct Expander<'a, C, O> {
    pub(super) cpu: C,
    pub(super) plan: &'a Plan,
    pub(super) rules: &'a Rules,
    pub(super) oracle: &'a mut O,
    pub(super) tree: &'a mut Tree,
    pub(super) rng: &'a mut Rng,
    pub(super) descent: &'a mut Descent,
}

impl<C: Cpu, O: Oracle> Expander<'_, C, O> {
    // One copy serves every caller, which keeps the build short and the hot loop small.
    #[inline(never)]
    pub(super) fn expand(mut self) -> Result<(), AgentError> {
        let cpu = self.cpu;
        cpu.enter(
            #[inline(always)]
            move || match self.plan.expansion.priors {
                Priors::FromPolicy => self.follow_policy(),
                Priors::FromChildren | Priors::None => self.add_each_child(),
            },
        )
    }

    #[inline(always)]
    fn add_each_child(&mut self) -> Result<(), AgentError> {
        let (expansion, position) = (&self.plan.expansion, &self.descent.position);
        let (parent, first) = (self.descent.node().0, self.tree.nodes.len());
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
        if !expansion.is_at_once {
            // Unvisited children are tried in order, so the order must be fair.
            for last in 1..nodes.len() - first {
                let other = scale_draw(self.rng.next_u32(), last as u32 + 1);
                nodes.swap(first + last, first + other as usize);
            }
        }
        self.tree.adopt(parent, first);
        let evaluates = expansion.priors == Priors::FromChildren;
        if evaluates || expansion.judges_children || self.plan.options.decisive {
            let mut points = Points::new();
            self.judge_children(&mut points);
            if evaluates {
                self.weigh_children(&mut points)?;
            }
            refresh(self.tree, parent, self.plan.options.solver);
        }
        if evaluates && parent == ROOT {
            // The root had no parent to evaluate it.
            let root = &mut self.tree.nodes[ROOT];
            root.set_evaluation(root.minimax);
        }
        Ok(())
    }

    /// Evaluates the parent alone. Its children are judged only where a side is about to connect.
    #[inline(always)]
    fn follow_policy(&mut self) -> Result<(), AgentError> {
        let (cpu, options, scales) = (self.cpu, &self.plan.options, &self.plan.scales);
        let (parent, position) = (self.descent.node().0, &self.descent.position);
        let judges = self.plan.expansion.judges_children
            || options.decisive && is_sharp(cpu, self.rules, position);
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
        if judges {
            self.tree.add_children(parent, &moves);
            self.judge_children(&mut Points::new());
            refresh(self.tree, parent, options.solver);
            if self.tree.nodes[parent].proof != Proof::Open {
                return Ok(());
            }
        }
        // Collecting would copy the whole array.
        let mut priors = ArrayVec::<f32, 256>::new();
        priors.extend(moves.iter().map(|_| 0.0));
        if O::TAKES_BATCHES {
            WorkingSet::with_latest(|set| self.describe_working_set(set, &moves, &priors));
        }
        let points =
            self.oracle.value_and_policy(cpu, &self.descent.position, &moves, &mut priors)?;
        // Other games may run during an evaluation and empty the caches, so children that were not
        // needed before it are made only now.
        if !judges {
            self.tree.add_children(parent, &moves);
        }
        let (value, children) = (scales.result_of(points), self.tree.children_mut(parent));
        if judges {
            for (logit, child) in priors.iter_mut().zip(children.iter()) {
                *logit = if child.is_lost() { f32::MIN } else { *logit };
            }
        }
        // No logit is NaN, and `f32::max` would spend most of its time allowing for one.
        let greater = |best: f32, &logit: &f32| if logit > best { logit } else { best };
        let (best, mut total) = (priors.iter().fold(f32::MIN, greater), 0.0);
        for prior in priors.iter_mut() {
            *prior = scales.policy_odds_of(best - *prior);
            total += *prior;
        }
        let untried = (value - options.fpu_reduction).clamp(1e-5, 1.0 - 2e-5);
        for (child, &prior) in children.iter_mut().zip(priors.iter()) {
            child.prior = prior / total;
            if child.proof == Proof::Open {
                child.set_evaluation(untried);
                // The prior breaks the tie, should no child be tried.
                child.mean = untried + 1e-5 * child.prior;
            }
        }
        self.tree.nodes[parent].set_evaluation(1.0 - value);
        Ok(())
    }

    /// What the rest of this simulation and the start of the next will touch, in about that order.
    #[inline(always)]
    fn describe_working_set(&self, set: &mut WorkingSet, moves: &[Move], priors: &[f32]) {
        set.clear();
        set.add_around(self, 128, 256);
        set.add(self.oracle);
        set.add(self.tree);
        set.add(priors);
        set.add(moves);
        set.add_room_after(&self.tree.nodes, moves.len());
        // The descent lies within the search's other state.
        set.add_around(self.descent, 64, 256);
        set.add(&self.descent.path[..]);
        set.add_room_after(&self.descent.boards, 1);
        set.add_around(self.rules, 64, 64);
        set.add(&self.tree.nodes[ROOT]);
        for node in self.descent.path.iter().rev().skip(1).take(2) {
            set.add(self.tree.children(node.0));
        }
    }

    /// Proves the children that are decided, and if the plan says so asks for the others' points.
    #[inline(always)]
    fn judge_children(&mut self, points: &mut Points) {
        let (cpu, plan, rules, descent) = (self.cpu, self.plan, self.rules, &mut *self.descent);
        let position = &descent.position;
        let decisive_squares = position.us().connecting_squares() | position.them();
        let enemy_connecting = position.them().connecting_squares();
        descent.boards.push(position.board());
        let earlier = &descent.boards[descent.repeatable_from..];
        for node in self.tree.children_mut(descent.node().0) {
            let (mv, child) = (node.mv, position.after(cpu, node.mv));
            let mut outcome = None;
            if decisive_squares.contains(mv.target()) {
                outcome = rules.judge_connection(&child, mv.is_capture());
            }
            if outcome.is_none() {
                let repeats =
                    !mv.is_capture() && rules.is_repetition(child.board(), earlier, false);
                outcome = rules.judge_unconnected(cpu, &child, repeats, descent.plies_left - 1);
            }
            let connecting =
                if mv.is_capture() { child.us().connecting_squares() } else { enemy_connecting };
            if let Some(outcome) = outcome {
                node.prove(Proof::of(outcome, position.turn()));
            } else if plan.options.decisive
                && child.winning_move_onto(cpu, rules, connecting).is_some()
            {
                node.prove(Proof::Loss(1));
            }
            if plan.expansion.priors == Priors::FromChildren {
                points.push(match node.proof {
                    Proof::Win(_) => Some(DECIDED),
                    Proof::Loss(_) => Some(-DECIDED),
                    Proof::Draw => Some(0),
                    Proof::Open => self.oracle.ask(cpu, &child).map(|points| -points),
                });
            }
        }
        descent.boards.pop();
    }

    /// Turns the children's points into their first values and their priors.
    #[inline(always)]
    fn weigh_children(&mut self, points: &mut Points) -> Result<(), AgentError> {
        let (scales, children) = (&self.plan.scales, self.tree.children_mut(self.descent.node().0));
        let waiting = points.iter_mut().filter(|points| points.is_none());
        for (answer, points) in self.oracle.answers()?.into_iter().zip(waiting) {
            *points = Some(-answer);
        }
        let points = points.iter().map(|points| points.unwrap_or(0));
        let (best, mut total) = (points.clone().fold(i32::MIN, i32::max), 0.0);
        for (node, points) in children.iter_mut().zip(points) {
            if node.proof == Proof::Open {
                node.set_evaluation(scales.result_of(points));
                node.mean = node.minimax;
            }
            node.prior = scales.odds_of(best - points);
            total += node.prior;
        }
        let scale = 1.0 / total;
        children.iter_mut().for_each(|node| node.prior *= scale);
        Ok(())
    }
}

/// Whether either side could connect if it were to move.
#[inline(always)]
fn is_sharp<C: Cpu>(cpu: C, rules: &Rules, position: &Position) -> bool {
    let (ours, theirs) = (position.us(), position.them());
    position.winning_move_onto(cpu, rules, ours.connecting_squares()).is_some()
        || position.passed().winning_move_onto(cpu, rules, theirs.connecting_squares()).is_some()
}
