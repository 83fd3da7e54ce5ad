//! Gumbel MuZero's improvement of a policy by completed Q-values (Danihelka et al. 2022, §4).

use super::node::Node;
use crate::{Param, parameters};

parameters! {
    /// The transformation σ, which turns a value into a gain in logit.
    pub(super) struct Sigma {
        /// Gumbel's σ(q) is (c_visit + the most visits of a child) × c_scale × q
        c_visit: f32 = Param::number(50.0, 0.0..=10_000.0).step(15.0),
        /// The other constant of σ: the greater, the more the values count beside the priors
        c_scale: f32 = Param::number(0.1, 0.0..=100.0).step(0.04),
    }
}

impl Sigma {
    /// Sets each child's σ of its completed value, less the greatest. `evaluation` is the parent's,
    /// for the side that is choosing.
    pub(super) fn fill(&self, evaluation: f32, children: &[Node], gains: &mut [f32]) {
        let estimate = mixed_value(evaluation, children);
        let (mut least, mut greatest, mut most_visits) = (f32::INFINITY, f32::NEG_INFINITY, 0);
        for (completed, child) in gains.iter_mut().zip(children) {
            let is_known = child.visits() > 0 || child.proven().is_some();
            *completed = if is_known { child.q() } else { estimate };
            (least, greatest) = (least.min(*completed), greatest.max(*completed));
            most_visits = most_visits.max(child.visits());
        }
        // The values are stretched to run from 0 to 1, as the authors' mctx does by default.
        let scale =
            (self.c_visit + most_visits as f32) * self.c_scale / (greatest - least).max(1e-8);
        gains.iter_mut().for_each(|gain| *gain = (*gain - greatest) * scale);
    }

    /// Sets each child's probability under the improved policy, softmax(logit + σ).
    pub(super) fn improve(&self, evaluation: f32, children: &[Node], policy: &mut [f32]) {
        self.fill(evaluation, children, policy);
        // Most children are unvisited and share one gain, whose exponential is worth keeping.
        let (mut total, mut last) = (0.0, (0.0, 1.0));
        for (odds, child) in policy.iter_mut().zip(children) {
            if *odds != last.0 {
                last = (*odds, libm::expf(*odds));
            }
            *odds = prior_of(child) * last.1;
            total += *odds;
        }
        policy.iter_mut().for_each(|odds| *odds /= total);
    }
}

/// A child's prior, kept above 0 so that it has a logarithm.
pub(super) fn prior_of(child: &Node) -> f32 {
    child.prior().max(1e-30)
}

/// The value that stands in for an unvisited child's: the parent's evaluation, drawn toward the
/// visited children's values as their visits grow.
fn mixed_value(evaluation: f32, children: &[Node]) -> f32 {
    let (mut visits, mut priors, mut weighted) = (0.0, 0.0, 0.0);
    for child in children.iter().filter(|child| child.visits() > 0) {
        visits += child.visits() as f32;
        priors += prior_of(child);
        weighted += prior_of(child) * child.q();
    }
    if visits == 0.0 {
        return evaluation;
    }
    let mean = weighted / priors;
    // An evaluation is kept to this precision, and σ would stretch a rounding error into a verdict.
    if (evaluation - mean).abs() < 1e-5 {
        return mean;
    }
    (evaluation + visits * mean) / (visits + 1.0)
}
