//! `loa merge`.
