//! What earlier submissions have finished.

use std::{fs, path::Path};

use anyhow::{Result, anyhow};
use loa_agents::Registry;
use loa_runner::{
    Experiment, Manifest, Run, RunOptions, Shard,
    support::{MANIFEST, is_finished},
};

/// Whether `out` holds every game of this shard, or with `None`, of the whole run.
///
/// A folder that a job would refuse is an error now, rather than after hours in the queue.
pub(super) fn is_done(
    variants: &[Experiment],
    shard: Option<Shard>,
    out: &Path,
    registry: &Registry,
) -> Result<bool> {
    let mut is_done = true;
    for variant in variants {
        let mut dir = out.to_owned();
        dir.extend(shard.map(Shard::folder_name).into_iter().chain(variant.variant()));
        let wanted = shard.into_iter().fold(variant.clone(), Experiment::with_shard);
        if !dir.join(MANIFEST).exists() {
            is_done = false;
        } else if Manifest::read(&dir)? == wanted.manifest()? {
            is_done &= is_finished(&dir)?;
        } else {
            check_extends(&wanted, &dir, registry)?;
            is_done = false;
        }
    }
    Ok(is_done)
}

/// Opening a run changes its folder, so this tries it on a copy of the manifest.
fn check_extends(wanted: &Experiment, dir: &Path, registry: &Registry) -> Result<()> {
    let copy = tempfile::tempdir()?;
    fs::copy(dir.join(MANIFEST), copy.path().join(MANIFEST))?;
    Run::open(wanted, copy.path(), registry, &RunOptions::default()).map(drop).map_err(|error| {
        anyhow!(error.to_string().replace(&*copy.path().to_string_lossy(), &dir.to_string_lossy()))
    })
}
