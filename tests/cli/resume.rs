//! `loa resume`.
