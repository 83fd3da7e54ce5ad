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

mod carried;
mod comparison;
mod difference;
mod dry_run;
mod error;
mod experiment;
mod experiment_file;
mod folder;
mod limits;
mod log;
mod manifest;
mod matches;
mod merge;
mod openings;
mod plan;
mod referee;
mod reproduce;
mod run;
mod schedule;
mod score;
mod seed;
mod settings;
mod stored;
mod stored_forms;
mod timings;
mod workers;

pub use error::{Error, ErrorKind};
pub use experiment::Experiment;
pub use manifest::{Manifest, ManifestAgent};
pub use matches::Match;
pub use openings::Openings;
pub use referee::{PlayedGame, Referee};
pub use run::{Progress, Run, RunOptions};
pub use schedule::{Format, Shard};
pub use timings::Usage;
pub use workers::Workers;

/// What this workspace's other crates share. It is not public API, and may change in any release.
#[doc(hidden)]
pub mod support {
    pub use crate::{
        comparison::{Comparison, VariantSummary},
        dry_run::{DryRun, ScheduledGame},
        folder::{Folder, MANIFEST, SLURM, check_folder_name},
        manifest::{SweepPoint, Versions, read_manifest},
        merge::{Merged, Shards, is_finished},
        openings::OpeningSource,
        reproduce::{ReproduceOptions, Reproduced, Reproduction},
        run::check_extension,
        seed::derive_seed,
        settings::{Setting, Table, read_agent, read_layout, read_name, read_openings, read_rules},
        stored_forms::{layout as stored_layout, rules as stored_rules},
        timings::{Timing, Timings},
        workers::Cancel,
    };
}
