//! The `loa` program, run as a user runs it.

mod agents;
mod analyze;
mod engines;
mod merge;
mod play;
mod replay;
mod report;
mod reproduce;
mod resume;
mod run;
mod submit;
mod support;
mod tune;
