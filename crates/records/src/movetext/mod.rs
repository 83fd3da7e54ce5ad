//! PGN and move lists. A move list is read as PGN with no tags.

mod lines;
mod read;
mod tags;
mod tokens;
mod write;

pub(crate) use read::MovetextReader;
