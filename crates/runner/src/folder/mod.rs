//! The games in a run's folder: writing them, reading them back and checking them.

pub(crate) mod backlog;
pub(crate) mod check;
pub(crate) mod forfeits;
pub(crate) mod log;
pub(crate) mod lost_parts;
pub(crate) mod plan;
pub(crate) mod positions;
pub(crate) mod resume;
pub(crate) mod stored;
pub(crate) mod timings;
