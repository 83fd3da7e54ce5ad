//! games.csv: a row per game.

mod header;
mod read;
mod row;
mod write;

pub(crate) use header::Header;
pub use read::{GamesReader, games_file, is_compressed};
pub(crate) use read::{MAX_TITLE_LINES, Text, decode_source, open_source};
pub use row::GameRow;
pub use write::{GAMES_HEADER, NewRow};
