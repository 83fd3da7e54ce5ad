//! Proving a position's value: searching for each side in turn, and gathering the proof.

use loa_core::Color;
use loa_proof::{Claim, Value};

use crate::{attempt::Attempt, gather, proof::Proof, solution::Unknown, strategy::Strategy};

/// Proves the game's value, trying first whether `favourite` wins.
pub(crate) fn prove(attempt: &mut Attempt, favourite: Color) -> Result<Proof, Unknown> {
    let game = attempt.game;
    if let Some(outcome) = game.outcome() {
        return match outcome.winner() {
            Some(winner) => prove_win(attempt, winner),
            None => Ok(draw(attempt, Strategy::default())),
        };
    }
    if game.position().winning_move(game.rules()).is_some() {
        return prove_win(attempt, game.turn());
    }
    for attacker in [favourite, !favourite] {
        if let Some(winner) = attempt.attack(attacker)? {
            return prove_win(attempt, winner);
        }
    }
    // Neither side seems to win. But the search counts a repetition as the attacker's failure, which
    // is wrong if the repeated position is later found to be won. Gathering the defence exposes such
    // a mistake, and the next attack keeps that win, so in the end no mistake is left.
    let mut defences = Strategy::default();
    for attacker in [favourite, !favourite] {
        loop {
            if let Some(winner) = attempt.attack(attacker)? {
                return prove_win(attempt, winner);
            }
            if let Some(defence) = gather::hold(attempt, !attacker)? {
                defences.absorb(defence);
                break;
            }
        }
    }
    Ok(draw(attempt, defences))
}

fn draw(attempt: &Attempt, strategy: Strategy) -> Proof {
    let identity = attempt.identity_in_draw();
    let claim = Claim { game: attempt.game.clone(), value: Value::Draw, identity };
    Proof { claim, strategy, plies: None }
}

fn prove_win(attempt: &mut Attempt, winner: Color) -> Result<Proof, Unknown> {
    let game = attempt.game;
    let Some(gather::Win { strategy, plies }) = gather::win(attempt, winner)? else {
        // A limit may have cut short the search for another move.
        attempt.check_limits()?;
        return Err(Unknown::Repetition);
    };
    if plies > game.plies_left() {
        return Err(Unknown::MoveLimit);
    }
    let value = if winner == game.turn() { Value::Win } else { Value::Loss };
    let claim = Claim { game: game.clone(), value, identity: attempt.identity_in_win() };
    Ok(Proof { claim, strategy, plies: Some(plies) })
}
