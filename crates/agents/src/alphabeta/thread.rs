//! What each thread of a search has to itself, and its search of the root.

use loa_core::{Game, with_cpu};

use super::{
    Config, MAX_PLY, correction::Corrections, options::Options, ordering::MoveHistory,
    search::Search, table::Table,
};
use crate::{Choice, Evaluator, Limits, Rng, budget::Budget};

/// What a thread's searches pass on to each other through one game.
pub(super) struct Heuristics {
    pub(super) move_history: Box<MoveHistory>,
    pub(super) corrections: Corrections,
    /// The upper 48 bits of a key over its evaluation.
    pub(super) evaluations: Vec<u64>,
}

impl Heuristics {
    pub(super) fn new(options: &Options) -> Self {
        let cached = if options.evaluation_cache { 1 << 15 } else { 0 };
        Self {
            move_history: MoveHistory::new(),
            corrections: Corrections::new(options.correction_history),
            evaluations: vec![0; cached],
        }
    }
}

pub(super) struct ThreadData<E> {
    pub(super) evaluator: E,
    pub(super) heuristics: Heuristics,
    pub(super) rng: Rng,
    pub(super) is_main: bool,
}

/// What all the threads of one search are given.
#[derive(Clone, Copy)]
pub(super) struct Task<'a> {
    pub(super) game: &'a Game,
    pub(super) limits: &'a Limits,
    pub(super) config: &'a Config,
    pub(super) table: &'a Table,
}

impl<E: Evaluator> ThreadData<E> {
    /// The best move that this thread finds, with the nodes that it alone has searched.
    pub(super) fn search<'a>(&'a mut self, task: Task<'a>, budget: Budget<'a>) -> Choice {
        let Task { game, limits, config, table } = task;
        self.heuristics.move_history.begin_search();
        self.evaluator.reset(game.position());
        with_cpu!(|cpu| {
            let mut search = Search {
                cpu,
                evaluator: &mut self.evaluator,
                options: &config.options,
                policy: config.policy.as_ref(),
                reductions: &config.reductions,
                table,
                heuristics: &mut self.heuristics,
                is_main: self.is_main,
                budget,
                rules: *game.rules(),
                plies_left: game.plies_left() as usize,
                boards: game.repeatable_boards().to_vec(),
                extension_limit: 0,
                unrefuted_move: None,
                null_moves: 0,
                lines: vec![Default::default(); MAX_PLY],
            };
            let choice = search.deepen(game, limits, &mut self.rng);
            search.budget.finish();
            Choice { nodes: Some(search.budget.spent()), ..choice }
        })
    }
}
