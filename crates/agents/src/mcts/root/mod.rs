//! What is done at the root: which children are visited, and which is played.

mod best_child;
mod gumbel;
mod interface;

pub use interface::{Root, RootPolicy};
pub(super) use {
    best_child::{Highest, MostVisited},
    gumbel::Gumbel,
    interface::AnyRootPolicy,
};
