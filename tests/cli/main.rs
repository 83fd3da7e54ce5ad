//! The `loa` program, run as a user runs it.

mod agents;
mod analyze;
mod engines;
mod experiment_files;
mod experiments;
mod merge;
mod networks;
mod play;
mod recorded_moves;
mod records;
mod release_1;
mod replay;
mod report;
mod reproduce;
mod resume;
mod run;
mod selfplay;
mod statistics;
mod stored_agents;
mod submit;
mod support;
mod train;
mod tune;
