//! The runner, as a library.

mod agents;
mod intervals;
mod selfplay;
mod threads;
