//! The statistics, against other tools and simulations.

mod reference;
mod simulation;
