//! Records as an opening book.

use std::path::Path;

use loa_core::{Game, Position, Rules};

use crate::{ReadError, ReadOptions, RecordReader};

const MAX_OPENINGS: usize = 1_000_000;
const MAX_PLIES: usize = 10_000_000;

/// Reads an opening book: move lists or FENs, one a line, or games in any record format.
///
/// Each opening is an unfinished game under `rules`, from `start` unless it has its own FEN. It is
/// cut to `plies` if that is given, or else to the `opening_plies` of a games.csv. The file's order
/// and any repeats are kept. An illegal or finished opening is an error.
pub fn read_book(
    path: &Path,
    start: Position,
    rules: Rules,
    plies: Option<usize>,
) -> Result<Vec<Game>, ReadError> {
    // A whole game is read by its own rules: `rules` might end it in the part that is cut off.
    let mut options = ReadOptions::default().with_start(start);
    options.game_per_line = true;
    let mut openings = Vec::new();
    let mut total_plies = 0;
    for record in RecordReader::open(path, options)? {
        let record = record?;
        let refuse = |why| ReadError::new(path, why).at_line(record.line).in_game(record.number);
        let kept = plies.or(record.opening_plies()).unwrap_or(usize::MAX);
        let mut opening = Game::new(*record.game().start(), rules);
        let played = record.game().moves().iter().take(kept).try_for_each(|&mv| opening.play(mv));
        if let Some(outcome) = opening.outcome() {
            return Err(refuse(format!(
                "an opening must be unfinished, but this is over after {} plies ({outcome}); \
                 set `plies` to take only the start of each game",
                opening.moves().len()
            )));
        }
        played.map_err(|error| refuse(error.to_string()))?;
        total_plies += opening.moves().len();
        if openings.len() == MAX_OPENINGS || total_plies > MAX_PLIES {
            return Err(refuse(format!(
                "a book may hold {MAX_OPENINGS} openings and {MAX_PLIES} plies in all"
            )));
        }
        openings.push(opening);
    }
    Ok(openings)
}
