//! What commands show: boards, tables, progress, results and errors.

pub(crate) mod board;
pub(crate) mod failure;
pub(crate) mod output;
pub(crate) mod progress;
pub(crate) mod results;
pub(crate) mod signals;
