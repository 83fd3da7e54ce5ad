//! Gathering the leaves of many games into each call of the user's evaluator.
//!
//! Each worker thread plays its games as coroutines. A game runs until its search needs an
//! evaluation, and its leaves then join a batch. A full batch goes to the calling thread at once,
//! and the worker goes on with other games, so the search and the evaluator work at the same time.

mod batch;
mod capacity;
mod queue;
mod scheduler;

pub(crate) use self::{
    batch::Evaluator,
    capacity::Demand,
    scheduler::{Coroutines, evaluate, is_in_coroutine},
};
