//! Pluggable Lines of Action agents and their evaluation.

/// The agent kinds that a program knows.
pub struct Registry;

impl Registry {
    /// The built-in kinds.
    pub fn builtin() -> Self {
        Self
    }
}
