//! games.csv: a row per game.

mod export;
mod header;
mod read;
mod row;
mod winner;
mod write;

pub use export::GamesWriter;
pub(crate) use export::RowBuffer;
pub(crate) use header::Header;
pub use read::GamesReader;
pub use row::{GameRow, replay_moves};
pub use write::{GAMES_HEADER, NewRow};
