//! `loa play`.
