//! `loa engines`.
