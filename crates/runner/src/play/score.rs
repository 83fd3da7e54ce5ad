//! Played games as the statistics take them.

use loa_core::{Color, Move, Position};
use loa_records::Verdict;
use loa_stats::{Fingerprint, GameResult, Pair, PairedGame};

use crate::PlayedGame;

/// The two games from `opening`, for the agent that had Black in the first.
pub(crate) fn pair_of(opening: (&Position, &[Move]), games: &[PlayedGame; 2]) -> Pair {
    let games = games.each_ref().map(|PlayedGame { game, verdict, .. }| {
        Some(paired_game(Color::Black, *verdict, (game.start(), game.moves())))
    });
    Pair::new(Some(Fingerprint::of(opening)), games)
}

/// A game from the side of `color`. `record` is its start and moves.
pub(crate) fn paired_game(
    color: Color,
    verdict: Verdict,
    record: impl std::hash::Hash,
) -> PairedGame {
    let for_black = match verdict.winner() {
        None => GameResult::Draw,
        Some(winner) if winner == color => GameResult::Win,
        Some(_) => GameResult::Loss,
    };
    let fingerprint = Some(Fingerprint::of((record, for_black)));
    PairedGame { for_black, fingerprint, is_forfeit: verdict.termination().is_forfeit() }
}

/// What a pair's games gave the agent that had Black in the first.
pub(crate) fn points_of(verdicts: impl IntoIterator<Item = Verdict>) -> f64 {
    let points = |(verdict, color): (Verdict, Color)| color.points(verdict.winner());
    verdicts.into_iter().zip(Color::ALL).map(points).sum()
}

/// Adds a pair's games to that agent's wins, draws and losses.
pub(crate) fn count_results(counts: &mut [u64; 3], verdicts: impl IntoIterator<Item = Verdict>) {
    for (verdict, color) in verdicts.into_iter().zip(Color::ALL) {
        counts[verdict.winner().map_or(1, |winner| if winner == color { 0 } else { 2 })] += 1;
    }
}

/// Each agent's points and games so far.
#[derive(Debug, Default)]
pub(crate) struct Scoreboard(Vec<(f64, u64)>);

impl Scoreboard {
    /// Adds a game between the agents with these indices, Black first.
    pub(crate) fn add(&mut self, agents: [usize; 2], verdict: Verdict) {
        for (agent, color) in agents.into_iter().zip(Color::ALL) {
            self.0.resize(self.0.len().max(agent + 1), (0.0, 0));
            let (points, games) = &mut self.0[agent];
            *points += color.points(verdict.winner());
            *games += 1;
        }
    }

    /// The agent with the greatest share of its points, and that share.
    pub(crate) fn leader(&self) -> Option<(usize, f64)> {
        let played = self.0.iter().enumerate().filter(|(_, (_, games))| *games > 0);
        let shares = played.map(|(agent, &(points, games))| (agent, points / games as f64));
        shares.max_by(|(_, one), (_, other)| one.total_cmp(other))
    }
}
