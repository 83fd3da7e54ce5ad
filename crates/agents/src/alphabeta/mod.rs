//! The agent `alphabeta`.

mod correction;
mod deepening;
mod moves;
mod options;
mod ordering;
mod pruning;
mod search;
mod table;

use std::sync::Arc;

use loa_core::{Game, Rules, with_cpu};

use self::{
    correction::Corrections,
    options::{Options, PolicyOptions},
    ordering::MoveHistory,
    search::Search,
    table::Table,
};
use crate::{
    Agent, AgentError, AgentKind, Choice, ConfigError, Evaluator, Limits, Network, Param, Rng,
    Settings, Spawner,
    budget::Budget,
    eval::{Linear, weights_param},
};

const REVISION: u32 = 1;
const MAX_PLY: usize = 100;
const DEFAULT_NODES: i64 = 20_000;

type Prepare = dyn Fn(&Settings) -> Result<Spawner, ConfigError> + Send + Sync;

/// Alpha-beta search as an agent kind, over any [`Evaluator`].
pub struct AlphaBeta {
    name: String,
    summary: String,
    revision: u32,
    params: Vec<Param>,
    prepare: Box<Prepare>,
}

impl AlphaBeta {
    /// A kind with all of `alphabeta`'s search, over the evaluator that `build` makes.
    ///
    /// `params` are the evaluator's own, and `revision` must rise whenever its values change.
    pub fn with_evaluator<E: Evaluator>(
        name: &str,
        summary: &str,
        revision: u32,
        params: Vec<Param>,
        build: impl Fn(&Settings) -> Result<E, ConfigError> + Send + Sync + 'static,
    ) -> Self {
        let prepare = move |settings: &Settings| spawner(build(settings)?, settings);
        Self {
            name: name.to_owned(),
            summary: summary.to_owned(),
            // Both only rise, so the sum rises when either does.
            revision: REVISION + revision,
            params: [params, Options::params()].concat(),
            prepare: Box::new(prepare),
        }
    }

    pub(crate) fn builtin() -> Self {
        let evaluation = vec![weights_param().textbook("concentration"), Network::param()];
        let prepare = |settings: &Settings| match Network::evaluator(settings) {
            Some(network) => spawner(network, settings),
            None => spawner(Linear::new(&settings.get("weights")?), settings),
        };
        Self {
            name: "alphabeta".to_owned(),
            summary: "Iterative-deepening alpha-beta search".to_owned(),
            revision: REVISION,
            params: Param::with_strongest(
                [evaluation, Options::params(), PolicyOptions::params()].concat(),
                options::STRONGEST,
            ),
            prepare: Box::new(prepare),
        }
    }
}

fn spawner<E: Evaluator>(evaluator: E, settings: &Settings) -> Result<Spawner, ConfigError> {
    let shared = Arc::new(Shared::new(settings, E::HAS_POLICY)?);
    Ok(Spawner::new(move |rng| Searcher {
        evaluator: evaluator.clone(),
        memory: Memory::new(&shared.options),
        shared: shared.clone(),
        rng,
    }))
}

impl AgentKind for AlphaBeta {
    fn name(&self) -> &str {
        &self.name
    }

    fn summary(&self) -> &str {
        &self.summary
    }

    fn revision(&self) -> u32 {
        self.revision
    }

    fn params(&self) -> Vec<Param> {
        let limits = vec![
            Param::depth(),
            Param::nodes(Some(DEFAULT_NODES)),
            Param::movetime(None),
            Param::tc(),
        ];
        [limits, self.params.clone()].concat()
    }

    fn prepare(&self, settings: &Settings) -> Result<Spawner, ConfigError> {
        (self.prepare)(settings)
    }

    fn is_deterministic(&self, settings: &Settings) -> bool {
        Options::read(settings).is_ok_and(|options| !options.random_ties)
    }
}

/// What all games with the same settings share.
struct Shared {
    options: Options,
    /// If the evaluator has a policy and the search uses it.
    policy: Option<PolicyOptions>,
    reductions: [[i8; 64]; 64],
}

impl Shared {
    fn new(settings: &Settings, has_policy: bool) -> Result<Self, ConfigError> {
        let options = Options::read(settings)?;
        let logs: [f64; 64] = std::array::from_fn(|n| libm::log(n.max(1) as f64));
        let reductions = logs.map(|depth| {
            logs.map(|number| {
                (options.reduction_base + options.reduction_scale * depth * number) as i8
            })
        });
        let policy = has_policy.then(|| PolicyOptions::read(settings)).transpose()?;
        Ok(Self { options, policy: policy.filter(|it| it.policy_depth > 0), reductions })
    }
}

/// What one game's searches pass on to each other.
struct Memory {
    table: Table,
    move_history: Box<MoveHistory>,
    corrections: Corrections,
    /// The upper 48 bits of a key over its evaluation.
    evaluations: Vec<u64>,
    /// The board's size and the rules that all this holds for. No key covers them.
    valid_for: Option<(u8, Rules)>,
}

impl Memory {
    fn new(options: &Options) -> Self {
        let cached = if options.evaluation_cache { 1 << 15 } else { 0 };
        Self {
            table: Table::default(),
            move_history: MoveHistory::new(),
            corrections: Corrections::new(options.correction_history),
            evaluations: vec![0; cached],
            valid_for: None,
        }
    }
}

/// About how many table entries a search can fill. A larger table would only take longer to clear.
fn entries_needed(limits: &Limits) -> u64 {
    let by_depth = limits.depth.map(|depth| 4_u64.saturating_pow(depth + 2));
    let time =
        limits.movetime.into_iter().chain(limits.clock.map(|clock| clock.time_limits().soft)).min();
    let by_time = time.map(|time| (time.as_micros() as u64).saturating_mul(2));
    [by_depth, limits.nodes, by_time].into_iter().flatten().min().unwrap_or(u64::MAX)
}

struct Searcher<E> {
    evaluator: E,
    shared: Arc<Shared>,
    memory: Memory,
    rng: Rng,
}

impl<E: Evaluator> Agent for Searcher<E> {
    fn choose(&mut self, game: &Game, limits: &Limits) -> Result<Choice, AgentError> {
        crate::agent::check_unfinished(game)?;
        let (budget, options) = (Budget::new(limits, 512), &self.shared.options);
        let conditions = Some((game.position().size(), *game.rules()));
        if self.memory.valid_for.is_some_and(|earlier| Some(earlier) != conditions) {
            self.memory = Memory::new(options);
        }
        self.memory.valid_for = conditions;
        if options.table {
            let begun = self.memory.table.begin_search(entries_needed(limits), options.hash);
            begun.map_err(|_| AgentError::out_of_memory("hash", options.hash))?;
        }
        self.memory.move_history.begin_search();
        self.evaluator.reset(game.position());
        Ok(with_cpu!(|cpu| Search {
            cpu,
            evaluator: &mut self.evaluator,
            options,
            policy: self.shared.policy.as_ref(),
            reductions: &self.shared.reductions,
            memory: &mut self.memory,
            budget,
            rules: *game.rules(),
            plies_left: game.plies_left() as usize,
            boards: game.repeatable_boards().to_vec(),
            extension_limit: 0,
            unrefuted_move: None,
            null_moves: 0,
            lines: vec![Default::default(); MAX_PLY],
        }
        .deepen(game, limits, &mut self.rng)))
    }
}
