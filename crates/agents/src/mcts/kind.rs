//! The agent `mcts`, and outsiders' kinds that share its search.

use std::sync::{Arc, LazyLock};

use super::{
    evaluator::{BatchEvaluator, Batched, Oracle},
    improved_policy::Sigma,
    options::{DEFAULT_PLAYOUT, Options, STRONGEST},
    parts::Parts,
    plan::Plan,
    playout::{self, Playout},
    presets::PRESETS,
    root::{self, RootPolicy},
    searcher::Searcher,
    statistic::{self, Statistic},
};
use crate::{
    AgentKind, ConfigError, Network, Param, Settings, Spawner, Value,
    eval::{Linear, weights_param},
};

const DEFAULT_SIMULATIONS: i64 = 1000;

const REVISION: u32 = 1;

type Prepare = dyn Fn(&Settings, Plan) -> Result<Spawner, ConfigError> + Send + Sync;

/// Monte Carlo tree search as an agent kind, over our evaluation or any [`BatchEvaluator`].
pub struct Mcts {
    name: String,
    summary: String,
    revision: u32,
    /// The preset, the evaluator's and the search's. The parts add theirs.
    params: Vec<Param>,
    parts: Parts,
    prepare: Box<Prepare>,
}

impl Mcts {
    /// A kind that is `mcts` under another name, to which parts can be added.
    ///
    /// `revision` must rise whenever those parts could give another move. Folders store it
    /// added to the search's own revision, so that they notice a change in either.
    pub fn new(name: &str, summary: &str, revision: u32) -> Self {
        static NAMES: LazyLock<Vec<&str>> =
            LazyLock::new(|| preset_names(&["default", "textbook", "strongest"]));
        let evaluation = vec![Param::preset(&NAMES, &PRESETS), weights_param(), Network::param()];
        let params = Param::with_strongest([evaluation, Options::params()].concat(), STRONGEST);
        let prepare = |settings: &Settings, plan| {
            Ok(match Network::evaluator(settings) {
                Some(network) => spawner(network, plan),
                None => spawner(Linear::new(&settings.get("weights")?), plan),
            })
        };
        Self::of(name, summary, revision, params, Box::new(prepare))
    }

    /// A kind with all of `mcts`'s search, over the evaluator that `build` makes.
    ///
    /// `params` are the evaluator's own, and `revision` must rise whenever its answers change.
    /// The search's defaults are AlphaZero's: `policy=true`, `minimax=0` and `sharpness=1`.
    pub fn with_evaluator<E: BatchEvaluator>(
        name: &str,
        summary: &str,
        revision: u32,
        params: Vec<Param>,
        build: impl Fn(&Settings) -> Result<E, ConfigError> + Send + Sync + 'static,
    ) -> Self {
        static NAMES: LazyLock<Vec<&str>> =
            LazyLock::new(|| preset_names(&["default", "textbook"]));
        let search = Options::params().into_iter().map(|param| match param.name() {
            // A search without priors has no use for the policy.
            "policy" => param
                .with_default(true)
                .default_by(|settings| settings.get("priors").ok().map(Value::Switch)),
            "minimax" => param.with_default(0.0),
            "sharpness" | "exploration" => param.with_default(1.0),
            _ => param,
        });
        let params = [vec![Param::preset(&NAMES, &PRESETS)], params, search.collect()].concat();
        let prepare =
            move |settings: &Settings, plan| Ok(spawner(Batched::new(build(settings)?), plan));
        Self::of(name, summary, revision, params, Box::new(prepare))
    }

    fn of(
        name: &str,
        summary: &str,
        revision: u32,
        params: Vec<Param>,
        prepare: Box<Prepare>,
    ) -> Self {
        static PARTS: LazyLock<Parts> = LazyLock::new(built_in_parts);
        let (name, summary) = (name.to_owned(), summary.to_owned());
        // Both revisions only rise, so their sum rises when either does.
        Self { name, summary, revision: REVISION + revision, params, parts: PARTS.clone(), prepare }
    }

    pub(crate) fn builtin() -> Self {
        Self::new("mcts", "Monte Carlo tree search", 0)
    }

    /// This kind, with a statistic whose [names](Statistic::NAMES) a formula may use.
    ///
    /// Here and for the other parts, `params` are the part's own keys, and `build` reads them.
    /// Their names must differ from those of the kind's other keys.
    #[must_use]
    pub fn with_statistic<S: Statistic>(
        mut self,
        params: Vec<Param>,
        build: impl Fn(&Settings) -> Result<S, ConfigError> + Send + Sync + 'static,
    ) -> Self {
        self.parts.add_statistic(params, build);
        self
    }

