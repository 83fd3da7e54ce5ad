//! Problem sets: positions with known winning moves, and how often agents find one.

mod answers;
mod epd;
mod report;

pub use answers::{Answers, Exam};
pub use epd::{Problem, read_problems};
