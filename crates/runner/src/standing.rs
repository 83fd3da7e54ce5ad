//! What a run's games add up to, whether they were just played or found in its folder.

use loa_core::Color;
use loa_records::Verdict;
use loa_stats::Pair;

use crate::{PlayedGame, folder::plan::Plan, sprt::SprtState};

/// What is kept of a pair once its rows are written.
pub(crate) struct PairResult {
    number: u64,
    pub(crate) verdicts: Vec<Verdict>,
    /// The moves that agents played in its games.
    positions: u64,
    for_sprt: Option<Pair>,
}

impl PairResult {
    pub(crate) fn of(plan: &Plan, number: u64, games: &[PlayedGame]) -> Self {
        let moves =
            plan.pair(number).zip(games).map(|(fixture, game)| plan.moves_in(fixture, game));
        Self {
            number,
            verdicts: games.iter().map(PlayedGame::verdict).collect(),
            positions: moves.sum(),
            for_sprt: plan.for_sprt(number, games),
        }
    }
}

/// The sum of the pairs so far, which must be added in schedule order.
#[derive(Debug, Default)]
pub(crate) struct Standing {
    pub(crate) games: u64,
    pub(crate) positions: u64,
    /// For the first agent of each pairing.
    pub(crate) wins_draws_losses: [u64; 3],
    pub(crate) sprt: SprtState,
    /// By the agents' indices.
    totals: Vec<Total>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Total {
    points: f64,
    games: u64,
}

impl Standing {
    pub(crate) fn add(&mut self, plan: &Plan, pair: PairResult) {
        self.totals.resize(plan.schedule.names.len(), Total::default());
        self.positions += pair.positions;
        // The pairing's first agent has Black in the first game, and White in the second.
        let games = plan.pair(pair.number).zip(pair.verdicts);
        for ((fixture, verdict), first_agents_color) in games.zip(Color::ALL) {
            self.games += 1;
            let column = match verdict.winner() {
                Some(winner) if winner == first_agents_color => 0,
                None => 1,
                Some(_) => 2,
            };
            self.wins_draws_losses[column] += 1;
            for (agent, color) in fixture.agents.into_iter().zip(Color::ALL) {
                self.totals[agent].points += color.points(verdict.winner());
                self.totals[agent].games += 1;
            }
        }
        if let Some(pair) = pair.for_sprt {
            self.sprt.add(&plan.manifest, pair);
        }
    }

    /// The agent with the greatest share of its points, and that share.
    pub(crate) fn leader(&self) -> Option<(usize, f64)> {
        let played = self.totals.iter().enumerate().filter(|(_, total)| total.games > 0);
        let shares = played.map(|(agent, total)| (agent, total.points / total.games as f64));
        shares.max_by(|(_, one), (_, other)| one.total_cmp(other))
    }
}
