//! `loa report`.
