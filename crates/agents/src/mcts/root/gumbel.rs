//! Sequential halving with Gumbel noise (Danihelka et al. 2022, algorithm 2).
//!
//! The simulations are split among phases. Each phase visits its candidates in rounds, once each a
//! round, and the better half goes on. The candidates are those that were visited in the last round.

use rand::Rng as _;

use super::interface::{Root, RootPolicy};
use crate::{
    ConfigError, Param, Rng, Settings,
    mcts::improved_policy::{Sigma, prior_of},
    parameters,
};

parameters! {
    struct Options {
        /// The moves that Gumbel's sequential halving starts with
        candidates: usize = Param::integer(16, 1..=256).step(4.0),
        /// The scale of the Gumbel noise on the root's logits; 0 takes the likeliest moves
        gumbel_noise: f32 = Param::number(1.0, 0.0..=10.0).step(0.2),
    }
}

/// With only a time limit, halving is repeated: first over this many simulations, then twice as many.
const FIRST_BUDGET: u64 = 64;

#[derive(Clone)]
pub(in crate::mcts) struct Gumbel {
    options: Options,
    sigma: Sigma,
    /// Each child's logit, with its noise.
    logits: Vec<f32>,
    halving: Halving,
    /// The winner of the last halving that was finished, if this is not the first.
    champion: Option<usize>,
}

#[derive(Clone, Default)]
struct Halving {
    budget: u64,
    spent: u64,
    phases: u64,
    candidates: usize,
    round: u32,
    rounds_left_in_phase: u64,
    visits_left_in_round: usize,
    /// Each child's visits in this halving.
    visits: Vec<u32>,
}

impl Halving {
    fn new(budget: u64, candidates: usize, children: usize) -> Self {
        let candidates = candidates.min(children);
        let phases = candidates.next_power_of_two().ilog2().max(1).into();
        let mut halving = Self { budget, phases, visits: vec![0; children], ..Self::default() };
        halving.begin_phase(candidates);
        halving
    }

    fn begin_phase(&mut self, candidates: usize) {
        (self.candidates, self.visits_left_in_round) = (candidates, candidates);
        self.rounds_left_in_phase = (self.budget / (self.phases * candidates as u64)).max(1);
    }

    /// Counts a visit, and says whether it ends a phase.
    fn count(&mut self, child: usize) -> bool {
        self.visits[child] += 1;
        self.spent += 1;
        self.visits_left_in_round -= 1;
        if self.visits_left_in_round > 0 {
            return false;
        }
        self.round += 1;
        self.rounds_left_in_phase -= 1;
        self.visits_left_in_round = self.candidates;
        let ends_phase = self.rounds_left_in_phase == 0;
        if ends_phase {
            self.begin_phase((self.candidates / 2).max(2).min(self.candidates));
        }
        ends_phase
    }
}

impl Gumbel {
    pub(in crate::mcts) fn params() -> Vec<Param> {
        [Options::params(), Sigma::params()].concat()
    }

    pub(in crate::mcts) fn read(settings: &Settings) -> Result<Self, ConfigError> {
        let (options, sigma) = (Options::read(settings)?, Sigma::read(settings)?);
        Ok(Self { options, sigma, logits: Vec::new(), halving: Halving::default(), champion: None })
    }

    /// Each child's noise, logit and σ of its value, added up.
    fn scores(&self, root: &Root) -> Vec<f32> {
        let mut scores = vec![0.0; self.logits.len()];
        self.sigma.fill(root.evaluation(), root.children(), &mut scores);
        scores.iter_mut().zip(&self.logits).for_each(|(score, logit)| *score += logit);
        scores
    }
}

/// The first of the eligible children with the best score.
fn best_of(scores: &[f32], is_eligible: impl Fn(usize) -> bool) -> usize {
    let eligible = (0..scores.len()).filter(|&child| is_eligible(child));
    eligible
        .reduce(|best, child| if scores[child] > scores[best] { child } else { best })
        .unwrap_or(0)
}

impl RootPolicy for Gumbel {
    const NEEDS_EVALUATIONS: bool = true;

    fn begin_search(&mut self, root: &Root, simulations: Option<u64>, rng: &mut Rng) {
        self.logits = root.children().iter().map(|child| libm::logf(prior_of(child))).collect();
        if self.options.gumbel_noise > 0.0 {
            for logit in &mut self.logits {
                let uniform = rng.random::<f64>().max(f64::MIN_POSITIVE);
                *logit -= self.options.gumbel_noise * libm::log(-libm::log(uniform)) as f32;
            }
        }
        let budget = simulations.unwrap_or(FIRST_BUDGET);
        self.halving = Halving::new(budget, self.options.candidates, self.logits.len());
        self.champion = None;
    }

    fn next_visits(&mut self, root: &Root, most: usize) -> Vec<usize> {
        if self.halving.spent >= self.halving.budget {
            self.champion = Some(self.choose(root));
            let budget = self.halving.budget.saturating_mul(2);
            self.halving = Halving::new(budget, self.options.candidates, self.logits.len());
        }
        let (scores, halving, mut visits) = (self.scores(root), &mut self.halving, Vec::new());
        while visits.len() < most && halving.spent < halving.budget {
            let child = best_of(&scores, |child| halving.visits[child] == halving.round);
            visits.push(child);
            // The next phase's candidates must be chosen by this one's results.
            if halving.count(child) {
                break;
            }
        }
        visits
    }

    fn choose(&self, root: &Root) -> usize {
        let (children, visits) = (root.children(), &self.halving.visits);
        match self.champion.filter(|_| self.halving.spent < self.halving.budget) {
            // In the middle of a halving, only a child that is as well known can unseat it.
            Some(champion) => best_of(&self.scores(root), |child| {
                children[child].visits() >= children[champion].visits()
            }),
            None => {
                let most = visits.iter().max();
                best_of(&self.scores(root), |child| Some(&visits[child]) == most)
            }
        }
    }

    fn policy(&self, root: &Root) -> Vec<f32> {
        let mut policy = vec![0.0; self.logits.len()];
        self.sigma.improve(root.evaluation(), root.children(), &mut policy);
        policy
    }

    fn is_deterministic(&self) -> bool {
        self.options.gumbel_noise == 0.0
    }
}
