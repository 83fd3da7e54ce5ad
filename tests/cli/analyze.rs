//! `loa analyze`.
