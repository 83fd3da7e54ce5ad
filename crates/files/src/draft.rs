//! Replacing a file whole, so that a kill or a full disk leaves either its old content or its new.

use std::{
    fs::{self, File},
    io::{self, BufWriter, Seek, Write},
    path::{Path, PathBuf},
};

use tempfile::{NamedTempFile, TempPath};

use crate::{Error, Result, refuse};

/// How the name of a file that is still being written begins.
pub(crate) const UNFINISHED: &str = ".loa-unfinished";

/// A file that takes the place of another only when it is finished.
#[derive(Debug)]
pub struct Draft {
    path: PathBuf,
    file: BufWriter<NamedTempFile>,
}

impl Draft {
    /// Starts a new version of `path`, whose folder must exist.
    pub fn of(path: &Path) -> Result<Self> {
        let folder = folder_of(path);
        if path.is_dir() {
            refuse!("cannot write {}: it is a folder", path.display());
        }
        if !folder.is_dir() {
            refuse!("cannot write {}: there is no folder {}", path.display(), folder.display());
        }
        // Created as any file is, so that it gets the user's usual permissions.
        let file =
            tempfile::Builder::new().prefix(UNFINISHED).make_in(folder, |p| File::create_new(p));
        let file = file.map_err(|error| Error::unwritable(path, error.kind()))?;
        Ok(Self { path: path.to_owned(), file: BufWriter::with_capacity(128 << 10, file) })
    }

    /// The folder that it is in.
    pub fn folder(&self) -> &Path {
        folder_of(&self.path)
    }

    /// Adds what `fill` writes.
    pub fn add(&mut self, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        fill(&mut self.file).map_err(|error| Error::unwritable(&self.path, error))
    }

    /// The file so far, for a format that goes back to fill in its lengths.
    pub fn seekable(&mut self) -> &mut (impl Write + Seek) {
        &mut self.file
    }

    /// Waits until the content would survive a power cut.
    pub fn sync(&mut self) -> Result<()> {
        let synced = self.file.flush().and_then(|()| self.file.get_ref().as_file().sync_all());
        synced.map_err(|error| Error::unwritable(&self.path, error))
    }

    /// Puts the file in its place.
    pub fn finish(self) -> Result<()> {
        let persist = || {
            let mut draft = self.file.into_inner()?.into_temp_path();
            // On Windows this replaces a file that is being read, which `TempPath::persist` cannot.
            fs::rename(&draft, &self.path).map(|()| draft.disable_cleanup(true))
        };
        persist().map_err(|error| Error::unwritable(&self.path, error))
    }
}

/// A file in `dir` that is removed when this is dropped or, after a kill, when `dir` is claimed.
pub fn scratch_file(dir: &Path) -> Result<TempPath> {
    let file = tempfile::Builder::new().prefix(UNFINISHED).tempfile_in(dir);
    file.map(NamedTempFile::into_temp_path).map_err(|error| Error::unwritable(dir, error))
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|dir| *dir != Path::new("")).unwrap_or(Path::new("."))
}

/// Replaces `path` with `content`, and makes its folder if need be.
pub fn write_atomically(path: &Path, content: &[u8]) -> Result<()> {
    let folder = path.parent().map_or(Ok(()), fs::create_dir_all);
    folder.map_err(|error| Error::unwritable(path, error))?;
    let mut draft = Draft::of(path)?;
    draft.add(|file| file.write_all(content))?;
    draft.finish()
}
