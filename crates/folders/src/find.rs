//! Finding the folders of results at or below some paths.

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
};

use loa_files::{Contents, Error, MANIFEST, Result, entries, has_our_manifest, refuse};

/// Every folder of results that one of `paths` is or holds, each once and in order of name. One
/// that only lists others, as a comparison does, gives those.
pub fn find_folders(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for path in paths {
        if !path.is_dir() {
            refuse!("there is no folder {}", path.display());
        }
        let mut search = Search::default();
        if path.join(MANIFEST).exists() {
            search.add(path);
        } else {
            search.descend(path)?;
        }
        if search.found.is_empty() {
            refuse!(
                "{} is not a run's folder: it holds no {MANIFEST}, nor does any folder within it",
                path.display()
            );
        }
        found.append(&mut search.found);
    }
    let mut seen = HashSet::new();
    found.retain(|dir| seen.insert(dir.canonicalize().unwrap_or_else(|_| dir.clone())));
    Ok(found)
}

#[derive(Default)]
struct Search {
    found: Vec<PathBuf>,
    /// Links may lead in a circle.
    visited: HashSet<PathBuf>,
}

impl Search {
    fn descend(&mut self, dir: &Path) -> Result<()> {
        let real = dir.canonicalize().map_err(|error| Error::unreadable(dir, error))?;
        if !self.visited.insert(real) {
            return Ok(());
        }
        for name in entries(dir)?.iter().filter(|name| !name.starts_with('.')) {
            let inner = dir.join(name);
            if has_our_manifest(&inner) {
                self.add(&inner);
            } else if inner.is_dir() {
                self.descend(&inner)?;
            }
        }
        Ok(())
    }

    /// A folder whose manifest cannot be read is kept, so that checking it reports the fault.
    fn add(&mut self, dir: &Path) {
        match Contents::of(dir).as_ref().map(Contents::members) {
            Ok(members @ [_, ..]) => self.found.extend_from_slice(members),
            _ => self.found.push(dir.to_owned()),
        }
    }
}
