//! The agent `alphabeta`.

mod correction;
mod deepening;
mod lazy_smp;
mod moves;
mod options;
mod ordering;
mod pruning;
mod search;
mod table;
mod thread;

use std::sync::Arc;

use loa_core::{Game, Rules};

use self::{
    options::{Options, PolicyOptions, ThreadOptions},
    table::Table,
    thread::{Heuristics, Task, ThreadData},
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

/// Makes the spawner for some settings and a number of threads.
type Prepare = dyn Fn(&Settings, usize) -> Result<Spawner, ConfigError> + Send + Sync;

/// Alpha-beta search as an agent kind, over any [`Evaluator`].
pub struct AlphaBeta {
    name: String,
    summary: String,
    revision: u32,
    params: Vec<Param>,
    takes_threads: bool,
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
        let prepare =
            move |settings: &Settings, threads| spawner(build(settings)?, settings, threads);
        // An evaluator may have had a key of this name before the search did, and it stays its own.
        let takes_threads = params.iter().all(|param| param.name() != "threads");
        let threads = if takes_threads { ThreadOptions::params() } else { Vec::new() };
        Self {
            name: name.to_owned(),
            summary: summary.to_owned(),
            // Both only rise, so the sum rises when either does.
            revision: REVISION + revision,
            params: [params, threads, Options::params()].concat(),
            takes_threads,
            prepare: Box::new(prepare),
        }
    }

    pub(crate) fn builtin() -> Self {
        let evaluation = vec![weights_param().textbook("concentration"), Network::param()];
        let prepare = |settings: &Settings, threads| match Network::evaluator(settings) {
            Some(network) => spawner(network, settings, threads),
            None => spawner(Linear::new(&settings.get("weights")?), settings, threads),
        };
        Self {
            name: "alphabeta".to_owned(),
            summary: "Iterative-deepening alpha-beta search".to_owned(),
            revision: REVISION,
            params: Param::with_strongest(
                [evaluation, ThreadOptions::params(), Options::params(), PolicyOptions::params()]
                    .concat(),
                options::STRONGEST,
            ),
            takes_threads: true,
            prepare: Box::new(prepare),
        }
    }
}

fn spawner<E: Evaluator>(
    evaluator: E,
    settings: &Settings,
    threads: usize,
) -> Result<Spawner, ConfigError> {
    let config = Arc::new(Config::new(settings, E::HAS_POLICY, threads)?);
    Ok(Spawner::new(move |rng| Searcher::new(config.clone(), &evaluator, rng)))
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
        (self.prepare)(settings, self.threads(settings))
    }

    fn threads(&self, settings: &Settings) -> usize {
        let options = ThreadOptions::read(settings).ok().filter(|_| self.takes_threads);
        options.map_or(1, |options| options.threads)
    }

    fn is_deterministic(&self, settings: &Settings) -> bool {
        Options::read(settings).is_ok_and(|options| !options.random_ties)
    }
}

/// What all games with the same settings share.
struct Config {
    threads: usize,
    options: Options,
    /// If the evaluator has a policy and the search uses it.
    policy: Option<PolicyOptions>,
    reductions: [[i8; 64]; 64],
}

impl Config {
    fn new(settings: &Settings, has_policy: bool, threads: usize) -> Result<Self, ConfigError> {
        let options = Options::read(settings)?;
        let logs: [f64; 64] = std::array::from_fn(|n| libm::log(n.max(1) as f64));
        let reductions = logs.map(|depth| {
            logs.map(|number| {
                (options.reduction_base + options.reduction_scale * depth * number) as i8
            })
        });
        let policy = has_policy.then(|| PolicyOptions::read(settings)).transpose()?;
        Ok(Self { threads, options, policy: policy.filter(|it| it.policy_depth > 0), reductions })
    }
}

/// About how many table entries a search can fill. A larger table would only take longer to clear.
fn entries_needed(limits: &Limits, threads: usize) -> u64 {
    let by_depth = limits.depth.map(|depth| 4_u64.saturating_pow(depth + 2));
    let by_clock = limits.clock.map(|clock| clock.time_limits().soft);
    let time = limits.movetime.into_iter().chain(by_clock).min();
    let by_time = time.map(|time| (time.as_micros() as u64).saturating_mul(2 * threads as u64));
    [by_depth, limits.nodes, by_time].into_iter().flatten().min().unwrap_or(u64::MAX)
}

/// The player of one game.
struct Searcher<E> {
    config: Arc<Config>,
    table: Table,
    main: ThreadData<E>,
    helpers: Vec<ThreadData<E>>,
    /// The board's size and the rules that the table and the heuristics hold for. No key covers them.
    valid_for: Option<(u8, Rules)>,
}

impl<E: Evaluator> Searcher<E> {
    fn new(config: Arc<Config>, evaluator: &E, rng: Rng) -> Self {
        let thread = |is_main| ThreadData {
            evaluator: evaluator.clone(),
            heuristics: Heuristics::new(&config.options),
            rng: rng.clone(),
            is_main,
        };
        let (main, helpers) = (thread(true), (1..config.threads).map(|_| thread(false)).collect());
        Self { config, table: Table::default(), main, helpers, valid_for: None }
    }

    fn forget(&mut self) {
        self.table = Table::default();
        for thread in self.helpers.iter_mut().chain([&mut self.main]) {
            thread.heuristics = Heuristics::new(&self.config.options);
        }
    }
}

impl<E: Evaluator> Agent for Searcher<E> {
    fn choose(&mut self, game: &Game, limits: &Limits) -> Result<Choice, AgentError> {
        crate::agent::check_unfinished(game)?;
        let budget = Budget::new(limits, 512);
        let conditions = (game.position().size(), *game.rules());
        if self.valid_for.replace(conditions).is_some_and(|earlier| earlier != conditions) {
            self.forget();
        }
        let Config { options, threads, .. } = &*self.config;
        if options.table {
            let begun = self.table.begin_search(entries_needed(limits, *threads), options.hash);
            begun.map_err(|_| AgentError::out_of_memory("hash", options.hash))?;
        }
        let task = Task { game, limits, config: &self.config, table: &self.table };
        match self.helpers.is_empty() {
            true => Ok(self.main.search(task, budget)),
            false => lazy_smp::search(&mut self.main, &mut self.helpers, task, budget),
        }
    }
}
