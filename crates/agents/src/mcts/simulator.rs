//! Simulations: select, expand, play out, back up.

use std::collections::VecDeque;

use loa_core::{Game, Move, Position, fast::Cpu};

use super::{
    backup::back_up,
    descent::{Descent, Simulation},
    evaluator::{Leaf, Oracle},
    expansion::Expander,
    node::{NodeId, Proof},
    plan::{Plan, Priors, Workspace},
    playout::{Cursor, Referee},
    selection::{FormulaSelection, by_upper_bound},
    tree::{ROOT, Tree},
    virtual_loss::VirtualLosses,
};
use crate::{AgentError, Rng, budget::Budget};

/// One search's simulations.
pub(super) struct Simulator<'a, C, O> {
    pub(super) cpu: C,
    pub(super) plan: &'a Plan,
    pub(super) game: &'a Game,
    pub(super) oracle: &'a mut O,
    pub(super) tree: &'a mut Tree,
    pub(super) workspace: &'a mut Workspace,
    pub(super) rng: &'a mut Rng,
    pub(super) budget: Budget<'a>,
    pub(super) descent: Descent,
    /// The root's children that the root policy wants visited next.
    pub(super) planned: VecDeque<usize>,
}

impl<C: Cpu, O: Oracle> Simulator<'_, C, O> {
    /// Runs one simulation, for which the budget has been spent.
    #[inline(always)]
    pub(super) fn simulate(&mut self) -> Result<(), AgentError> {
        let first_child = self.planned.pop_front();
        self.descend(first_child, &[])?;
        self.finish()
    }

    /// Gathers up to `leaves` leaves, has them evaluated together, and then finishes each
    /// simulation as if it ran alone. The budget has been spent for the first.
    #[inline(never)]
    pub(super) fn simulate_batch(&mut self) -> Result<(), AgentError> {
        let cpu = self.cpu;
        cpu.enter(
            #[inline(always)]
            || {
                let batch = self.gather()?;
                if O::TAKES_BATCHES {
                    let wanted = batch.iter().flat_map(|descent| self.evaluations_for(descent));
                    let wanted = wanted.collect();
                    self.oracle.prefetch(wanted)?;
                }
                for descent in batch {
                    self.descent = descent;
                    self.finish()?;
                }
                Ok(())
            },
        )
    }

    #[inline(always)]
    fn gather(&mut self) -> Result<Vec<Descent>, AgentError> {
        let leaves = self.plan.options.leaves;
        let wanted = if self.planned.is_empty() { leaves } else { self.planned.len().min(leaves) };
        let (mut batch, mut waiting) = (Vec::with_capacity(wanted), Vec::with_capacity(wanted));
        let (mut losses, mut collisions) = (VirtualLosses::default(), 0);
        while batch.len() < wanted && collisions < wanted {
            self.descend(self.planned.front().copied(), &waiting)?;
            let leaf = self.descent.node();
            if waiting.contains(&leaf) {
                // Its path takes a further loss, so that the next descent is likelier to part from it.
                collisions += 1;
            } else if batch.is_empty() || self.budget.spend() {
                self.planned.pop_front();
                batch.push(self.descent.clone());
                if self.tree.nodes[leaf.0].proof == Proof::Open {
                    waiting.push(leaf);
                }
            } else {
                break;
            }
            losses.add(self.tree, &self.descent.path);
        }
        losses.remove_all(self.tree);
        Ok(batch)
    }

    /// What finishing a descent will ask the evaluator, apart from any playout.
    fn evaluations_for(&self, descent: &Descent) -> Vec<Leaf> {
        let (position, expansion) = (&descent.position, &self.plan.expansion);
        if self.tree.nodes[descent.node().0].proof != Proof::Open {
            return Vec::new();
        }
        let moves = position.moves();
        let moves = if moves.is_empty() { &[Move::PASS] } else { &*moves };
        let child = |&mv: &Move| {
            let child = position.after(self.cpu, mv);
            let outcome =
                self.game.rules().judge(self.cpu, &child, mv, &[], descent.plies_left - 1);
            outcome.is_none().then(|| Leaf::new(&child, &[]))
        };
        match expansion.priors {
            Priors::FromPolicy => vec![Leaf::new(position, moves)],
            Priors::FromChildren if expansion.is_lazy => vec![Leaf::new(position, moves)],
            Priors::FromChildren if expansion.is_at_once => {
                moves.iter().filter_map(child).collect()
            }
            _ if self.plan.options.cutoff == 0 => vec![Leaf::new(position, &[])],
            _ => Vec::new(),
        }
    }

    /// Goes from the root to a leaf, or to a node that is proven or is `waiting` for its result.
    #[inline(always)]
    fn descend(
        &mut self,
        mut first_child: Option<usize>,
        waiting: &[NodeId],
    ) -> Result<(), AgentError> {
        self.descent.return_to_root(self.game);
        let mut index = ROOT;
        loop {
            let node = self.tree.nodes[index];
            if node.proof != Proof::Open {
                return Ok(());
            }
            if !node.is_expanded() {
                // Plain UCT expands a leaf at its second visit, and goes on into a child.
                let is_due = !self.plan.expansion.is_at_once
                    && (self.descent.is_at_root() || node.visits > 0)
                    && !waiting.contains(&NodeId(index));
                if !(is_due && self.tree.make_room()) {
                    return Ok(());
                }
                self.expander().expand()?;
                continue;
            }
            let child = match first_child {
                Some(child) => node.children().start + child,
                None => node.children().start + self.select(index)?,
            };
            if self.tree.nodes[child].is_estimated() {
                // Its true evaluation may send the descent elsewhere.
                self.expander().evaluate_late(child)?;
                continue;
            }
            (index, first_child) = (child, None);
            self.descent.step(self.cpu, self.game.rules(), self.tree, index);
        }
    }

    #[inline(always)]
    fn select(&mut self, parent: usize) -> Result<usize, AgentError> {
        let (Some(rule), Some(registers)) = (&self.plan.rule, &mut self.workspace.registers) else {
            return Ok(by_upper_bound(&self.plan.options, self.tree, parent));
        };
        let selection = FormulaSelection {
            rule,
            registers,
            statistics: &mut self.workspace.statistics,
            tree: self.tree,
            descent: &self.descent,
            avoids_losses: self.plan.options.solver,
        };
        selection.select(self.cpu)
    }

    #[inline(always)]
    fn expander(&mut self) -> Expander<'_, C, O> {
        Expander {
            cpu: self.cpu,
            plan: self.plan,
            rules: self.game.rules(),
            oracle: self.oracle,
            tree: self.tree,
            rng: self.rng,
            descent: &mut self.descent,
        }
    }

    /// Finds the result at the end of the descent, and backs it up.
    #[inline(always)]
    fn finish(&mut self) -> Result<(), AgentError> {
        let leaf = self.descent.node().0;
        let is_open = self.tree.nodes[leaf].proof == Proof::Open;
        if is_open && self.plan.expansion.is_at_once && self.tree.make_room() {
            self.expander().expand()?;
        }
        if self.plan.keeps_moves {
            let moves = self.descent.path[1..].iter().map(|node| self.tree.nodes[node.0].mv);
            self.workspace.moves.clear();
            self.workspace.moves.extend(moves);
        }
        // This result is for the side that moved into the leaf.
        let node = &self.tree.nodes[leaf];
        let result = match node.proof.result() {
            Some(result) => result,
            None if self.plan.options.cutoff == 0 && node.is_expanded() => node.minimax,
            None => 1.0 - self.play_out()?,
        };
        back_up(self.plan, self.tree, &self.descent.path, result);
        if self.plan.keeps_moves {
            self.tell_parts(result);
        }
        Ok(())
    }

    /// The result for the side to move at the leaf.
    #[inline(never)]
    fn play_out(&mut self) -> Result<f32, AgentError> {
        let (cpu, plan, oracle) = (self.cpu, self.plan, &mut *self.oracle);
        let mut evaluate = |position: &Position| {
            cpu.enter(
                #[inline(always)]
                || oracle.value_and_policy(cpu, position, &[], &mut []),
            )
        };
        let Workspace { moves, playout, .. } = self.workspace;
        let moves = plan.keeps_moves.then_some(moves);
        let start = &self.descent.position;
        let mut cursor = Cursor::new(start, self.game.rules(), self.rng, &mut evaluate, moves);
        let referee = Referee {
            options: &plan.options,
            scales: &plan.scales,
            budget: &self.budget,
            plies_left: self.descent.plies_left,
            draws_for_epsilon: plan.options.epsilon > 0.0 || plan.has_default_playout(),
        };
        referee.play_out(&mut **playout, &mut cursor)
    }

    /// Shows the statistics and the playout policy the simulation that has just been backed up.
    #[inline(never)]
    fn tell_parts(&mut self, result: f32) {
        let first_mover = self.game.turn();
        let is_first_movers = self.descent.position.turn() != first_mover;
        let simulation = Simulation {
            path: &self.descent.path,
            moves: &self.workspace.moves,
            first_mover,
            first_movers_result: if is_first_movers { result } else { 1.0 - result },
        };
        self.workspace.statistics.back_up(&simulation, &self.tree.nodes);
        self.workspace.playout.learn(&simulation);
    }
}
