//! The same experiment under several rules or layouts, side by side.

mod report;
mod summary;

use std::path::Path;

use loa_agents::Registry;
use loa_files::{Contents, Folder, MANIFEST, Versions, refuse, to_toml};

pub use self::{report::ComparisonReport, summary::layout_name};
use crate::{DryRun, Error, Experiment, Result, Run, RunOptions};

/// A folder with a run for each variant, locked for as long as this lives.
#[derive(Debug)]
pub struct Comparison {
    folder: Folder,
    variants: Vec<String>,
}

impl Comparison {
    /// Claims `dir`, and opens a run for each variant in its subfolder.
    pub fn open(
        variants: &[Experiment],
        dir: &Path,
        registry: &Registry,
        options: &RunOptions,
    ) -> Result<(Self, Vec<Run>)> {
        variants.iter().try_for_each(|variant| DryRun::new(variant).map(drop))?;
        variants.first().map(Experiment::check_engines).transpose()?;
        let this = Self::claim(
            variants.iter().filter_map(Experiment::variant).collect(),
            dir,
            options.fresh,
        )?;
        let options = RunOptions { fresh: false, ..options.clone() };
        let places = || variants.iter().zip(this.variants.iter().map(|name| dir.join(name)));
        let open = |variant, dir: &Path| Run::open(variant, dir, registry, &options);
        // The runs that exist open first, so that a refusal by one of them creates no other.
        let existing =
            places().map(|(variant, dir)| dir.exists().then(|| open(variant, &dir)).transpose());
        let existing = existing.collect::<Result<Vec<_>>>()?;
        this.record()?;
        let runs = places()
            .zip(existing)
            .map(|((variant, dir), run)| run.map_or_else(|| open(variant, &dir), Ok));
        let runs = runs.collect::<Result<_>>()?;
        Ok((this, runs))
    }

    pub(crate) fn claim(variants: Vec<String>, dir: &Path, fresh: bool) -> Result<Self> {
        let folder = Folder::claim(dir, fresh)?;
        if dir.join(MANIFEST).exists() {
            check_extends(dir, &variants).map_err(Error::in_earlier_results)?;
        }
        Ok(Self { folder, variants })
    }

    /// Records the list of variants. Call it once the runs that were there are known to fit.
    pub(crate) fn record(&self) -> Result<()> {
        #[derive(serde::Serialize)]
        struct List<'a> {
            #[serde(flatten)]
            versions: Versions,
            variants: &'a [String],
        }
        let list = List { versions: Versions::default(), variants: &self.variants };
        self.folder.write(MANIFEST, to_toml(&list))
    }

    /// Where `fresh` put the earlier results.
    pub fn moved_aside(&self) -> Option<&Path> {
        self.folder.moved_aside()
    }
}

fn check_extends(dir: &Path, variants: &[String]) -> Result<()> {
    let Contents::Variants(old) = Contents::of(dir)? else {
        refuse!("{} holds results that are not a comparison of variants", dir.display());
    };
    match old.iter().find(|old| variants.iter().all(|name| **old != dir.join(name))) {
        Some(old) => {
            refuse!("{} holds a different experiment:\n  {}: removed", dir.display(), old.display())
        }
        None => Ok(()),
    }
}
