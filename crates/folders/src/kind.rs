//! What a kind of folder must say about its manifest, and how that is read and written.

use std::path::Path;

use loa_agents::{Registry, StoredAgent};
use loa_files::{Contents, Differences, Folder, MANIFEST, Result, Versions, to_toml};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

/// An agent under the name that its folder knows it by.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NamedAgent {
    /// No other agent of the folder has this name.
    pub name: String,
    /// Exactly who it is.
    #[serde(flatten)]
    pub stored: StoredAgent,
}

/// The whole manifest.toml of one kind of folder.
pub trait FolderKind: Clone + Serialize + DeserializeOwned {
    /// What [`Contents::of`] finds in such a folder. A list of subfolders is left empty.
    const CONTENTS: Contents;

    /// What messages call the work, such as `experiment`.
    fn noun(&self) -> &'static str;

    /// The format and the release that wrote it.
    fn versions(&self) -> &Versions;

    /// Its agents.
    fn stored_agents(&self) -> Vec<NamedAgent> {
        Vec::new()
    }

    /// Replaces its agents, which come in the order of [`stored_agents`](Self::stored_agents).
    fn set_stored_agents(&mut self, _agents: Vec<StoredAgent>) {}

    /// Refuses values that are out of range. A stored manifest may have been edited.
    fn check(&self) -> Result<()> {
        Ok(())
    }

    /// What keeps `new` from going on in `dir`, whose manifest this is. More of the same work is no
    /// difference. The agents of both are [`comparable`] already.
    fn obstacles_to(&self, new: &Self, dir: &Path) -> Result<Differences>;

    /// Takes over what the folder's `stored` manifest says about the work so far.
    fn inherit(&mut self, _stored: &Self) {}

    /// Where it records the changes to agents' files that the user chose to go on through. A kind
    /// that keeps no such record refuses every change.
    fn changed_files_mut(&mut self) -> Option<&mut Vec<String>> {
        None
    }
}

/// Reads and checks the manifest in `dir`, and loads its agents' networks from there.
pub fn read<K: FolderKind>(dir: &Path) -> Result<K> {
    let mut manifest: K = loa_files::read_manifest(dir, &K::CONTENTS)?;
    map_agents(&mut manifest, |mut agent| {
        agent.stored.find_network_in(dir);
        agent.stored
    });
    manifest.check().map_err(|error| error.within(dir.join(MANIFEST).display()))?;
    Ok(manifest)
}

/// Makes this the manifest of `folder`. The networks go first, so that it never names a missing one.
pub fn write(folder: &Folder, manifest: &impl FolderKind) -> Result<()> {
    copy_networks(manifest, folder.path())?;
    folder.write(MANIFEST, to_toml(manifest))
}

pub(crate) fn copy_networks(manifest: &impl FolderKind, dir: &Path) -> Result<()> {
    manifest.stored_agents().iter().try_for_each(|agent| agent.stored.copy_network_into(dir))
}

/// A manifest with each agent in [the form in which two are compared](StoredAgent::comparable).
pub fn comparable<K: FolderKind>(manifest: &K, registry: &Registry) -> K {
    let mut manifest = manifest.clone();
    map_agents(&mut manifest, |agent| agent.stored.comparable(registry));
    manifest
}

pub(crate) fn map_agents(
    manifest: &mut impl FolderKind,
    change: impl FnMut(NamedAgent) -> StoredAgent,
) {
    let agents = manifest.stored_agents().into_iter().map(change).collect();
    manifest.set_stored_agents(agents);
}
