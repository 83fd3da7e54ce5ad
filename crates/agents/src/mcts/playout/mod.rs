//! Playing on from a leaf.

mod by_category;
mod cursor;
mod greedy;
mod interface;
mod mast;
mod nst;
mod referee;
mod two_ply;

pub(super) use {
    by_category::{Categories, Corrective, Mixed},
    greedy::{Greedy, Shortlist},
    mast::Mast,
    nst::Nst,
    referee::{AnyPlayout, Referee},
    two_ply::TwoPly,
};
pub use {cursor::Cursor, interface::Playout};
