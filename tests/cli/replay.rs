//! `loa replay`.
