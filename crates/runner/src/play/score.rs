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
