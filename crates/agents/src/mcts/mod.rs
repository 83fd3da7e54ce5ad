//! The agent `mcts`.

mod options;
mod playout;
mod simulation;
mod tree;

use std::sync::Arc;

use loa_core::{Game, fast::Cpu, with_cpu};

use self::{
    options::Options,
    simulation::Simulator,
    tree::{Proof, ROOT, Tree},
};
use crate::{
    Agent, AgentError, AgentKind, Choice, ConfigError, Limits, Param, Rng, Score, Settings,
    Spawner,
    budget::Budget,
    eval::{Linear, points_for, weights_param},
    expected_score,
};

const DEFAULT_SIMULATIONS: i64 = 1000;
/// Tables cover evaluations of up to this many points, in steps of `GRAIN`.
const REACH: i32 = 2048;
const GRAIN: i32 = 2;

pub(crate) struct MctsKind;

impl AgentKind for MctsKind {
    fn name(&self) -> &str {
        "mcts"
    }

    fn summary(&self) -> &str {
        "Monte Carlo tree search"
    }

    fn revision(&self) -> u32 {
        1
    }

    fn params(&self) -> Vec<Param> {
        let limits = [Param::nodes(Some(DEFAULT_SIMULATIONS)), Param::movetime(None)];

        limits.into_iter().chain([weights_param()]).chain(Options::params()).collect()
    }

    fn prepare(&self, settings: &Settings) -> Result<Spawner, ConfigError> {
        let shared = Arc::new(Shared::new(settings)?);
        Ok(Spawner::new(move |rng| Mcts {
            tree: Tree::new(shared.options.memory),
            searched: None,
            shared: shared.clone(),
            rng,
        }))
    }

    fn is_deterministic(&self, settings: &Settings) -> bool {
        // Unevaluated children are shuffled, and playouts draw on the seed unless they are greedy.
        Options::read(settings)
            .is_ok_and(|o| o.evaluates_children() && (o.cutoff == 0 || o.epsilon == 0.0))
    }
}

/// What all games with the same settings share.
struct Shared {
    options: Options,
    evaluator: Linear,
    results: Vec<f32>,
    odds: Vec<f32>,
}

impl Shared {
    fn new(settings: &Settings) -> Result<Self, ConfigError> {
        let options = Options::read(settings)?;
        let result =
            |points: i32| expected_score(f64::from(points as f32 * options.sharpness)) as f32;
        let odds = |loss: i32| libm::expf(-loss as f32 / options.prior_temperature).max(1e-6);
        Ok(Self {
            evaluator: Linear::new(&settings.get("weights")?),
            // Only proofs reach 0 and 1.
            results: (-REACH..=REACH)
                .step_by(GRAIN as usize)
                .map(|p| result(p).clamp(1e-5, 1.0 - 1e-5))
                .collect(),
            odds: (0..=REACH).step_by(GRAIN as usize).map(odds).collect(),
            options,
        })
    }

    #[inline(always)]
    fn result_of(&self, points: i32) -> f32 {
        self.results[((points.clamp(-REACH, REACH) + REACH) / GRAIN) as usize]
    }

    /// The prior of a move that evaluates `loss` points below the best, relative to the best's.
    #[inline(always)]
    fn odds_of(&self, loss: i32) -> f32 {
        self.odds[(loss.min(REACH) / GRAIN) as usize]
    }
}

struct Mcts {
    shared: Arc<Shared>,
    tree: Tree,
    /// The game whose position is the tree's root.
    searched: Option<Game>,
    rng: Rng,
}

impl Mcts {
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
    fn search<C: Cpu>(&mut self, cpu: C, game: &Game, limits: &Limits, budget: Budget) -> Choice {
        let shared = &*self.shared;
        let mut simulator = Simulator {
            cpu,
            shared,
            game,
            tree: &mut self.tree,
            rng: &mut self.rng,
            budget,
            path: Vec::new(),
            boards: game.repeatable_boards().to_vec(),
        };
        while simulator.tree.nodes[ROOT].proof == Proof::Open
            && !simulator.tree.is_starved
            && simulator.budget.spend()
        {
            simulator.simulate();
            if simulator.budget.spent().is_multiple_of(1 << 16) {
                limits.report(|| choice(simulator.tree, shared, game, &simulator.budget));
            }
        }
        choice(simulator.tree, shared, game, &simulator.budget)
    }
}

fn choice(tree: &Tree, shared: &Shared, game: &Game, budget: &Budget) -> Choice {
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
        score: Some(score),
        depth: Some(line.len() as u32),
        nodes: Some(budget.spent()),
        line: line.iter().map(|node| node.mv).collect(),
        ..best.mv.into()
    }
}

impl Agent for Mcts {
    fn choose(&mut self, game: &Game, limits: &Limits) -> Result<Choice, AgentError> {
        crate::agent::check_unfinished(game)?;
        let plays_slowly = self.shared.options.cutoff > 0 && self.shared.options.epsilon < 1.0;
        let budget = Budget::new(limits, if plays_slowly { 1 } else { 8 });
        self.move_root(game, &budget);
        self.tree.reserve(limits.nodes.unwrap_or(u64::MAX));
        let choice = with_cpu!(|cpu| self.search(cpu, game, limits, budget));
        // A smaller tree than was asked for would play other moves on this machine than on others.
        match std::mem::take(&mut self.tree.is_starved) {
            true => Err(AgentError::out_of_memory("memory", self.shared.options.memory)),
            false => Ok(choice),
        }
    }
}
