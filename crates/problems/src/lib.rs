//! Problem sets: positions whose values and right moves are known, and how agents do on them.
//!
//! This crate is internal: it is outside the compatibility promise, and may change in any release.
//! The files that it reads and writes are inside it.

mod answers;
mod ask;
mod csv_files;
mod epd;
mod manifest;
mod report;
mod reproduce;
mod standings;
mod suite;

pub use answers::Answers;
pub use epd::{Problem, ProblemSet};
pub use reproduce::{Reproduced, reproduce};
pub use suite::{Progress, SuiteFolder, TestSuite};
