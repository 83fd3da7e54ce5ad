//! The evaluation that gives new nodes their first numbers.

use loa_agents::{Evaluator, Linear};
use loa_core::{Move, Position, fast::Cpu};
use loa_network::Activations;

/// ln 10 / 400.
const LOGITS_IN_POINT: f32 = 0.005_756_463;
/// The cache holds about as many evaluations as fit beside the network in a core's own cache.
const CACHED: usize = 1 << 15;

#[derive(Clone)]
pub(crate) enum Evaluation {
    Network(Box<Activations>),
    Linear(Box<Linear>),
}

impl Evaluation {
    pub(crate) fn points(&mut self, position: &Position) -> i32 {
        match self {
            Self::Network(network) => network.evaluate(position),
            Self::Linear(linear) => linear.evaluate(position),
        }
    }
}

pub(super) struct Guide {
    evaluation: Evaluation,
    /// The upper 48 bits of a position's key over its evaluation.
    cache: Vec<u64>,
    moves: Vec<Move>,
    /// For each move, if they are guessed from the policy.
    guesses: Vec<f32>,
}

impl Guide {
    pub(super) fn new(evaluation: &Evaluation) -> Self {
        Self {
            evaluation: evaluation.clone(),
            cache: Vec::new(),
            moves: Vec::new(),
            guesses: Vec::new(),
        }
    }

    /// Prepares to give the [`logit`](Self::logit) of each of a position's moves.
    ///
    /// With a `policy_weight`, a network evaluates only the position itself. Each move is then taken
    /// to lose that weight in log-odds for each unit by which its policy trails the best move's.
    #[inline(always)]
    pub(super) fn begin<C: Cpu>(
        &mut self,
        cpu: C,
        position: &Position,
        moves: impl Iterator<Item = Move>,
        policy_weight: Option<f32>,
    ) {
        self.moves.clear();
        self.moves.extend(moves);
        self.guesses.clear();
        if let (Evaluation::Network(network), Some(weight)) = (&mut self.evaluation, policy_weight)
        {
            let own = network.value(cpu, position) as f32 * LOGITS_IN_POINT;
            self.guesses.resize(self.moves.len(), 0.0);
            network.policy(cpu, position, &self.moves, &mut self.guesses);
            let best =
                self.guesses.iter().fold(f32::MIN, |best, &it| if it > best { it } else { best });
            self.guesses.iter_mut().for_each(|logit| *logit = weight * (best - *logit) - own);
        }
    }

    /// The log-odds that the other side wins after one of those moves.
    #[inline(always)]
    pub(super) fn logit<C: Cpu>(&mut self, cpu: C, position: &Position, index: usize) -> f32 {
        if let Some(&guess) = self.guesses.get(index) {
            return guess;
        }
        let position = position.after(cpu, self.moves[index]);
        let key = position.key();
        self.cache.resize(CACHED, 0);
        let cached = &mut self.cache[key as usize % CACHED];
        if (*cached ^ key) >> 16 != 0 {
            let points = match &mut self.evaluation {
                Evaluation::Network(network) => network.value(cpu, &position),
                Evaluation::Linear(linear) => linear.evaluate_on(cpu, &position),
            };
            *cached = key & !0xffff | u64::from(points.clamp(-20_000, 20_000) as u16);
        }
        f32::from(*cached as i16) * LOGITS_IN_POINT
    }
}
