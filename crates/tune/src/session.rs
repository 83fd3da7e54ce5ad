//! What a method has to work with: its settings, agents, openings and threads, and a place for its steps.

use loa_agents::PreparedAgent;
use loa_core::Color;
use loa_files::{Error, Result};
use loa_runner::{Match, Openings, PlayedGame, Workers};

use crate::{
    openings::Split,
    progress::{Meter, Work},
    setup::{Closing, Setup},
    state::{Forfeit, State},
};

/// Where a tune's steps go: to its folder, or to be compared with a folder.
pub(crate) trait Checkpoints {
    /// Called after each step and each closing match.
    fn record(&mut self, state: &State) -> Result<()>;

    /// Brings the files that people read up to a state that has been recorded.
    fn publish(&mut self, _state: &State) -> Result<()> {
        Ok(())
    }

    /// Keeps a file that a resume needs.
    fn keep(&mut self, _name: &str, _content: &[u8]) -> Result<()> {
        Ok(())
    }

    /// Such a file, if it is there.
    fn kept(&self, _name: &str) -> Option<Vec<u8>> {
        None
    }

    /// Lets go of such a file.
    fn discard(&mut self, _name: &str) {}

    /// The positions that were imported, in their method's format.
    fn imported(&self) -> Result<Vec<u8>>;

    /// Whether to go on after this state.
    fn wants_more(&self, _state: &State) -> bool {
        true
    }
}

/// The two agents of a tuning file.
#[derive(Clone, Debug)]
pub(crate) struct Agents {
    /// That of `[agent]`, which plays the games that are learnt from.
    pub(crate) learner: PreparedAgent,
    /// That of `[match]`.
    pub(crate) of_match: PreparedAgent,
}

pub(crate) struct Session<'a> {
    pub(crate) setup: &'a Setup,
    pub(crate) closing: &'a Closing,
    pub(crate) agents: &'a Agents,
    pub(crate) openings: Split,
    pub(crate) workers: &'a Workers,
    pub(crate) meter: Meter<'a>,
}

/// Who meet in a match. Its score is that of `result`.
pub(crate) struct Pairing {
    pub(crate) result: PreparedAgent,
    pub(crate) opponent: PreparedAgent,
}

pub(crate) struct MatchResult {
    /// The counts of pairs by their points.
    pub(crate) pairs: [u64; 5],
    pub(crate) forfeits: Vec<Forfeit>,
}

impl Session<'_> {
    pub(crate) fn play_match(
        &self,
        stage: &str,
        pairing: &Pairing,
        openings: &Openings,
        cost_of_game: f64,
    ) -> Result<MatchResult> {
        let mut counted = 0;
        let mut count = |games: u64| {
            self.meter.advance(stage, Work::of_games(games - counted, cost_of_game));
            counted = games;
        };
        count(0);
        let (tally, forfeited) = Match::new(&pairing.result, &pairing.opponent, openings)
            .with_seed(self.setup.seed_for("match", 0))
            .with_workers(self.workers)
            .play_for_tune(|tally| count(tally.games()))?;
        count(tally.games());
        let forfeits = forfeited.iter().filter_map(|game| Forfeit::of(stage, game)).collect();
        Ok(MatchResult { pairs: tally.pairs(), forfeits })
    }

    /// Runs `work` on a pool of the tune's threads.
    pub(crate) fn in_pool<T: Send>(&self, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.workers.threads()).build();
        pool.map_err(Error::failed)?.install(work)
    }

    /// The count of nodes that a step keeps, once `more` have been searched since the `earlier` one.
    pub(crate) fn total_nodes(&self, earlier: Option<u64>, more: u64) -> Option<u64> {
        // TOML's integers are signed, and an outside engine may claim any count.
        let total = earlier.unwrap_or(0).saturating_add(more).min(i64::MAX as u64);
        (!self.setup.is_revision_1()).then_some(total)
    }
}

/// The nodes that both sides searched. A side that does not say is charged one for each move.
pub(crate) fn nodes_of(game: &PlayedGame) -> u64 {
    let usage = Color::ALL.map(|color| game.usage(color));
    let [black, white] = usage.map(|usage| usage.nodes.unwrap_or(usage.moves));
    black.saturating_add(white)
}
