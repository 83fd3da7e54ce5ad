//! Seeded, resumable Lines of Action tournaments.
//!
//! A [`Match`] plays two agents in memory:
//!
//! ```
//! use loa_agents::Registry;
//! use loa_core::{Position, Rules};
//! use loa_runner::{Match, Openings};
//!
//! let registry = Registry::builtin();
//! let greedy = registry.prepare(&"greedy".parse()?, ".".as_ref())?;
//! let random = registry.prepare(&"random".parse()?, ".".as_ref())?;
//! let openings = Openings::random(Position::start(), Rules::STANDARD, 4, 42, 50)?;
//! let tally = Match::new(&greedy, &random, &openings).play()?;
//! assert_eq!(tally.games(), 100);
//! assert!(tally.score().value() > 0.5);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A [`Run`] plays an [`Experiment`] into a folder, and resumes it there:
//!
//! ```
//! # use loa_agents::Registry;
//! use loa_runner::{Experiment, Run, RunOptions};
//!
//! # let (registry, scratch) = (Registry::builtin(), tempfile::tempdir()?);
//! # let dir = scratch.path();
//! let experiment = Experiment::new().with_agent("greedy", &registry)?.with_agent("random", &registry)?;
//! let mut run = Run::open(&experiment, dir, &registry, &RunOptions::default())?;
//! assert_eq!(run.play(|_progress| {})?.games, 100);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! With [`Format::SelfPlay`] one agent plays both sides, and the folder keeps its positions:
//!
//! ```
//! # use loa_agents::Registry;
//! use loa_records::PositionReader;
//! use loa_runner::{Experiment, Format, Run, RunOptions};
//!
//! # let (registry, scratch) = (Registry::builtin(), tempfile::tempdir()?);
//! # let dir = scratch.path();
//! let experiment = Experiment::new().with_format(Format::SelfPlay).with_games(5);
//! let experiment = experiment.with_agent("mcts:nodes=20", &registry)?;
//! let done = Run::open(&experiment, dir, &registry, &RunOptions::default())?.play(|_| {})?;
//! assert_eq!(PositionReader::open(dir)?.count() as u64, done.positions);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod book;
mod comparison;
mod dry_run;
mod experiment;
mod folder;
mod limits;
mod merge;
mod options;
mod play;
mod report;
mod reproduce;
mod run;
mod sprt;
mod standing;

pub use experiment::{
    Experiment,
    agent::ManifestAgent,
    manifest::Manifest,
    schedule::{Format, Shard},
};
pub use loa_files::{Error, ErrorKind, Remedy};
pub use options::RunOptions;
pub use play::{
    matches::Match,
    openings::Openings,
    referee::{PlayedGame, Referee, Usage},
    workers::Workers,
};
pub use report::{joint_report, report};
pub use run::{Progress, Run};
// Hidden items join this workspace's crates to each other, and may change in any release.
#[doc(hidden)]
pub use {
    book::{Book, BookOptions},
    comparison::{Comparison, ComparisonReport, layout_name},
    dry_run::{DryRun, ScheduledGame},
    experiment::{extend::Extension, opening_source::OpeningSource},
    folder::resume::is_finished,
    limits::THREADS as MOST_THREADS,
    merge::Merge,
    play::stopwatch::Stopwatch,
    play::workers::{Cancel, Interleaver},
    reproduce::{ReproduceOptions, Reproduced, Reproduction},
};

use loa_files::Result;
