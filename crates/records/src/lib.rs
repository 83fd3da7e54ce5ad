//! Lines of Action game records: CSV, SGF, PGN and move lists.

mod cell;
mod error;
mod games_csv;
mod termination;
mod text;

pub use cell::{guard_cell, push_cell, unguard_cell};
pub use error::ReadError;
pub use games_csv::{GAMES_HEADER, GameRow, GamesReader, NewRow};
pub use termination::{Termination, Verdict};
pub use text::{TextReader, read_text};
