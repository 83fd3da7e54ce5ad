//! SGF, game type 9.

mod meaning;
mod syntax;
mod write;

pub(crate) use syntax::SgfReader;

/// Private properties, for what SGF has no word for.
const TERMINATION: &str = "XT";
const OPENING_PLIES: &str = "XO";
