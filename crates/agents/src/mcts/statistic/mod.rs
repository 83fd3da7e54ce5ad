//! What a search may keep beside its visits and means. It keeps only what its formula names.

mod amaf;
mod grave;
mod history;
mod improved_policy;
mod interface;
mod proof_numbers;
mod store;
mod transition;
mod variance;

pub use interface::{Nodes, Statistic};
pub(super) use {
    amaf::Amaf,
    grave::Grave,
    history::History,
    improved_policy::ImprovedPolicy,
    proof_numbers::ProofNumbers,
    store::{AnyStatistic, Statistics, Store},
    transition::Transition,
    variance::Variance,
};
