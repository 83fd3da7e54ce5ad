//! An agent's score at each ply of a game, and the move that lost it.

use loa_agents::Score;
use loa_analysis::PlyAnalysis;
use loa_core::Color;
use loa_records::Record;
use serde_json::json;

use super::{analyst, rounds};
use crate::{NamedAgent, Result, jobs::Job};

const NODES: [u64; 3] = [1000, 10_000, 100_000];
/// A game that was lost from its opening on has no move to blame.
const LEAST_FALL: f64 = 0.02;

pub(super) fn run(record: &Record, agent: &NamedAgent, own_limits: bool, job: &Job) -> Result<()> {
    for limits in rounds(agent, own_limits, &NODES) {
        let plies = analyst(agent, &limits, job).record(record, |_, _| ());
        if job.is_stopped() {
            break;
        }
        let plies = plies.map_err(|error| error.to_string())?;
        let lost_at = losing_move(record, &plies).map(|it| it.ply);
        job.publish(json!({ "plies": plies, "nodes": limits.nodes, "lostAt": lost_at }));
    }
    Ok(())
}

/// The loser's move after which its chances fell furthest for good, among those in whose place the
/// agent would play another. A fault often shows only in the reply, so the fall counts from there.
fn losing_move<'a>(record: &Record, plies: &'a [PlyAnalysis]) -> Option<&'a PlyAnalysis> {
    let loser = !record.verdict()?.winner()?;
    let chances = |for_black: Score| match loser {
        Color::Black => for_black.expected(),
        Color::White => 1.0 - for_black.expected(),
    };
    let lasting_fall = |index: usize| {
        let later = &plies[(index + 1).min(plies.len() - 1)..];
        let best_later = later.iter().map(|it| chances(it.score)).fold(0.0, f64::max);
        chances(plies[index].score_before) - best_later
    };
    let own = (usize::from(record.game().start().turn() != loser)..plies.len()).step_by(2);
    let faults = own.filter(|&it| !plies[it].opening && plies[it].best != plies[it].r#move);
    let falls = faults.map(|index| (&plies[index], lasting_fall(index)));
    let (ply, fall) = falls.max_by(|a, b| a.1.total_cmp(&b.1))?;
    (fall >= LEAST_FALL).then_some(ply)
}
