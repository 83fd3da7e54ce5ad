//! `loa agents`.