    /// This kind, with a playout policy that `playout=NAME` chooses.
    #[must_use]
    pub fn with_playout<P: Playout>(
        mut self,
        name: &'static str,
        summary: &'static str,
        params: Vec<Param>,
        build: impl Fn(&Settings) -> Result<P, ConfigError> + Send + Sync + 'static,
    ) -> Self {
        self.parts.add_playout((name, summary), params, build);
        self
    }

    /// This kind, with a root policy that `root=NAME` chooses.
    #[must_use]
    pub fn with_root_policy<R: RootPolicy>(
        mut self,
        name: &'static str,
        summary: &'static str,
        params: Vec<Param>,
        build: impl Fn(&Settings) -> Result<R, ConfigError> + Send + Sync + 'static,
    ) -> Self {
        self.parts.add_root_policy((name, summary), params, build);
        self
    }
}

fn preset_names(plain: &[&'static str]) -> Vec<&'static str> {
    plain.iter().copied().chain(PRESETS.iter().map(|preset| preset.name)).collect()
}

fn built_in_parts() -> Parts {
    use playout::{Categories, Corrective, Greedy, Mast, Mixed, Nst, Shortlist, TwoPly};
    use root::{Gumbel, Highest, MostVisited};
    use statistic::{Amaf, Grave, History, ImprovedPolicy, ProofNumbers, Transition, Variance};

    let mut parts = Parts::default();
    parts.add_statistic(Vec::new(), |_| Ok(Variance));
    parts.add_statistic(Vec::new(), |_| Ok(Amaf));
    parts.add_statistic(Grave::params(), Grave::read);
    parts.add_statistic(Vec::new(), |_| Ok(History::default()));
    parts.add_statistic(Vec::new(), |_| Ok(ProofNumbers::default()));
    parts.add_statistic(Vec::new(), |_| Ok(Transition));
    parts.add_statistic(Sigma::params(), |settings| Sigma::read(settings).map(ImprovedPolicy));

    let term = (DEFAULT_PLAYOUT, "The move with the best evaluation");
    parts.add_playout(term, Shortlist::params(), Greedy::read);
    let term = ("categories", "A move drawn by the transition probability of its category");
    parts.add_playout(term, Vec::new(), |_| Ok(Categories));
    let term = ("corrective", "As `categories`, but seldom a move that lowers the evaluation");
    parts.add_playout(term, Vec::new(), Corrective::read);
    let term = ("mixed", "A `corrective` first move, and then `greedy` ones");
    parts.add_playout(term, Shortlist::params(), Mixed::read);
    let term = ("two-ply", "The best move by an alpha-beta search of two plies");
    parts.add_playout(term, Shortlist::params(), TwoPly::read);
    let term = ("mast", "The move with the best mean result in this search; `epsilon` is 0.4");
    parts.add_playout(term, Vec::new(), |_| Ok(Mast::default()));
    let term = ("nst", "The same, over sequences of up to three moves; `epsilon` is 0.4");
    parts.add_playout(term, Vec::new(), Nst::read);

    parts.add_root_policy(("visits", "The most visited"), Vec::new(), |_| Ok(MostVisited));
    let term = ("mean", "The visited child with the best mean");
    parts.add_root_policy(term, Vec::new(), |_| Ok(Highest::<false>));
    let term = ("minimax", "The child with the best minimax value");
    parts.add_root_policy(term, Vec::new(), |_| Ok(Highest::<true>));
    let term =
        ("gumbel", "Sequential halving over a sample of the policy; it also improves that policy");
    parts.add_root_policy(term, Gumbel::params(), Gumbel::read);
    parts
}

fn spawner(oracle: impl Oracle, plan: Plan) -> Spawner {
    let plan = Arc::new(plan);
    Spawner::new(move |rng| Searcher::new(oracle.clone(), plan.clone(), rng))
}

impl AgentKind for Mcts {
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
        let mut params = self.params.clone();
        let limits = [Param::nodes(Some(DEFAULT_SIMULATIONS)), Param::movetime(None), Param::tc()];
        // The preset stays first.
        params.splice(1..1, limits);
        self.parts.complete(params)
    }

    fn prepare(&self, settings: &Settings) -> Result<Spawner, ConfigError> {
        self.parts.check_keys(&self.params(), settings)?;
        (self.prepare)(settings, Plan::new(settings, &self.parts)?)
    }

    fn is_deterministic(&self, settings: &Settings) -> bool {
        Plan::new(settings, &self.parts).is_ok_and(|plan| plan.is_deterministic())
    }
}
