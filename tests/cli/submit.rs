//! `loa submit`.
