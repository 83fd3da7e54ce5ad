//! PGN and move lists. A move list is read as PGN with no tags.

mod heading;
mod lines;
mod open_game;
mod origin;
mod read;
mod remark;
mod tags;
mod tokens;
mod write;

pub(crate) use read::MovetextReader;
pub(crate) use tokens::{holds_board, holds_move, is_only_play};
