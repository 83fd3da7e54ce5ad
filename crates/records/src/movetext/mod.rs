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
