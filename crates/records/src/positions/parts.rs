//! The numbered `.npz` files in a run's `positions` folder.

use std::{
    io::{BufRead, BufReader},
    path::{Path, PathBuf},
};

use loa_files::MANIFEST;

use crate::{
    ReadError,
    source::{games_file, open_source},
};

/// The folder of a run's `.npz` files.
pub const POSITIONS: &str = "positions";
/// Each file holds this many rows of games.csv: a few megabytes, which are quick to save again.
pub const GAMES_PER_PART: u64 = 1000;

/// File number `part` of the run in `dir`.
pub fn part_file(dir: &Path, part: u64) -> PathBuf {
    dir.join(POSITIONS).join(format!("{part:05}.npz"))
}

/// The numbers of the files that the run in `dir` has, rising.
pub fn part_numbers(dir: &Path) -> Result<Vec<u64>, ReadError> {
    let folder = dir.join(POSITIONS);
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let names = loa_files::entries(&folder).map_err(|error| ReadError::new(&folder, error))?;
    let number = |name: &String| {
        let part = name.strip_suffix(".npz")?.parse().ok()?;
        part_file(dir, part).ends_with(name).then_some(part)
    };
    Ok(names.iter().filter_map(number).collect())
}

/// The run that `folder` belongs to, if it is a run's `positions`.
pub(super) fn run_of(folder: &Path) -> Option<&Path> {
    let run = folder.parent().filter(|_| folder.ends_with(POSITIONS))?;
    run.join(MANIFEST).exists().then_some(run)
}

/// The files of the run in `dir`, in order. It must have those of all its games.
pub fn part_files(dir: &Path) -> Result<Vec<PathBuf>, ReadError> {
    // A run saves positions before their games, so this holds while it is still playing too.
    let parts = count_games(dir)?.div_ceil(GAMES_PER_PART);
    match (0..parts).map(|part| part_file(dir, part)).find(|file| !file.exists()) {
        Some(file) => Err(ReadError::new(
            &file,
            "this file of the run's positions is missing; \
             run the same self-play again, which plays its games and writes it anew",
        )),
        None => Ok(part_numbers(dir)?.into_iter().map(|part| part_file(dir, part)).collect()),
    }
}

fn count_games(dir: &Path) -> Result<u64, ReadError> {
    let path = games_file(dir);
    if !path.exists() {
        return Ok(0);
    }
    let mut rows = 0_u64;
    for line in BufReader::new(open_source(&path)?).split(b'\n') {
        let line = line.map_err(|error| ReadError::new(&path, error))?;
        rows += u64::from(line.iter().any(u8::is_ascii_alphanumeric));
    }
    // The first row is the header.
    Ok(rows.saturating_sub(1))
}
