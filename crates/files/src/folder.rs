//! An output folder that one process at a time may write to.

use std::{
    fs::{self, File, TryLockError},
    io::{self, Read, Write},
    path::{Path, PathBuf},
};

use crate::{Draft, Error, MANIFEST, Remedy, Result, draft::UNFINISHED, refuse};

const LOCK: &str = ".loa-lock";
/// Where `loa submit` keeps its scripts and logs.
pub const SLURM: &str = "slurm";
/// Where a folder keeps its agents' networks.
pub const NETWORKS: &str = "networks";
/// File managers leave these in any folder that they show.
const LITTER: [&str; 3] = [".DS_Store", "Thumbs.db", "desktop.ini"];

/// A claimed folder. The operating system releases it when the process ends, however it ends.
#[derive(Debug)]
pub struct Folder {
    path: PathBuf,
    moved_aside: Option<PathBuf>,
    lock: File,
}

impl Folder {
    /// Creates the folder if need be, and locks it. With `fresh`, earlier results move aside first.
    ///
    /// A folder that is in use, or that holds other files and no manifest, is refused untouched.
    pub fn claim(path: &Path, fresh: bool) -> Result<Self> {
        let entries = entries(path)?;
        let holds = |name: &str| entries.iter().any(|entry| entry == name);
        let is_ours = has_our_manifest(path) || holds(LOCK) && holds(MANIFEST);
        let others = || entries.iter().filter(|name| !is_leftover(name));
        let is_shard = |name: &str| name.starts_with("shard-") && name.contains("-of-");
        let precedes_manifest =
            |name: &str| name == SLURM || is_shard(name) || name == NETWORKS && holds(LOCK);
        if !is_ours && let Some(name) = others().find(|name| !precedes_manifest(name)) {
            let problem =
                format!("{} holds files that are not a run's, such as {name}", path.display());
            return Err(Error::bad_input(problem).with_remedy(Remedy::OtherFolder));
        }
        let folder = Self { lock: lock(path)?, path: path.to_owned(), moved_aside: None };
        if fresh && others().next().is_some() {
            // No shard or variant may be moved from under the process that is playing it.
            for inner in others().map(|name| path.join(name)) {
                if inner.join(LOCK).exists() {
                    lock(&inner)?;
                }
            }
            // Windows renames no folder in which a file is open.
            let _held_while_moving = (!cfg!(windows)).then_some(folder);
            let moved_aside = Some(move_aside(path)?);
            return Ok(Self { lock: lock(path)?, path: path.to_owned(), moved_aside });
        }
        remove_drafts(path)?;
        Ok(folder)
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Where `fresh` put the earlier results.
    pub fn moved_aside(&self) -> Option<&Path> {
        self.moved_aside.as_deref()
    }

    /// Writes a file so that a kill or a full disk leaves either its old content or its new.
    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> Result<()> {
        self.write_with(name, |file| file.write_all(content.as_ref()))
    }

    /// As [`write`](Self::write), for content that is streamed.
    pub fn write_with(
        &self,
        name: &str,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<()> {
        let mut draft = Draft::of(&self.path.join(name))?;
        draft.add(fill)?;
        draft.sync()?;
        draft.finish()
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        // Closing would not do while a child that another thread has just forked shares the file.
        let _ = self.lock.unlock();
    }
}

/// Removes the unfinished files that a kill has left in a folder.
pub fn remove_drafts(dir: &Path) -> Result<()> {
    for name in entries(dir)?.iter().filter(|name| name.starts_with(UNFINISHED)) {
        // It does no harm if it stays.
        let _ = fs::remove_file(dir.join(name));
    }
    Ok(())
}

/// The names in a folder, sorted; none if it does not exist.
pub fn entries(path: &Path) -> Result<Vec<String>> {
    let list = || -> io::Result<Vec<String>> {
        fs::read_dir(path)?.map(|e| Ok(e?.file_name().to_string_lossy().into_owned())).collect()
    };
    if path.as_os_str().is_empty() {
        refuse!("the folder's name is empty");
    }
    let mut names = match list() {
        Ok(names) => names,
        Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
        Err(error) => refuse!("cannot use {} as a folder: {error}", path.display()),
    };
    names.sort();
    Ok(names)
}

fn is_leftover(name: &str) -> bool {
    name == LOCK || name.starts_with(UNFINISHED) || LITTER.contains(&name)
}

/// Whether the folder at `path` has a manifest that `loa` wrote. Other programs use the name too.
pub fn has_our_manifest(path: &Path) -> bool {
    let mut head = Vec::new();
    let read =
        File::open(path.join(MANIFEST)).and_then(|file| file.take(4096).read_to_end(&mut head));
    let head = String::from_utf8_lossy(&head);
    read.is_ok() && head.contains("format_version") && head.contains("program_version")
}

fn lock(dir: &Path) -> Result<File> {
    let unusable = |error: io::Error| match error.kind() {
        io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => Error::unwritable(dir, error),
        _ => Error::bad_input(format!("cannot write to {}: {error}", dir.display())),
    };
    fs::create_dir_all(dir).map_err(unusable)?;
    // Windows locks no handle that may only append.
    let file = File::options().create(true).truncate(false).write(true).open(dir.join(LOCK));
    let file = file.map_err(unusable)?;
    refuse_if_held(dir, file.try_lock()).map(|()| file)
}

/// Cluster file systems say in several ways that they have no locks, and runs must work there.
fn refuse_if_held(dir: &Path, attempt: Result<(), TryLockError>) -> Result<()> {
    match attempt {
        Err(TryLockError::WouldBlock) => {
            let problem = format!("{} is in use by another loa process", dir.display());
            Err(Error::bad_input(problem).with_remedy(Remedy::OtherFolder))
        }
        Ok(()) | Err(TryLockError::Error(_)) => Ok(()),
    }
}

fn move_aside(path: &Path) -> Result<PathBuf> {
    let failure = |e| Error::bad_input(format!("cannot move {} aside: {e}", path.display()));
    let real = path.canonicalize().map_err(failure)?;
    if std::env::current_dir().is_ok_and(|here| here.starts_with(&real)) {
        refuse!("cannot move {} aside while working inside it", path.display());
    }
    // A link stays where it is, and leads to the new folder.
    let tidy: PathBuf = path.components().collect();
    let old = if tidy.is_symlink() || tidy.file_name().is_none() { real } else { tidy };
    let mut number = 1;
    loop {
        let mut aside = old.clone().into_os_string();
        aside.push(format!(".old-{number}"));
        if !Path::new(&aside).exists() {
            fs::rename(&old, &aside).and_then(|()| fs::create_dir(&old)).map_err(failure)?;
            return Ok(aside.into());
        }
        number += 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_an_early_kill_leaves_is_not_foreign() {
        let dir = tempfile::tempdir().unwrap();
        fs::write(dir.path().join(LOCK), "").unwrap();
        fs::write(dir.path().join(UNFINISHED), "format_ver").unwrap();
        fs::create_dir(dir.path().join(NETWORKS)).unwrap();
        let folder = Folder::claim(dir.path(), false).unwrap();
        let second = Folder::claim(dir.path(), true).unwrap_err();
        assert!(second.to_string().contains("in use"), "{second}");
        drop(folder);
        Folder::claim(dir.path(), false).unwrap();
    }

    #[test]
    fn a_file_system_without_locks_stops_no_run() {
        // Linux's ENOLCK, ENOSYS and EOPNOTSUPP.
        for code in [37, 38, 95] {
            let attempt = Err(TryLockError::Error(io::Error::from_raw_os_error(code)));
            refuse_if_held(Path::new("x"), attempt).unwrap();
        }
    }

    #[test]
    fn another_programs_manifest_is_foreign_even_with_fresh() {
        let dir = tempfile::tempdir().unwrap();
        fs::write(dir.path().join(MANIFEST), "julia_version = \"1.10\"\n").unwrap();
        assert!(Folder::claim(dir.path(), true).is_err());
        assert_eq!(entries(dir.path()).unwrap(), [MANIFEST]);
    }
}
