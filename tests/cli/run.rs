//! `loa run`.
