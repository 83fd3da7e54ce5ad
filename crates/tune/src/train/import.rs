//! Positions to learn from, out of `.npz` files.

use std::path::PathBuf;

use loa_records::{PositionReader, PositionRow};
use loa_runner::Error;

use super::{
    examples::{Examples, Ply},
    plan::Train,
};
use crate::{
    Result,
    plan::{Imported, Plan, openings::Sightings},
    samples::is_in_share,
};

/// They take about 36 bytes each in memory.
const MOST_POSITIONS: usize = 1_000_000_000;

/// Every row that has a score or a result.
pub(crate) fn import(files: &[PathBuf], plan: &Plan, train: &Train) -> Result<(Imported, Vec<u8>)> {
    let (mut examples, mut seen, mut games) = (Examples::default(), Sightings::new(plan)?, 0);
    for file in files {
        let mut rows = PositionReader::open(file).map_err(Error::bad_input)?.peekable();
        let mut plies = Vec::new();
        while let Some(row) = rows.next() {
            let row = row.map_err(Error::bad_input)?;
            seen.note(&row.position);
            let next = rows
                .peek()
                .and_then(|next| next.as_ref().ok())
                .filter(|next| next.game == row.game);
            let (goes_on, ends_game) =
                (next.is_some_and(|next| follows(&row, next)), next.is_none());
            let result = row.result.map(f64::from);
            plies.push(ply_of(row));
            // Rows may have been filtered or shuffled, and then a return runs only to the gap.
            if !goes_on {
                examples.add_game(
                    &train.examples(&plies, result),
                    is_in_share(games, train.validation),
                );
                plies.clear();
                games += u64::from(ends_game);
            }
            if examples.training.len() > MOST_POSITIONS {
                loa_files::refuse!("`data` may hold at most {MOST_POSITIONS} positions");
            }
        }
    }
    if examples.training.is_empty() {
        loa_files::refuse!("`data` holds no position with a score or a result");
    }
    let bytes = examples.to_bytes();
    Ok((seen.of_import(&bytes), bytes))
}

fn follows(row: &PositionRow, next: &PositionRow) -> bool {
    row.ply.checked_add(1) == Some(next.ply) && row.position.turn() != next.position.turn()
}

fn ply_of(row: PositionRow) -> Ply {
    let is_proven = row.score.is_some_and(|score| score == 0.0 || score == 1.0);
    let most = row.visits.iter().map(|&(_, visits)| visits).max();
    let is_best = |(mv, most)| is_proven || row.visits.contains(&(mv, most));
    let leads_on = row.played.zip(most).is_none_or(is_best);
    let policy = super::policy_of(row.visits, row.played, is_proven);
    Ply { position: row.position, score: row.score.map(f64::from), leads_on, policy }
}

#[cfg(test)]
mod tests {
    use loa_core::Position;

    use super::*;

    #[test]
    fn a_move_that_was_not_the_most_visited_cuts_the_return_off() {
        let moves = Position::start().moves();
        let leads_on = |played: usize, visits: &[u32]| {
            let mut row = PositionRow::new(Position::start(), 0, 0, moves[played]);
            row.visits = moves.iter().copied().zip(visits.iter().copied()).collect();
            ply_of(row).leads_on
        };
        assert!(leads_on(1, &[3, 9, 9]) && leads_on(0, &[]));
        assert!(!leads_on(0, &[3, 9, 9]) && !leads_on(3, &[3, 9, 9]));
    }
}
