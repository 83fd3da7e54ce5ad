//! The rules, against known counts and plain code.

mod properties;
mod reference;
