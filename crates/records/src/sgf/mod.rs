//! SGF, game type 9.

mod moves;
mod properties;
mod setup;
mod syntax;
mod write;

pub(crate) use {properties::build, syntax::SgfParser};

/// Private properties, for what SGF has no word for.
const TERMINATION: &str = "XT";
const OPENING_PLIES: &str = "XO";
