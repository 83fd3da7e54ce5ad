//! Arithmetic that users write as text, evaluated over many rows at once.

mod program;
mod syntax;

pub(crate) use program::{Binding, Program, Registers};
pub(crate) use syntax::{Formula, Name};
