//! The agent `greedy`.

use loa_core::{Game, Move, fast::Cpu, with_cpu};
use rand::Rng as _;

use crate::{
    Agent, AgentError, AgentKind, Choice, ConfigError, Evaluator, Limits, Network, Param, Rng,
    Settings, Spawner,
    eval::{Linear, weights_param},
    parameters,
    value::{self, WIN},
};

parameters! {
    struct Options {
        /// Also avoid moves that let the opponent win in one
        guard: bool = Param::switch(false),
    }
}

pub(crate) struct GreedyKind;

impl AgentKind for GreedyKind {
    fn name(&self) -> &str {
        "greedy"
    }

    fn summary(&self) -> &str {
        "Plays the move with the best evaluation one ply ahead"
    }

    fn revision(&self) -> u32 {
        1
    }

    fn params(&self) -> Vec<Param> {
        [vec![weights_param(), Network::param()], Options::params()].concat()
    }

    fn prepare(&self, settings: &Settings) -> Result<Spawner, ConfigError> {
        let Options { guard } = Options::read(settings)?;
        Ok(match Network::evaluator(settings) {
            Some(network) => spawner(network, guard),
            None => spawner(Linear::new(&settings.get("weights")?), guard),
        })
    }
}

fn spawner(evaluator: impl Evaluator, guard: bool) -> Spawner {
    Spawner::new(move |rng| Greedy { evaluator: evaluator.clone(), guard, rng })
}

struct Greedy<E> {
    evaluator: E,
    guard: bool,
    rng: Rng,
}

impl<E: Evaluator> Greedy<E> {
    #[inline(always)]
    fn value_of<C: Cpu>(&mut self, cpu: C, game: &Game, mv: Move) -> i32 {
        let (rules, child) = (game.rules(), game.position().after(cpu, mv));
        let plies_left = game.plies_left() - 1;
        let earlier = [game.repeatable_boards(), &[game.position().board()]].concat();
        match rules.judge(cpu, &child, mv, &earlier, plies_left) {
            Some(outcome) => value::of_outcome(outcome, game.turn(), 1),
            None if self.guard && child.winning_move(rules).is_some() => 2 - WIN,
            None => -self.evaluator.evaluate_on(cpu, &child),
        }
    }
}

impl<E: Evaluator> Agent for Greedy<E> {
    fn choose(&mut self, game: &Game, _: &Limits) -> Result<Choice, AgentError> {
        crate::agent::check_unfinished(game)?;
        let moves = game.legal_moves();
        let (mut best, mut best_value, mut ties) = (Move::PASS, -WIN, 0_u32);
        for &mv in &moves {
            let value = with_cpu!(|cpu| self.value_of(cpu, game, mv));
            if value > best_value {
                (best_value, ties) = (value, 0);
            }
            if value == best_value {
                ties += 1;
                if self.rng.random_range(0..ties) == 0 {
                    best = mv;
                }
            }
        }
        Ok(Choice {
            score: Some(value::to_score(best_value)),
            depth: Some(1),
            nodes: Some(moves.len() as u64),
            ..best.into()
        })
    }
}
