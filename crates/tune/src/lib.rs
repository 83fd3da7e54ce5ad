//! Self-play weight fitting, SPSA and network training for Lines of Action agents.
//!
//! A tune gives the same result at any thread count, resumes after a kill, and ends with a match
//! of its result against its starting point. [`TuneFile`] also reads a file with a `[sweep]`.
//!
//! ```no_run
//! use loa_agents::Registry;
//! use loa_runner::Workers;
//! use loa_tune::Tune;
//!
//! let registry = Registry::builtin();
//! let tune = Tune::load("tune-quick.toml".as_ref(), &registry)?;
//! let tuned = tune.run("results/tune-quick".as_ref(), &registry, &Workers::default(), |_| {})?;
//! println!("{}", tuned.verdict());
//! # Ok::<(), loa_runner::Error>(())
//! ```

mod agent_file;
mod course;
mod examples;
mod file;
mod fit;
mod folder;
mod history;
mod keys;
mod method;
mod methods;
mod openings;
mod plan;
mod progress;
mod report;
mod reproduce;
mod rounds;
mod run;
mod session;
mod setup;
mod spsa;
mod state;
mod sweep;
mod targets;
mod train;
mod tune_file;
mod tuned;

pub use progress::Progress;
pub use reproduce::{Reproduced, reproduce};
pub use run::Tune;
pub use state::ClosingMatch;
pub use sweep::{Sweep, SweepReport};
pub use tune_file::TuneFile;
pub use tuned::Tuned;
