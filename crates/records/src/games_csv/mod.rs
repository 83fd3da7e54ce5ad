//! games.csv: a row per game.

mod header;
mod read;
mod row;
mod write;

pub(crate) use header::Header;
pub use read::GamesReader;
pub use row::GameRow;
pub use write::{GAMES_HEADER, NewRow};
