//! Self-play weight fitting, SPSA and network training for Lines of Action agents.
//!
//! A tune gives the same result at any thread count, resumes after a kill, and ends with a match
//! of its result against its starting point.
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

mod fit;
mod plan;
mod report;
mod reproduce;
mod run;
mod samples;
mod session;
mod spsa;
mod state;
mod train;
mod tuned;

// These serve the command line, and may change in any release.
#[doc(hidden)]
pub use reproduce::{Reproduced, reproduce};
pub use run::Tune;
pub use session::Progress;
pub use state::ClosingMatch;
pub use tuned::Tuned;

type Result<T, E = loa_runner::Error> = std::result::Result<T, E>;
