//! Choosing the child that a descent follows.

use loa_core::fast::Cpu;

use super::{
    descent::Descent,
    node::Node,
    options::Options,
    rule::{Rule, Source},
    statistic::Statistics,
    tree::Tree,
};
use crate::{AgentError, formula::Registers};

/// UCT or PUCT, over the mean mixed with the minimax value. It gives an index among the children.
#[inline(always)]
pub(super) fn by_upper_bound(options: &Options, tree: &Tree, parent: usize) -> usize {
    let visits = tree.nodes[parent].visits.max(1) as f32;
    let breadth = if options.priors { visits } else { libm::logf(visits) };
    let exploration = options.exploration * breadth.sqrt();
    let (mut best, mut best_bound) = (0, f32::NEG_INFINITY);
    for (index, child) in tree.children(parent).iter().enumerate() {
        let value = child.mean + options.minimax * (child.minimax - child.mean);
        let bound = if options.solver && child.is_lost() {
            -1.0
        } else if options.priors {
            value + exploration * child.prior / (1 + child.visits) as f32
        } else if child.visits == 0 {
            1e3 + value
        } else {
            value + exploration / (child.visits as f32).sqrt()
        };
        if bound > best_bound {
            (best, best_bound) = (index, bound);
        }
    }
    best
}

/// One selection by a formula.
pub(super) struct FormulaSelection<'a> {
    pub(super) rule: &'a Rule,
    pub(super) registers: &'a mut Registers,
    pub(super) statistics: &'a mut Statistics,
    pub(super) tree: &'a Tree,
    pub(super) descent: &'a Descent,
    /// MCTS-Solver never goes into a child that is proven lost.
    pub(super) avoids_losses: bool,
}

impl FormulaSelection<'_> {
    /// An index among the children. Of equals it gives the first.
    #[inline(never)]
    pub(super) fn select<C: Cpu>(self, cpu: C) -> Result<usize, AgentError> {
        cpu.enter(
            #[inline(always)]
            move || self.select_inlined(),
        )
    }

    #[inline(always)]
    fn select_inlined(self) -> Result<usize, AgentError> {
        let Self { rule, registers, statistics, tree, descent, avoids_losses } = self;
        let parent = &tree.nodes[descent.node().0];
        let children = &tree.nodes[parent.children()];
        let is_avoided = |child: &Node| avoids_losses && child.is_lost();
        if rule.puts_unvisited_first {
            let (mut best, mut best_estimate) = (None, f32::NEG_INFINITY);
            for (index, child) in children.iter().enumerate() {
                if child.visits == 0 && child.mean > best_estimate && !is_avoided(child) {
                    (best, best_estimate) = (Some(index), child.mean);
                }
            }
            if let Some(index) = best {
                return Ok(index);
            }
        }
        let values = rule.program.evaluate(
            registers,
            children.len(),
            #[inline(always)]
            |source, values| match *source {
                Source::Q => gather(children, values, Node::q),
                Source::Visits => gather(children, values, |child| child.visits as f32),
                Source::Prior => gather(children, values, Node::prior),
                Source::StaticQ => gather(children, values, Node::static_q),
                Source::MinimaxQ => gather(children, values, Node::minimax_q),
                Source::ParentVisits => values.fill(parent.visits.max(1) as f32),
                Source::Moves => values.fill(children.len() as f32),
                Source::Depth => values.fill((descent.path.len() - 1) as f32),
                Source::Statistic(index, name) => {
                    statistics.values(index, name, descent, &tree.nodes, values);
                }
            },
        );
        if let Some(index) = first_greatest(values).filter(|&index| !is_avoided(&children[index])) {
            return Ok(index);
        }
        // What follows is seldom needed: there are few children, the greatest is to be avoided, or a
        // value is NaN.
        let (mut best, mut best_value) = (None, f32::NEG_INFINITY);
        for (index, (&value, child)) in values.iter().zip(children).enumerate() {
            if value <= best_value || is_avoided(child) {
                continue;
            }
            if value.is_nan() {
                return Err(not_a_number(rule, registers, descent, index, child));
            }
            (best, best_value) = (Some(index), value);
        }
        Ok(best.or_else(|| children.iter().position(|child| !is_avoided(child))).unwrap_or(0))
    }
}

/// The index of the greatest value, unless one is NaN or there are too few to compare eight at once.
#[inline(always)]
fn first_greatest(values: &[f32]) -> Option<usize> {
    // The last eight may overlap those before, which changes no maximum.
    let mut greatest = *values.last_chunk::<8>()?;
    let mut has_nan = greatest.map(f32::is_nan);
    for chunk in values.as_chunks::<8>().0 {
        for lane in 0..8 {
            has_nan[lane] |= chunk[lane].is_nan();
            greatest[lane] =
                if chunk[lane] > greatest[lane] { chunk[lane] } else { greatest[lane] };
        }
    }
    if has_nan != [false; 8] {
        return None;
    }
    let greatest = greatest.into_iter().fold(f32::NEG_INFINITY, |a, b| if b > a { b } else { a });
    values.iter().position(|&value| value == greatest)
}

#[inline(always)]
fn gather(children: &[Node], values: &mut [f32], field: impl Fn(&Node) -> f32) {
    for (value, child) in values.iter_mut().zip(children) {
        *value = field(child);
    }
}

#[cold]
fn not_a_number(
    rule: &Rule,
    registers: &Registers,
    descent: &Descent,
    index: usize,
    child: &Node,
) -> AgentError {
    let inputs = rule.program.inputs_in(registers, index);
    let inputs = inputs.map(|(source, value)| format!(", {} = {value}", source.name()));
    AgentError::Failed(format!(
        "the formula {} gave NaN for {} in {}{}; look for 0/0, 0 times infinity, or the root or \
         logarithm of a negative number, and guard against it as in max(n, 1)",
        rule.formula.text(),
        child.mv,
        descent.position,
        String::from_iter(inputs),
    ))
}
