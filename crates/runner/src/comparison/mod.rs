//! The same experiment under several rules or layouts, side by side.

mod answer;
mod contrast;
mod report;
mod summary;

use std::path::Path;

use loa_agents::Registry;
use loa_files::{Contents, Differences, Versions};
use loa_folders::{FolderKind, Opened, Request};
use serde::{Deserialize, Serialize};

pub use self::{report::ComparisonReport, summary::layout_name};
use crate::{DryRun, Experiment, Result, Run, RunOptions};

/// A comparison's manifest, which only lists its subfolders.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct VariantList {
    #[serde(flatten)]
    versions: Versions,
    variants: Vec<String>,
}

impl FolderKind for VariantList {
    const CONTENTS: Contents = Contents::Variants(Vec::new());

    fn noun(&self) -> &'static str {
        "experiment"
    }

    fn versions(&self) -> &Versions {
        &self.versions
    }

    /// More variants extend a comparison. Each run judges its own folder.
    fn obstacles_to(&self, new: &Self, dir: &Path) -> Result<Differences> {
        let removed = self.variants.iter().filter(|name| !new.variants.contains(name));
        Ok(Differences(
            removed.map(|name| format!("{}: removed", dir.join(name).display())).collect(),
        ))
    }
}

/// A folder with a run for each variant, locked for as long as this lives.
#[derive(Debug)]
pub struct Comparison(Opened<VariantList>);

impl Comparison {
    /// Claims `dir`, and opens a run for each variant in its subfolder.
    pub fn open(
        variants: &[Experiment],
        dir: &Path,
        registry: &Registry,
        options: &RunOptions,
    ) -> Result<(Self, Vec<Run>)> {
        for variant in variants {
            DryRun::new(variant)?;
        }
        if let Some(first) = variants.first() {
            first.check_engines()?;
        }
        let names = Vec::from_iter(variants.iter().filter_map(Experiment::variant));
        let subfolders = Vec::from_iter(names.iter().map(|name| dir.join(name)));
        let comparison = Self::claim(names, dir, registry, options)?;

        let options = RunOptions { fresh: false, ..options.clone() };
        let open =
            |index: usize| Run::open(&variants[index], &subfolders[index], registry, &options);
        // The runs that exist open first, so that a refusal by one of them creates no other.
        let mut existing = Vec::new();
        for (index, subfolder) in subfolders.iter().enumerate() {
            existing.push(if subfolder.exists() { Some(open(index)?) } else { None });
        }
        comparison.record()?;
        let mut runs = Vec::new();
        for (index, run) in existing.into_iter().enumerate() {
            runs.push(match run {
                Some(run) => run,
                None => open(index)?,
            });
        }
        Ok((comparison, runs))
    }

    pub(crate) fn claim(
        variants: Vec<String>,
        dir: &Path,
        registry: &Registry,
        options: &RunOptions,
    ) -> Result<Self> {
        let manifest = VariantList { versions: Versions::default(), variants };
        let request = Request { manifest, agents: Vec::new() };
        loa_folders::open(dir, request, registry, options.for_opening()).map(Self)
    }

    /// Records the list of variants. Call it once the runs that were there are known to fit.
    pub(crate) fn record(&self) -> Result<()> {
        self.0.record()
    }

    /// Where `fresh` put the earlier results.
    pub fn moved_aside(&self) -> Option<&Path> {
        self.0.folder.moved_aside()
    }
}
