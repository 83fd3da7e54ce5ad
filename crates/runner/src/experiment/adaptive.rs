//! A schedule that the results decide, a round at a time.

use loa_stats::{Encounter, allocate};

/// Each round has a tenth of the pairs so far, and at least this many. No round depends on the
/// run's length, so a longer run begins as a shorter one does.
const LEAST_ROUND: u64 = 32;

#[derive(Clone, Debug)]
pub(crate) struct Adaptive {
    agents: usize,
    encounters: Vec<Encounter>,
    /// The pairs that each pairing has been given. Its next one plays the opening of that number.
    given: Vec<u32>,
    /// To the end of the round under way.
    pairs: Vec<PlannedPair>,
    /// How many of those have a result.
    recorded: usize,
}

#[derive(Clone, Copy, Debug, Default)]
struct PlannedPair {
    pairing: u32,
    opening: u32,
}

impl Adaptive {
    /// The first round gives each pairing one pair.
    pub(crate) fn new(agents: usize, pairings: Vec<[usize; 2]>) -> Self {
        let encounters = Vec::from_iter(pairings.iter().map(|&players| Encounter {
            players,
            games: 0.0,
            points: 0.0,
        }));
        let pairs =
            (0..pairings.len() as u32).map(|pairing| PlannedPair { pairing, opening: 0 }).collect();
        Self { agents, encounters, given: vec![1; pairings.len()], pairs, recorded: 0 }
    }

    pub(super) fn known_pairs(&self) -> u64 {
        self.pairs.len() as u64
    }

    /// The pairing and the opening of a pair. One that is not known yet has the first of each.
    pub(super) fn pair(&self, number: u64) -> (usize, u64) {
        let pair = self.pairs.get(number as usize).copied().unwrap_or_default();
        (pair.pairing as usize, pair.opening.into())
    }

    /// Takes the first agent's points in the next pair, and plans a round when one is complete.
    pub(super) fn record(&mut self, points: f64) {
        let encounter = &mut self.encounters[self.pairs[self.recorded].pairing as usize];
        encounter.games += 2.0;
        encounter.points += points;
        self.recorded += 1;
        if self.recorded == self.pairs.len() {
            self.plan_round();
        }
    }

    fn plan_round(&mut self) {
        let size = LEAST_ROUND.max(self.known_pairs() / 10);
        let shares = allocate(self.agents, &self.encounters, size);
        // Each pairing's pairs are spread evenly over the round, since the run may end within it.
        let mut timed = Vec::new();
        for (pairing, share) in (0_u32..).zip(shares) {
            for turn in 0..share {
                // The middle of this turn's part of the round, in fixed point.
                let time = ((2 * turn + 1) << 32) / share;
                timed.push((time, pairing));
            }
        }
        timed.sort_unstable();
        for (_, pairing) in timed {
            let given = &mut self.given[pairing as usize];
            self.pairs.push(PlannedPair { pairing, opening: *given });
            *given += 1;
        }
    }
}
