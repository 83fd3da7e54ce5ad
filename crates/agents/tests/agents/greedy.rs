//! `greedy`'s promises.

use std::collections::BTreeSet;

use loa_core::{Game, Move, Rules};

use crate::{choose, endgame, prepare};

/// 2 for a win, −2 for a loss, −1 for allowing a win in one, and otherwise 0.
fn merit(game: &Game, mv: Move) -> i32 {
    let mut next = game.clone();
    next.play(mv).unwrap();
    match next.outcome().map(|outcome| outcome.winner()) {
        Some(Some(winner)) => {
            if winner == game.turn() {
                2
            } else {
                -2
            }
        }
        Some(None) => 0,
        None => -i32::from(next.position().winning_move(game.rules()).is_some()),
    }
}

#[test]
fn it_takes_wins_and_avoids_losses_whatever_its_weights() {
    let perverse = "greedy:weights=zero,weight.spread=100,weight.pieces=500";
    let (plain, guarded) = (prepare(perverse), prepare(&format!("{perverse},guard=true")));
    let mut saved_by_guard = 0;
    for seed in 0..300 {
        let game = endgame("6x6", Rules::STANDARD, seed, 1 + seed as usize % 2);
        let best = game.legal_moves().iter().map(|&mv| merit(&game, mv)).max().unwrap();
        let unguarded = merit(&game, choose(&plain, &game, seed).mv);
        assert!(unguarded == best || (unguarded, best) == (-1, 0), "{}", game.fen());
        assert_eq!(merit(&game, choose(&guarded, &game, seed).mv), best, "{}", game.fen());
        saved_by_guard += u32::from(unguarded != best);
    }
    assert!(saved_by_guard > 0);
}

#[test]
fn the_seed_breaks_ties() {
    let agent = prepare("greedy:weights=zero");
    let moves: BTreeSet<_> =
        (0..400).map(|seed| choose(&agent, &Game::default(), seed).mv).collect();
    assert_eq!(moves.len(), 36);
}
