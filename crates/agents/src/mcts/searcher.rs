//! One game's player: its tree, and the choice of a move from it.

use std::sync::Arc;

use loa_core::{Game, fast::Cpu, with_cpu};

use super::{
    evaluator::Oracle,
    noise::{add_noise, draw_child},
    options::Options,
    simulation::Simulator,
    tree::{Proof, ROOT, Tree},
};
use crate::{
    Agent, AgentError, Choice, ConfigError, Limits, Rng, Score, Settings, budget::Budget,
    eval::points_for, expected_score,
};

/// Tables cover evaluations of up to this many points, in steps of `GRAIN`.
const REACH: i32 = 2048;
const GRAIN: i32 = 2;
/// The same for logits, which are divided into this many steps.
const LOGIT_REACH: f32 = 14.0;
const LOGIT_STEPS: f32 = 64.0;

/// What all games with the same settings share.
pub(super) struct Shared {
    pub(super) options: Options,
    results: Vec<f32>,
    odds: Vec<f32>,
    policy_odds: Vec<f32>,
}

impl Shared {
    pub(super) fn new(settings: &Settings) -> Result<Self, ConfigError> {
        let options = Options::read(settings)?;
        if let Some(key) = [("policy", options.policy), ("noise", options.noise > 0.0)]
            .into_iter()
            .find_map(|(key, is_on)| (is_on && !options.priors).then_some(key))
        {
            return Err(
                ConfigError::new(format!("{key} acts on priors, so it needs priors=true")).at(key)
            );
        }
        let result =
            |points: i32| expected_score(f64::from(points as f32 * options.sharpness)) as f32;
        let odds = |loss: i32| libm::expf(-loss as f32 / options.prior_temperature).max(1e-6);
        Ok(Self {
            // Only proofs reach 0 and 1.
            results: (-REACH..=REACH)
                .step_by(GRAIN as usize)
                .map(|p| result(p).clamp(1e-5, 1.0 - 1e-5))
                .collect(),
            odds: (0..=REACH).step_by(GRAIN as usize).map(odds).collect(),
            policy_odds: (0..=(LOGIT_REACH * LOGIT_STEPS) as u32)
                .map(|step| libm::expf(-(step as f32) / LOGIT_STEPS))
                .collect(),
            options,
        })
    }

    #[inline(always)]
    pub(super) fn result_of(&self, points: i32) -> f32 {
        self.results[((points.clamp(-REACH, REACH) + REACH) / GRAIN) as usize]
    }

    /// The prior of a move that evaluates `loss` points below the best, relative to the best's.
    #[inline(always)]
    pub(super) fn odds_of(&self, loss: i32) -> f32 {
        self.odds[(loss.min(REACH) / GRAIN) as usize]
    }

    /// The same for a move whose logit is `deficit` below the best.
    #[inline(always)]
    pub(super) fn policy_odds_of(&self, deficit: f32) -> f32 {
        let deficit = (deficit / self.options.policy_temperature).min(LOGIT_REACH);
        self.policy_odds[(deficit * LOGIT_STEPS + 0.5) as usize]
    }
}

pub(super) struct Searcher<O> {
    oracle: O,
    shared: Arc<Shared>,
    tree: Tree,
    /// The game whose position is the tree's root.
    searched: Option<Game>,
    rng: Rng,
}

impl<O: Oracle> Searcher<O> {
    pub(super) fn new(oracle: O, shared: Arc<Shared>, rng: Rng) -> Self {
        Self { oracle, tree: Tree::new(shared.options.memory), searched: None, shared, rng }
    }

    fn move_root(&mut self, game: &Game, budget: &Budget) {
        let same_game = |old: &Game| (old.start(), old.rules()) == (game.start(), game.rules());
        let earlier = self.searched.take().filter(same_game);
        match earlier.and_then(|old| game.moves().strip_prefix(old.moves())) {
            Some(since) => self.tree.advance(since, budget),
            None => self.tree.clear(),
        }
        self.searched = self.shared.options.reuse.then(|| game.clone());
    }

