//! Self-play weight fitting and SPSA for Lines of Action agents.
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

mod explore;
mod file;
mod fitting;
mod import;
mod openings;
mod plan;
mod regression;
mod reproduce;
mod samples;
mod session;
mod spsa;
mod state;
mod tune;
mod tuned;

pub use session::Progress;
pub use state::ClosingMatch;
pub use tune::Tune;
pub use tuned::Tuned;
// Hidden items join this workspace's crates to each other, and may change in any release.
#[doc(hidden)]
pub use {
    reproduce::{Reproduced, reproduce},
    state::Step,
};

type Result<T, E = loa_runner::Error> = std::result::Result<T, E>;
