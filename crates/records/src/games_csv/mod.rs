//! games.csv: a row per game. Other tables may have a row per position.

mod export;
mod header;
mod read;
mod row;
mod rows;
mod table;
mod winner;
mod write;

pub use export::GamesWriter;
pub(crate) use export::RowBuffer;
pub(crate) use header::Header;
pub use read::GamesReader;
pub use row::{GameRow, replay_moves};
pub(crate) use table::TableReader;
pub use write::{GAMES_HEADER, NewRow};
