//! The rules of Lines of Action.
