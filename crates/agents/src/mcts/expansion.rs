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
use crate::{AgentError, Rng, logits::greatest};

/// In place of a proven child's points, so that it takes all of the prior or none.
pub(super) const DECIDED: i32 = 30_000;

/// Each child's points for the side that plays it, or `None` until the evaluator has answered.
pub(super) type Points = ArrayVec<Option<i32>, 256>;
pub(super) type Logits = ArrayVec<f32, 256>;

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
                Priors::FromChildren if self.may_be_lazy() => {
                    self.add_children_lazily()?;
                    self.value_parent();
                    Ok(())
                }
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
            self.value_parent();
        }
        Ok(())
    }

    /// Derives the parent's minimax value and proof from its new children.
    #[inline(always)]
    fn value_parent(&mut self) {
        let (options, parent) = (&self.plan.options, self.descent.node().0);
        let own_evaluation = self.tree.nodes[parent].minimax;
        refresh(self.tree, parent, options.solver);
        if self.plan.expansion.priors != Priors::FromChildren {
            return;
        }
        let node = &mut self.tree.nodes[parent];
        if parent == ROOT {
            // The root had no parent to evaluate it.
            node.set_evaluation(node.minimax);
        } else if options.static_share > 0.0 && node.proof == Proof::Open {
            // The best of many noisy evaluations is too high, and the node's own has no such bias.
            node.minimax += options.static_share * (own_evaluation - node.minimax);
        }
    }

    /// Evaluates the parent alone. Its children are judged only where a side is about to connect.
    #[inline(always)]
    fn follow_policy(&mut self) -> Result<(), AgentError> {
        let (cpu, options, scales) = (self.cpu, &self.plan.options, &self.plan.scales);
        let (parent, position) = (self.descent.node().0, &self.descent.position);
        let judges = self.plan.expansion.judges_children
            || options.decisive && is_sharp(cpu, self.rules, position);
        let moves = moves_of(cpu, position);
        if judges {
            self.tree.add_children(parent, &moves);
            self.judge_children(&mut Points::new());
            refresh(self.tree, parent, options.solver);
            if self.tree.nodes[parent].proof != Proof::Open {
                return Ok(());
            }
        }
        // Collecting would copy the whole array.
        let mut priors = Logits::new();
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
        let (best, mut total) = (greatest(&priors), 0.0);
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
                points.push(points_of(cpu, self.oracle, node.proof, &child));
            }
        }
        descent.boards.pop();
    }

    /// Fills in the points for which the evaluator has kept us waiting.
    #[inline(always)]
    pub(super) fn collect_answers(&mut self, points: &mut Points) -> Result<(), AgentError> {
        let waiting = points.iter_mut().filter(|points| points.is_none());
        for (answer, points) in self.oracle.answers()?.into_iter().zip(waiting) {
            *points = Some(-answer);
        }
        Ok(())
    }

    /// Turns the children's points into their first values and their priors.
    #[inline(always)]
    fn weigh_children(&mut self, points: &mut Points) -> Result<(), AgentError> {
        self.collect_answers(points)?;
        let (scales, parent) = (&self.plan.scales, self.descent.node().0);
        let points = points.iter().map(|points| points.unwrap_or(0));
        let best = points.clone().fold(i32::MIN, i32::max);
        for (node, points) in self.tree.children_mut(parent).iter_mut().zip(points) {
            if node.proof == Proof::Open {
                node.start_from_evaluation(scales.result_of(points));
            }
            node.prior = scales.odds_of(best - points);
        }
        self.tree.normalise_priors(parent);
        Ok(())
    }
}

/// The legal moves, or else the pass.
#[inline(always)]
pub(super) fn moves_of<C: Cpu>(cpu: C, position: &Position) -> ArrayVec<Move, 256> {
    let mut moves = ArrayVec::new();
    position.each_move_onto(
        &position.landings(cpu),
        !Bitboard::EMPTY,
        #[inline(always)]
        |mv| moves.push(mv),
    );
    if moves.is_empty() {
        moves.push(Move::PASS);
    }
    moves
}

/// A child's points for the side that plays it, or `None` until the evaluator has answered.
#[inline(always)]
pub(super) fn points_of<C: Cpu>(
    cpu: C,
    oracle: &mut impl Oracle,
    proof: Proof,
    child: &Position,
) -> Option<i32> {
    match proof {
        Proof::Win(_) => Some(DECIDED),
        Proof::Loss(_) => Some(-DECIDED),
        Proof::Draw => Some(0),
        Proof::Open => oracle.ask(cpu, child).map(|points| -points),
    }
}

/// Whether either side could connect if it were to move.
#[inline(always)]
pub(super) fn is_sharp<C: Cpu>(cpu: C, rules: &Rules, position: &Position) -> bool {
    let (ours, theirs) = (position.us(), position.them());
    position.winning_move_onto(cpu, rules, ours.connecting_squares()).is_some()
        || position.passed().winning_move_onto(cpu, rules, theirs.connecting_squares()).is_some()
}
