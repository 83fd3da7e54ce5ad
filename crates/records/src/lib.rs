//! Lines of Action game records: CSV, SGF, PGN and move lists, and positions as numpy arrays.
//!
//! ```no_run
//! use loa_records::{ReadOptions, RecordReader};
//!
//! for record in RecordReader::open("games.sgf".as_ref(), ReadOptions::default())? {
//!     print!("{}", record?.to_pgn());
//! }
//! # Ok::<(), loa_records::ReadError>(())
//! ```

mod book;
mod builder;
mod cell;
mod error;
mod format;
mod games_csv;
mod movetext;
mod notation;
mod notes;
mod positions;
mod rated;
mod reader;
mod record;
mod sgf;
mod source;
mod termination;

pub use book::read_book;
pub use builder::ReadOptions;
pub use error::ReadError;
pub use positions::{Marks, PositionReader, PositionRow, PositionWriter};
pub use reader::RecordReader;
pub use record::Record;
pub use termination::{Termination, Verdict};

// Hidden items join this workspace's crates to each other, and may change in any release.
#[doc(hidden)]
pub use {
    book::BookReader,
    cell::{guard_cell, push_cell, unguard_cell},
    games_csv::{GAMES_HEADER, GameRow, GamesReader, GamesWriter, NewRow, replay_moves},
    notation::{is_board, parse_move},
    notes::{MOVES, MOVES_HEADER, MoveNote, MoveNotes, moves_file, position_rows},
    positions::{GAMES_PER_PART, POSITIONS, part_file, part_files, part_numbers},
    rated::RatedGames,
    record::move_number,
    source::{games_file, is_compressed},
};
