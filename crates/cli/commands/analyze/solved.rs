//! What the solver proved of a game, in words.

use loa_core::{Color, Game};
use loa_records::{Record, move_number};
use loa_solver::{Postmortem, Value};

use crate::commands::solve::verdict;

/// The side to move after this many plies.
pub(super) fn turn_after(game: &Game, plies: u64) -> Color {
    if plies.is_multiple_of(2) { game.start().turn() } else { !game.start().turn() }
}

/// What the solver has proved of the position after this many plies.
pub(super) fn proved(game: &Game, solved: &Postmortem, plies: u64) -> Option<String> {
    let row = solved.positions.iter().find(|row| row.played == plies)?;
    Some(match row.value.proved()? {
        Value::Win => format!("{} wins", turn_after(game, plies)),
        Value::Loss => format!("{} wins", !turn_after(game, plies)),
        Value::Draw => "drawn".to_owned(),
    })
}

pub(super) fn describe(record: &Record, solved: &Postmortem) -> String {
    let game = record.game();
    let now = solved.positions.last().filter(|_| game.outcome().is_none());
    let now = now.map(|row| format!("Solver: {}.", verdict(game.turn(), row)));
    let turn = solved.lost_at.filter(|_| !game.moves().is_empty()).map(|ply| {
        let result = proved(game, solved, ply).unwrap_or_default();
        let Some(index) = (ply as usize).checked_sub(1) else {
            return format!("Proved: {result} from the start.");
        };
        if index < record.opening_plies().unwrap_or(0) {
            return format!("Proved: {result} from the opening, which neither player chose.");
        }
        let played = format!("{} {}", move_number(game, index), game.moves()[index]);
        let before = solved.positions.iter().find(|row| row.played + 1 == ply);
        match before.and_then(|row| Some((&row.value, row.r#move.as_ref()?))) {
            Some((value, better)) if solved.exact => {
                format!("Proved: {played} lost the game; {better} was a {value}.")
            }
            _ => {
                format!("Proved: {result} from {played} on. The position before it is not solved.")
            }
        }
    });
    let lines = Vec::from_iter(turn.into_iter().chain(now));
    if lines.is_empty() {
        "The solver found no move that lost the game.".to_owned()
    } else {
        lines.join("\n")
    }
}
