//! forfeits.csv: what an outside engine did in each game that it forfeited.

use std::{collections::HashMap, path::Path};

use loa_records::{Termination, push_cell, unguard_cell};

pub(crate) const FORFEITS: &str = "forfeits.csv";
pub(crate) const FORFEITS_HEADER: &str = "game,agent,termination,reason\n";

pub(crate) fn write_forfeit(
    out: &mut Vec<u8>,
    game: u64,
    agent: &str,
    how: Termination,
    reason: &str,
) {
    // A row keeps to one line, which is how resuming and merging find it.
    for cell in [&game.to_string(), agent, how.name(), &reason.replace(char::is_control, " ")] {
        push_cell(out, cell);
        out.push(b',');
    }
    out.pop();
    out.push(b'\n');
}

/// The reason for each forfeit, by its game. Reasons are not worth failing a run for, so a damaged
/// row has none.
pub(crate) fn read_reasons(dir: &Path) -> HashMap<u64, String> {
    let mut reasons = HashMap::new();
    let Ok(file) = csv::Reader::from_path(dir.join(FORFEITS)) else { return reasons };
    for row in file.into_records().map_while(Result::ok) {
        let game = row.get(0).and_then(|cell| cell.parse().ok());
        if let (Some(game), Some(reason)) = (game, row.get(3)) {
            reasons.insert(game, unguard_cell(reason).to_owned());
        }
    }
    reasons
}
