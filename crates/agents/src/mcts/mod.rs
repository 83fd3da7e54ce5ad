//! The agent `mcts`.

mod evaluator;
mod expansion;
mod noise;
mod options;
mod playout;
mod searcher;
mod simulation;
mod tree;

use std::sync::Arc;

pub use self::evaluator::{BatchEvaluator, Leaf};
use self::{
    evaluator::{Batched, Oracle},
    options::Options,
    searcher::{Searcher, Shared},
};
use crate::{
    AgentKind, ConfigError, Network, Param, Settings, Spawner,
    eval::{Linear, weights_param},
};

const DEFAULT_SIMULATIONS: i64 = 1000;

const REVISION: u32 = 1;

type Prepare = dyn Fn(&Settings) -> Result<Spawner, ConfigError> + Send + Sync;

/// Monte Carlo tree search as an agent kind, over any [`BatchEvaluator`].
pub struct Mcts {
    name: String,
    summary: String,
    revision: u32,
    params: Vec<Param>,
    prepare: Box<Prepare>,
}

impl Mcts {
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
        let search = Options::params().into_iter().map(|param| match param.name() {
            "policy" => param.with_default(true),
            "minimax" => param.with_default(0.0),
            "sharpness" | "exploration" => param.with_default(1.0),
            _ => param,
        });
        Self {
            name: name.to_owned(),
            summary: summary.to_owned(),
            // Both only rise, so the sum rises when either does.
            revision: REVISION + revision,
            params: params.into_iter().chain(search).collect(),
            prepare: Box::new(move |settings| spawner(Batched::new(build(settings)?), settings)),
        }
    }

    pub(crate) fn builtin() -> Self {
        let prepare = |settings: &Settings| match Network::evaluator(settings) {
            Some(network) => spawner(network, settings),
            None => spawner(Linear::new(&settings.get("weights")?), settings),
        };
        Self {
            name: "mcts".to_owned(),
            summary: "Monte Carlo tree search".to_owned(),
            revision: REVISION,
            params: Param::with_strongest(
                [vec![weights_param(), Network::param()], Options::params()].concat(),
                options::STRONGEST,
            ),
            prepare: Box::new(prepare),
        }
    }
}

fn spawner(oracle: impl Oracle, settings: &Settings) -> Result<Spawner, ConfigError> {
    let shared = Arc::new(Shared::new(settings)?);
    Ok(Spawner::new(move |rng| Searcher::new(oracle.clone(), shared.clone(), rng)))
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
        let limits =
            vec![Param::nodes(Some(DEFAULT_SIMULATIONS)), Param::movetime(None), Param::tc()];
        [limits, self.params.clone()].concat()
    }

    fn prepare(&self, settings: &Settings) -> Result<Spawner, ConfigError> {
        (self.prepare)(settings)
    }

    fn is_deterministic(&self, settings: &Settings) -> bool {
        // Unevaluated children are shuffled, and playouts draw on the seed unless they are greedy.
        Options::read(settings).is_ok_and(|o| {
            o.expands_at_once()
                && (o.cutoff == 0 || o.epsilon == 0.0)
                && (o.temperature == 0.0 || o.temperature_plies == 0)
                && o.noise == 0.0
        })
    }
}
