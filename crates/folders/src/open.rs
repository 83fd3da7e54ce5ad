//! Claiming a folder, and deciding whether the work that is asked for goes on from what it holds.

use std::path::Path;

use loa_agents::{PreparedAgent, Registry};
use loa_files::{Differences, Error, Folder, MANIFEST, Remedy, Result};

use crate::kind::{FolderKind, NamedAgent, comparable, copy_networks, map_agents, read, write};

/// The work that the user asks for.
#[derive(Clone, Debug)]
pub struct Request<K> {
    /// What a new folder would say of it.
    pub manifest: K,
    /// The manifest's agents, in its order.
    pub agents: Vec<PreparedAgent>,
}

/// What to do about earlier results.
#[derive(Clone, Copy, Debug, Default)]
pub struct OpenOptions {
    /// Whether to move them aside and start over.
    pub fresh: bool,
    /// Whether to go on although an agent's files have changed.
    pub allow_changed_files: bool,
}

/// A request that goes on from what a folder holds.
#[derive(Debug)]
pub struct Resumed<K> {
    /// The manifest that is there.
    pub stored: K,
    /// The manifest that continues it.
    pub manifest: K,
    /// The agents as they must play to continue it.
    pub agents: Vec<PreparedAgent>,
}

/// A claimed folder, whose manifest is as it was until [`record`](Self::record) is called.
#[derive(Debug)]
pub struct Opened<K> {
    /// It stays locked for as long as this lives.
    pub folder: Folder,
    /// The manifest that is there, unless the folder is new.
    pub stored: Option<K>,
    /// The manifest of the work to be done.
    pub manifest: K,
    /// The agents that must do it, which in an old folder may differ from the request's.
    pub agents: Vec<PreparedAgent>,
}

/// Claims `dir` for the request. A folder that holds other work is refused untouched.
pub fn open<K: FolderKind>(
    dir: &Path,
    request: Request<K>,
    registry: &Registry,
    options: OpenOptions,
) -> Result<Opened<K>> {
    let folder = Folder::claim(dir, options.fresh)?;
    if !dir.join(MANIFEST).exists() {
        let Request { manifest, agents } = request;
        return Ok(Opened { folder, stored: None, manifest, agents });
    }
    let Resumed { stored, manifest, agents } =
        resume(dir, request, registry, options.allow_changed_files)?;
    // This restores a copy that has been lost or damaged.
    copy_networks(&stored, dir)?;
    Ok(Opened { folder, stored: Some(stored), manifest, agents })
}

impl<K: FolderKind> Opened<K> {
    /// Writes the manifest, unless the folder's own already says the same.
    pub fn record(&self) -> Result<()> {
        let is_recorded = self.stored.as_ref().is_some_and(|stored| {
            Differences::between(stored, &self.manifest, &["program_version"]).0.is_empty()
        });
        if is_recorded { Ok(()) } else { write(&self.folder, &self.manifest) }
    }
}

/// Compares the request with the manifest in `dir` as [`open`] does, but locks and writes nothing.
pub fn resume<K: FolderKind>(
    dir: &Path,
    request: Request<K>,
    registry: &Registry,
    allow_changed_files: bool,
) -> Result<Resumed<K>> {
    let mut stored: K = read(dir).map_err(Error::in_earlier_results)?;
    let wanted = request.manifest.stored_agents();
    map_agents(&mut stored, |mut agent| {
        if let Some(namesake) = find(&wanted, &agent.name) {
            agent.stored.find_network_of(&namesake.stored);
        }
        agent.stored
    });
    let Request { mut manifest, agents } = with_agents_as_stored(request, &stored, registry)?;

    let mut obstacles = comparable(&stored, registry)
        .obstacles_to(&comparable(&manifest, registry), dir)
        .map_err(Error::in_earlier_results)?;
    let mut changed = changed_files(&stored, &manifest);
    if manifest.changed_files_mut().is_none() {
        obstacles.0.append(&mut changed.0);
    }
    let place = dir.display();
    if !obstacles.0.is_empty() {
        let noun = manifest.noun();
        let problem = format!("{place} holds a different {noun} (there -> now):{obstacles}");
        return Err(Error::bad_input(problem).with_remedy(Remedy::StartOver));
    }
    if !changed.0.is_empty() && !allow_changed_files {
        let problem = format!(
            "{place} was played with other files, so old and new games would be pooled \
             (SHA-256 there -> now):{changed}"
        );
        return Err(Error::bad_input(problem).with_remedy(Remedy::AllowChangedFiles));
    }

    manifest.inherit(&stored);
    if let (Some(earlier), Some(all)) = (stored.changed_files_mut(), manifest.changed_files_mut()) {
        *all = [earlier.as_slice(), &changed.0].concat();
    }
    Ok(Resumed { stored, manifest, agents })
}

/// Each agent that the folder knows plays on as it did there, although its kind may have gained a
/// parameter since, or its preset another meaning.
fn with_agents_as_stored<K: FolderKind>(
    request: Request<K>,
    stored: &K,
    registry: &Registry,
) -> Result<Request<K>> {
    let Request { mut manifest, mut agents } = request;
    let earlier = stored.stored_agents();
    let mut continued = Vec::new();
    for (mut now, agent) in manifest.stored_agents().into_iter().zip(&mut agents) {
        if let Some(then) = find(&earlier, &now.name) {
            (*agent, now.stored) =
                then.stored.continued_by(agent, &now.stored, registry).map_err(Error::bad_input)?;
        }
        continued.push(now.stored);
    }
    manifest.set_stored_agents(continued);
    Ok(Request { manifest, agents })
}

/// A line for each file of an agent of `old` whose content is another in `new`.
pub fn changed_files<K: FolderKind>(old: &K, new: &K) -> Differences {
    let later = new.stored_agents();
    let mut lines = Vec::new();
    for then in old.stored_agents() {
        let Some(now) = find(&later, &then.name) else { continue };
        for change in then.stored.changed_files(&now.stored) {
            lines.push(format!("agent {}, {change}", then.name));
        }
    }
    Differences(lines)
}

fn find<'a>(agents: &'a [NamedAgent], name: &str) -> Option<&'a NamedAgent> {
    agents.iter().find(|agent| agent.name == name)
}
