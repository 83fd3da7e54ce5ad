//! Lazy evaluation: a child that the policy thinks little of is evaluated only once it is selected.

use loa_core::fast::Cpu;

use super::{
    evaluator::Oracle,
    expansion::{DECIDED, Expander, Logits, Points, is_sharp, moves_of, points_of},
    node::Proof,
};
use crate::{AgentError, logits::deficits};

impl<C: Cpu, O: Oracle> Expander<'_, C, O> {
    /// Where a side is about to connect, the one move that matters may be any.
    #[inline(always)]
    pub(super) fn may_be_lazy(&self) -> bool {
        self.plan.expansion.is_lazy && !is_sharp(self.cpu, self.rules, &self.descent.position)
    }

    /// Evaluates the children within `lazy_margin` of the policy's favourite. Each of the others
    /// gets an estimate, which lies the further below the best of those the lower its logit is.
    #[inline(always)]
    pub(super) fn add_children_lazily(&mut self) -> Result<(), AgentError> {
        let (options, scales) = (&self.plan.options, &self.plan.scales);
        let (parent, position) = (self.descent.node().0, &self.descent.position);
        let (moves, mut logits) = (moves_of(self.cpu, position), Logits::new());
        logits.extend(moves.iter().map(|_| 0.0));
        let own_points = self.oracle.value_and_policy(self.cpu, position, &moves, &mut logits)?;
        let deficits = deficits(&logits);
        self.tree.add_children(parent, &moves);

        let mut evaluated = Points::new();
        for (child, deficit) in self.tree.nodes[parent].children().zip(deficits.clone()) {
            if deficit <= options.lazy_margin {
                evaluated.push(self.ask_about(child));
            }
        }
        self.collect_answers(&mut evaluated)?;
        let mut evaluated = evaluated.iter().map(|points| points.unwrap_or(0));
        let playable = evaluated.clone().filter(|&points| points > -DECIDED);
        let best = playable.max().unwrap_or(own_points);

        let children = self.tree.children_mut(parent);
        for (child, deficit) in children.iter_mut().zip(deficits) {
            let handicap = (deficit * options.policy_points) as i32;
            let known = if deficit <= options.lazy_margin { evaluated.next() } else { None };
            let points = known.unwrap_or(best - handicap);
            match known {
                Some(_) if child.proof != Proof::Open => {}
                Some(_) => child.start_from_evaluation(scales.result_of(points)),
                None => child.start_from_estimate(scales.result_of(points)),
            }
            child.prior = scales.odds_of(best - points + handicap);
        }
        self.tree.normalise_priors(parent);
        Ok(())
    }

    /// Replaces the estimate of a child of the current node, and moves its prior to match.
    #[inline(never)]
    pub(super) fn evaluate_late(mut self, child: usize) -> Result<(), AgentError> {
        let cpu = self.cpu;
        let mut points = Points::new();
        points.push(cpu.enter(
            #[inline(always)]
            || self.ask_about(child),
        ));
        self.collect_answers(&mut points)?;
        let (scales, node) = (&self.plan.scales, &mut self.tree.nodes[child]);
        if node.proof == Proof::Open {
            let result = scales.result_of(points[0].unwrap_or(0));
            node.prior *= scales.prior_ratio(result, node.minimax);
            node.start_from_evaluation(result);
            self.tree.normalise_priors(self.descent.node().0);
        }
        Ok(())
    }

    /// A child's points, or `None` until the evaluator has answered. One that ends the game is
    /// proven instead, since an evaluator is promised unfinished positions.
    #[inline(always)]
    fn ask_about(&mut self, child: usize) -> Option<i32> {
        let (descent, node) = (&mut *self.descent, &mut self.tree.nodes[child]);
        let position = descent.position.after(self.cpu, node.mv);
        descent.boards.push(descent.position.board());
        let earlier = &descent.boards[descent.repeatable_from..];
        let outcome =
            self.rules.judge(self.cpu, &position, node.mv, earlier, descent.plies_left - 1);
        descent.boards.pop();
        if let Some(outcome) = outcome {
            node.prove(Proof::of(outcome, descent.position.turn()));
        }
        points_of(self.cpu, self.oracle, node.proof, &position)
    }
}
