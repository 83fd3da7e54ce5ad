//! When a sequential test stops.

use loa_files::counted;
use loa_plot::SprtStatus;
use loa_stats::{Pair, PairCounter, Results, Tally};

use crate::{Manifest, Result, folder::plan::Plan};

/// Agents that are not known to be deterministic may repeat this many pairs, and every opening
/// once, before the test gives up on them.
const MAX_REPEATED_PAIRS: u64 = 100;

/// A run's test, fed with pairs in schedule order.
#[derive(Debug, Default)]
pub(crate) struct SprtState {
    pairs: PairCounter,
    /// For a manifest without `sprt_counts_every_game`: no two equal pairs both count.
    distinct_pairs: PairCounter,
    pub(crate) llr: f64,
    pub(crate) is_decided: bool,
}

impl SprtState {
    pub(crate) fn add(&mut self, manifest: &Manifest, pair: Pair) {
        let Some(test) = manifest.sprt else { return };
        self.pairs.add(&pair);
        self.llr = if manifest.sprt_counts_every_game {
            test.llr_with_repeats(&self.pairs.tally())
        } else {
            self.distinct_pairs.add(&pair.without_opening());
            test.llr(&self.distinct_pairs.tally())
        };
        self.is_decided = test.decide(self.llr).is_some();
    }

    pub(crate) fn is_over(&self, plan: &Plan) -> bool {
        self.is_decided || is_futile(plan, &self.pairs.tally())
    }
}

/// Whether the games that are left could only repeat those of `tally`.
fn is_futile(plan: &Plan, tally: &Tally) -> bool {
    let pairs = tally.games() / 2;
    if pairs == 0 || pairs >= plan.schedule.openings {
        return false;
    }
    let has_at_most_openings = |count: u64| plan.openings.count_up_to(count + 1) <= count;
    if plan.manifest.agents.iter().all(|agent| agent.stored.is_deterministic()) {
        return has_at_most_openings(pairs);
    }
    let repeated_pairs = (tally.games() - tally.distinct_games()) / 2;
    repeated_pairs >= MAX_REPEATED_PAIRS && has_at_most_openings(pairs / 2)
}

/// What a report must know, besides the games, to say where the test stands.
pub(crate) fn status(
    manifest: &Manifest,
    results: &Results,
    agent: usize,
) -> Result<Option<SprtStatus>> {
    let (Some(test), [pairing]) = (manifest.sprt, results.pairings()) else { return Ok(None) };
    let is_legacy = !manifest.sprt_counts_every_game;
    if is_legacy && test.decide(test.llr(&results.tally_of_distinct_pairs(agent))).is_some() {
        let reason = "It stopped by an older rule, which left out repeated pairs; start it afresh.";
        return Ok(Some(SprtStatus::Ended(reason.to_owned())));
    }
    let plan = Plan::new(manifest.clone())?;
    if is_futile(&plan, &pairing.tally) {
        return Ok(Some(SprtStatus::Ended(format!(
            "It stopped because the agents play deterministically and have used up their {}, so \
             more games would only repeat these. Use more opening plies or a larger book.",
            counted(plan.openings.count(), "opening"),
        ))));
    }
    Ok((is_legacy && pairing.tally.games() < plan.schedule.games()).then_some(SprtStatus::Running))
}
