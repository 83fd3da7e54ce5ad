//! Positions to learn from, as the arrays of a numpy `.npz` file.

mod npy;
mod npz;
mod parts;
mod read;
mod row;
mod sparse;
mod write;

pub use parts::{GAMES_PER_PART, POSITIONS, part_file, part_files, part_numbers};
pub use read::PositionReader;
pub use row::{Marks, PositionRow};
pub use write::PositionWriter;
