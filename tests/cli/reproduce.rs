//! `loa reproduce`.
