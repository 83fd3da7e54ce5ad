//! Problem sets: positions with known winning moves, and how often agents find one.
//!
//! This crate is internal: it is outside the compatibility promise, and may change in any release.
//! The files that it reads and writes are inside it.

mod answers;
mod epd;
mod report;

pub use answers::{Answers, SuiteFolder, TestSuite};
pub use epd::{Problem, ProblemSet};
