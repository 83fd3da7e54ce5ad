//! Pinned play.