    #[inline(always)]
    fn search<C: Cpu>(
        &mut self,
        cpu: C,
        game: &Game,
        limits: &Limits,
        budget: Budget,
    ) -> Result<Choice, AgentError> {
        let shared = &*self.shared;
        let mut simulator = Simulator {
            cpu,
            shared,
            oracle: &mut self.oracle,
            game,
            tree: &mut self.tree,
            rng: &mut self.rng,
            budget,
            path: Vec::new(),
            boards: game.repeatable_boards().to_vec(),
        };
        let mut wants_noise = shared.options.noise > 0.0;
        while simulator.tree.nodes[ROOT].proof == Proof::Open
            && !simulator.tree.is_starved
            && simulator.budget.spend()
        {
            if wants_noise && simulator.tree.nodes[ROOT].is_expanded() {
                let (family, Options { noise, noise_alpha, .. }) =
                    (simulator.tree.nodes[ROOT].children(), &shared.options);
                add_noise(&mut simulator.tree.nodes[family], *noise, *noise_alpha, simulator.rng);
                wants_noise = false;
            }
            simulator.simulate()?;
            if limits.clock.is_some()
                && simulator.budget.spent().is_multiple_of(32)
                && is_past_soft_limit(simulator.tree, &simulator.budget)
            {
                break;
            }
            // Someone who watches the tree should not wait long for the first sight of it.
            let spent = simulator.budget.spent();
            let is_early_sight = limits.tree_depth > 0 && spent >= 64 && spent.is_power_of_two();
            if spent.is_multiple_of(1 << 16) || is_early_sight {
                limits.report(|| choice(simulator.tree, shared, game, limits, &simulator.budget));
            }
        }
        let best = choice(simulator.tree, shared, game, limits, &simulator.budget);
        Ok(self.with_temperature(game, best))
    }

    /// The move may change. The score stays the best move's, which is the position's value.
    fn with_temperature(&mut self, game: &Game, best: Choice) -> Choice {
        let Options { temperature, temperature_plies, .. } = self.shared.options;
        let is_proven = !matches!(best.score, Some(Score::Points(_)));
        if temperature == 0.0 || game.moves().len() >= temperature_plies || is_proven {
            return best;
        }
        let children = &self.tree.nodes[self.tree.nodes[ROOT].children()];
        match draw_child(children, temperature, &mut self.rng).map(|child| children[child].mv) {
            Some(mv) if mv != best.mv => {
                Choice { mv, is_exploratory: true, best: Some(best.mv), line: vec![mv], ..best }
            }
            _ => best,
        }
    }
}

/// The more of the visits the best move has, the less time it needs.
fn is_past_soft_limit(tree: &Tree, budget: &Budget) -> bool {
    tree.best_child(ROOT).is_some_and(|best| {
        let (best, root) = (&tree.nodes[best], &tree.nodes[ROOT]);
        let doubt = 2.0 - 1.7 * (f64::from(best.visits) / f64::from(root.visits.max(1))).min(1.0);
        budget.is_past_soft_limit(doubt, || f64::from(best.mean).clamp(0.0, 1.0))
    })
}

fn choice(tree: &Tree, shared: &Shared, game: &Game, limits: &Limits, budget: &Budget) -> Choice {
    let line = std::iter::successors(tree.best_child(ROOT), |&node| tree.best_child(node));
    let line: Vec<_> = line.map(|index| tree.nodes[index]).collect();
    let Some(best) = line.first() else { return game.legal_moves()[0].into() };
    let is_lost = matches!(tree.nodes[ROOT].proof, Proof::Win(_));
    let value = best.mean + shared.options.minimax * (best.minimax - best.mean);
    let score = match best.proof {
        Proof::Win(plies) => Score::WinIn(u32::from(plies) + 1),
        Proof::Loss(plies) if is_lost => Score::LossIn(u32::from(plies) + 1),
        _ => Score::Points(points_for(value.into())),
    };
    let visited = tree.nodes[tree.nodes[ROOT].children()].iter().filter(|node| node.visits > 0);
    Choice {
        visits: visited.map(|node| (node.mv, node.visits)).collect(),
        children: tree.describe(ROOT, limits.tree_depth),
        score: Some(score),
        depth: Some(line.len() as u32),
        nodes: Some(budget.spent()),
        line: line.iter().map(|node| node.mv).collect(),
        ..best.mv.into()
    }
}

impl<O: Oracle> Agent for Searcher<O> {
    fn choose(&mut self, game: &Game, limits: &Limits) -> Result<Choice, AgentError> {
        crate::agent::check_unfinished(game)?;
        let plays_slowly = self.shared.options.cutoff > 0 && self.shared.options.epsilon < 1.0;
        let budget = Budget::new(limits, if plays_slowly { 1 } else { 8 });
        self.move_root(game, &budget);
        self.tree.reserve(limits.nodes.unwrap_or(u64::MAX));
        let choice = with_cpu!(|cpu| self.search(cpu, game, limits, budget));
        // A failure leaves a node half expanded.
        let choice = choice.inspect_err(|_| self.searched = None)?;
        // A smaller tree than was asked for would play other moves on this machine than on others.
        match std::mem::take(&mut self.tree.is_starved) {
            true => Err(AgentError::out_of_memory("memory", self.shared.options.memory)),
            false => Ok(choice),
        }
    }
}
