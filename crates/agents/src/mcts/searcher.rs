//! One game's player: its tree, and the choice of a move from it.

use std::{collections::VecDeque, sync::Arc};

use loa_core::{Game, Move, fast::Cpu, with_cpu};

use super::{
    descent::Descent,
    evaluator::Oracle,
    node::{Node, Proof},
    noise::{add_noise, draw_child},
    options::Options,
    plan::{Plan, Workspace},
    root::Root,
    simulator::Simulator,
    tree::{ROOT, Tree},
};
use crate::{Agent, AgentError, Choice, Limits, Rng, Score, budget::Budget, eval::points_for};

pub(super) struct Searcher<O> {
    oracle: O,
    plan: Arc<Plan>,
    tree: Tree,
    workspace: Workspace,
    /// The game whose position is the tree's root.
    searched: Option<Game>,
    rng: Rng,
}

impl<O: Oracle> Searcher<O> {
    pub(super) fn new(oracle: O, plan: Arc<Plan>, rng: Rng) -> Self {
        let workspace = plan.workspace();
        let tree = Tree::new(plan.options.memory, workspace.statistics.bytes_per_node());
        Self { oracle, plan, tree, workspace, searched: None, rng }
    }

    fn move_root(&mut self, game: &Game, budget: &Budget) {
        let same_game = |old: &Game| (old.start(), old.rules()) == (game.start(), game.rules());
        let earlier = self.searched.take().filter(same_game);
        let statistics = &mut self.workspace.statistics;
        statistics.resize(self.tree.nodes.len());
        match earlier.and_then(|old| game.moves().strip_prefix(old.moves())) {
            Some(since) if statistics.is_empty() => self.tree.advance(since, budget, |_, _| {}),
            Some(since) => self.tree.advance(since, budget, |old, new| statistics.swap(old, new)),
            None => self.tree.clear(),
        }
        let is_kept = self.tree.nodes[ROOT].is_expanded();
        statistics.resize(if is_kept { self.tree.nodes.len() } else { 0 });
        self.searched = self.plan.options.reuse.then(|| game.clone());
    }

    #[inline(always)]
    fn search<C: Cpu>(
        &mut self,
        cpu: C,
        game: &Game,
        limits: &Limits,
        budget: Budget,
    ) -> Result<Choice, AgentError> {
        let simulator = Simulator {
            cpu,
            plan: &self.plan,
            game,
            oracle: &mut self.oracle,
            tree: &mut self.tree,
            workspace: &mut self.workspace,
            rng: &mut self.rng,
            budget,
            descent: Descent::new(game),
            planned: VecDeque::new(),
        };
        let best = Search { simulator, limits, has_begun: false }.run()?;
        Ok(self.with_temperature(game, best))
    }

    /// The move may change. The score stays the best move's, which is the position's value.
    fn with_temperature(&mut self, game: &Game, best: Choice) -> Choice {
        let Options { temperature, temperature_plies, .. } = self.plan.options;
        let is_proven = !matches!(best.score, Some(Score::Points(_)));
        if temperature == 0.0 || game.moves().len() >= temperature_plies || is_proven {
            return best;
        }
        let children = self.tree.children(ROOT);
        match draw_child(children, temperature, &mut self.rng).map(|child| children[child].mv) {
            Some(mv) if mv != best.mv => {
                Choice { mv, is_exploratory: true, best: Some(best.mv), line: vec![mv], ..best }
            }
            _ => best,
        }
    }
}

impl<O: Oracle> Agent for Searcher<O> {
    fn choose(&mut self, game: &Game, limits: &Limits) -> Result<Choice, AgentError> {
        crate::agent::check_unfinished(game)?;
        let plays_slowly = self.plan.options.cutoff > 0 && self.plan.options.epsilon < 1.0;
        let budget = Budget::new(limits, if plays_slowly { 1 } else { 8 });
        self.move_root(game, &budget);
        self.tree.reserve(limits.nodes.unwrap_or(u64::MAX));
        self.workspace.statistics.begin_search(game.position());
        self.workspace.playout.begin_search(game.position());
        let choice = with_cpu!(|cpu| self.search(cpu, game, limits, budget));
        // A failure leaves a node half expanded.
        let choice = choice.inspect_err(|_| self.searched = None)?;
        // A smaller tree than was asked for would play other moves on this machine than on others.
        match std::mem::take(&mut self.tree.is_starved) {
            true => Err(AgentError::out_of_memory("memory", self.plan.options.memory)),
            false => Ok(choice),
        }
    }
}

/// The search for one move.
struct Search<'a, C, O> {
    simulator: Simulator<'a, C, O>,
    limits: &'a Limits,
    /// Whether the root policy has begun, which it does once the root has children.
    has_begun: bool,
}

