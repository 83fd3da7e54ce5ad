//! How a tally grew, in bounded memory.

use loa_stats::Tally;

const MAX_SNAPSHOTS: usize = 400;

/// Evenly spaced snapshots of a tally. When they fill up, every other one goes.
#[derive(Clone, Debug, Default)]
pub(crate) struct History {
    snapshots: Vec<Tally>,
    latest: Option<Tally>,
    updates: u64,
    thinnings: u32,
}

impl History {
    pub(super) fn record(&mut self, tally: Tally) {
        self.updates += 1;
        self.latest = Some(tally);
        if self.updates.trailing_zeros() >= self.thinnings {
            self.snapshots.extend(self.latest.take());
        }
        if self.snapshots.len() == MAX_SNAPSHOTS {
            self.snapshots = self.snapshots.iter().copied().skip(1).step_by(2).collect();
            self.thinnings += 1;
        }
    }

    /// The snapshots, ending with the final tally.
    pub(crate) fn tallies(&self) -> impl Iterator<Item = &Tally> {
        self.snapshots.iter().chain(&self.latest)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn snapshots_stay_few_and_even_and_end_at_the_last_game() {
        let mut history = History::default();
        (1..=10_001).for_each(|games| history.record(Tally::from_games(games, 0, 0)));
        let games: Vec<_> = history.tallies().map(Tally::games).collect();
        assert_eq!(games, (32..=10_000).step_by(32).chain([10_001]).collect::<Vec<_>>());
    }
}
