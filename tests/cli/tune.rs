//! `loa tune`.
