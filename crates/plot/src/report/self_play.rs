//! Games of one agent against itself, which rate no one.

use super::FullReport;
use crate::{counted, grouped};

impl FullReport {
    /// What stands in place of the standings, if every game has one name on both sides.
    pub fn self_play_result(&self) -> Option<String> {
        let (summary, black) = (&self.summary, self.summary.black);
        let [pairing] = summary.results.pairings() else { return None };
        if pairing.players.is_some() {
            return None;
        }
        let [wins, draws, losses] = [black.wins, black.draws, black.losses].map(grouped);
        let distinct = (summary.games_without_moves == 0)
            .then(|| format!(" ({} distinct)", grouped(pairing.distinct_games)));
        Some(format!(
            "In {} of self-play{}, Black won {wins}, drew {draws} and lost {losses}.",
            counted(summary.games(), "game"),
            distinct.unwrap_or_default(),
        ))
    }
}
