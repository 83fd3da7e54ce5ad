//! What earlier submissions have finished.

use std::path::Path;

use anyhow::Result;
use loa_agents::Registry;
use loa_runner::{
    Experiment, Manifest, Shard,
    support::{MANIFEST, check_extension, is_finished},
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
            check_extension(&wanted, &dir, registry)?;
            is_done = false;
        }
    }
    Ok(is_done)
}
