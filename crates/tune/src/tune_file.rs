//! Any tuning file, with a `[sweep]` or without.

use std::path::Path;

use loa_agents::Registry;
use loa_files::{Result, Setting};

use crate::{
    run::Tune,
    sweep::{SWEEP, Sweep},
};

/// What a tuning file asks for.
#[derive(Clone, Debug)]
#[expect(clippy::large_enum_variant, reason = "a program has one")]
pub enum TuneFile {
    /// One tune or training.
    One(Tune),
    /// One for each combination of its `[sweep]`.
    Sweep(Sweep),
}

impl TuneFile {
    /// Reads a tuning file.
    pub fn load(path: &Path, registry: &Registry) -> Result<Self> {
        Self::read(&Setting::read(path)?, registry)
    }

    /// Reads settings that come from anywhere.
    #[doc(hidden)]
    pub fn read(file: &Setting, registry: &Registry) -> Result<Self> {
        match file.open_table()?.get(SWEEP) {
            Some(sweep) => Sweep::read(file, sweep, registry).map(Self::Sweep),
            None => Tune::read(file, registry).map(Self::One),
        }
    }

    /// The same with another seed. A sweep of seeds refuses it.
    pub fn with_seed(self, seed: u64) -> Result<Self> {
        match self {
            Self::One(tune) => tune.with_seed(seed).map(Self::One),
            Self::Sweep(sweep) => sweep.with_seed(seed).map(Self::Sweep),
        }
    }

    /// Makes it move an earlier folder aside, and not resume it.
    #[must_use]
    pub fn with_fresh(self, fresh: bool) -> Self {
        match self {
            Self::One(tune) => Self::One(tune.with_fresh(fresh)),
            Self::Sweep(sweep) => Self::Sweep(sweep.with_fresh(fresh)),
        }
    }

    /// Makes it resume although an agent's files have changed, and record that.
    #[must_use]
    pub fn with_allow_changed_files(self, allow: bool) -> Self {
        match self {
            Self::One(tune) => Self::One(tune.with_allow_changed_files(allow)),
            Self::Sweep(sweep) => Self::Sweep(sweep.with_allow_changed_files(allow)),
        }
    }

    /// Its name, which is fit for a folder.
    pub fn name(&self) -> &str {
        match self {
            Self::One(tune) => tune.name(),
            Self::Sweep(sweep) => sweep.name(),
        }
    }

    /// What is worth knowing before it runs.
    pub fn warnings(&self) -> Vec<String> {
        match self {
            Self::One(tune) => tune.warnings(),
            Self::Sweep(sweep) => sweep.warnings(),
        }
    }
}