impl<C: Cpu, O: Oracle> Search<'_, C, O> {
    #[inline(always)]
    fn run(mut self) -> Result<Choice, AgentError> {
        while self.simulator.tree.nodes[ROOT].proof == Proof::Open
            && !self.simulator.tree.is_starved
            && self.simulator.budget.spend()
        {
            let before = self.simulator.budget.spent() - 1;
            if !self.has_begun && self.simulator.tree.nodes[ROOT].is_expanded() {
                self.add_noise();
                self.begin(before);
            }
            if self.has_begun && self.simulator.planned.is_empty() {
                self.plan_visits()?;
            }
            if self.has_begun && self.simulator.plan.options.leaves > 1 {
                self.simulator.simulate_batch()?;
            } else {
                self.simulator.simulate()?;
            }
            let spent = self.simulator.budget.spent();
            let has_passed_multiple_of = |count: u64| before / count != spent / count;
            if self.limits.clock.is_some()
                && has_passed_multiple_of(32)
                && self.is_past_soft_limit()
            {
                break;
            }
            // Someone who watches the tree should not wait long for the first sight of it.
            let has_doubled = before.leading_zeros() != spent.leading_zeros();
            let is_early_sight = self.limits.tree_depth > 0 && spent >= 64 && has_doubled;
            if has_passed_multiple_of(1 << 16) || is_early_sight {
                let choice = self.choice()?;
                self.limits.report(|| choice);
            }
        }
        self.choice()
    }

    fn add_noise(&mut self) {
        let Simulator { plan, tree, rng, .. } = &mut self.simulator;
        if plan.options.noise > 0.0 {
            add_noise(tree.children_mut(ROOT), plan.options.noise, plan.options.noise_alpha, rng);
        }
    }

    fn begin(&mut self, simulations_done: u64) {
        let Simulator { tree, workspace, rng, game, .. } = &mut self.simulator;
        let left = self.limits.nodes.map(|nodes| nodes - simulations_done);
        workspace.root_policy.begin_search(&Root::of(tree, game), left, rng);
        self.has_begun = true;
    }

    #[inline(always)]
    fn plan_visits(&mut self) -> Result<(), AgentError> {
        let Simulator { plan, tree, workspace, planned, game, .. } = &mut self.simulator;
        let root = Root::of(tree, game);
        for child in workspace.root_policy.next_visits(&root, plan.options.leaves) {
            planned.push_back(root.checked(child)?);
        }
        Ok(())
    }

    /// The more of the visits the best move has, the less time it needs.
    fn is_past_soft_limit(&self) -> bool {
        let Simulator { tree, budget, .. } = &self.simulator;
        tree.best_child(ROOT).is_some_and(|best| {
            let (best, root) = (&tree.nodes[best], &tree.nodes[ROOT]);
            let share = (f64::from(best.visits) / f64::from(root.visits.max(1))).min(1.0);
            budget.is_past_soft_limit(2.0 - 1.7 * share, || f64::from(best.mean).clamp(0.0, 1.0))
        })
    }

    #[inline(never)]
    fn choice(&mut self) -> Result<Choice, AgentError> {
        let Some(robust) = self.simulator.tree.best_child(ROOT) else {
            return Ok(self.simulator.game.legal_moves()[0].into());
        };
        if !self.has_begun {
            self.begin(self.simulator.budget.spent());
        }
        let Simulator { plan, tree, workspace, game, budget, .. } = &self.simulator;
        let (root, family) = (Root::of(tree, game), tree.nodes[ROOT].children());
        let chosen = family.start + root.checked(workspace.root_policy.choose(&root))?;
        // Whatever the root policy says, a proven win is played and a proven loss is avoided.
        let is_won = matches!(tree.nodes[robust].proof, Proof::Win(_));
        let is_settled = is_won || tree.nodes[ROOT].proof != Proof::Open;
        let best = if is_settled || tree.nodes[chosen].is_lost() { robust } else { chosen };
        let mut policy = workspace.root_policy.policy(&root);
        if !policy.is_empty() && is_won {
            policy = family.map(|child| f32::from(child == best)).collect();
        }
        let line = std::iter::successors(Some(best), |&node| tree.best_child(node));
        let line: Vec<Move> = line.map(|node| tree.nodes[node].mv).collect();
        let visited = root.children().iter().filter(|node| node.visits > 0);
        Ok(Choice {
            visits: visited.map(|node| (node.mv, node.visits)).collect(),
            policy: root.children().iter().map(Node::mv).zip(policy).collect(),
            children: tree.describe(ROOT, self.limits.tree_depth),
            score: Some(score(&tree.nodes[ROOT], &tree.nodes[best], &plan.options)),
            depth: Some(line.len() as u32),
            nodes: Some(budget.spent()),
            line,
            ..tree.nodes[best].mv.into()
        })
    }
}

fn score(root: &Node, best: &Node, options: &Options) -> Score {
    let is_lost = matches!(root.proof, Proof::Win(_));
    let value = best.mean + options.minimax * (best.minimax - best.mean);
    match best.proof {
        Proof::Win(plies) => Score::WinIn(u32::from(plies) + 1),
        Proof::Loss(plies) if is_lost => Score::LossIn(u32::from(plies) + 1),
        _ => Score::Points(points_for(value.into())),
    }
}
