//! Playing games, with no files.

pub(crate) mod adjudication;
pub(crate) mod matches;
pub(crate) mod openings;
pub(crate) mod referee;
mod sampler;
pub(crate) mod score;
pub(crate) mod seed;
pub(crate) mod stopwatch;
pub(crate) mod workers;
