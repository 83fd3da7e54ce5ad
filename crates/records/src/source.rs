//! A file of games as text, and the limits that its readers share.

use std::{
    io::Read,
    path::{Path, PathBuf},
};

use flate2::read::MultiGzDecoder;
use loa_files::{TextReader, open_file};

use crate::ReadError;

const MAX_CSV_BYTES: u64 = 256 << 30;
pub(crate) const MAX_TITLE_LINES: u64 = 100;
/// The limit for one game of SGF, and for one line of PGN or of a move list.
pub(crate) const MAX_GAME_BYTES: u64 = 4 << 20;
/// How deep variations may nest.
pub(crate) const MAX_DEPTH: usize = 2000;

/// A fault that ends the reading of a file: its line and its cause.
pub(crate) type Fatal = (u64, String);

pub(crate) type Text = TextReader<Box<dyn Read + Send>>;

pub(crate) fn open_source(path: &Path) -> Result<Text, ReadError> {
    let file = open_file(path, MAX_CSV_BYTES).map_err(|error| ReadError::new(path, error))?;
    Ok(if is_compressed(path) {
        decode_source(MultiGzDecoder::new(file))
    } else {
        decode_source(file)
    })
}

/// Whether the file is read through gzip.
pub fn is_compressed(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"))
}

/// A run folder's games.csv, or its games.csv.gz if it has only that.
pub fn games_file(dir: &Path) -> PathBuf {
    plain_or_compressed(dir, "games.csv")
}

pub(crate) fn plain_or_compressed(dir: &Path, name: &str) -> PathBuf {
    let (plain, compressed) = (dir.join(name), dir.join(format!("{name}.gz")));
    if !plain.exists() && compressed.exists() { compressed } else { plain }
}

pub(crate) fn decode_source(bytes: impl Read + Send + 'static) -> Text {
    TextReader::new(Box::new(bytes), MAX_CSV_BYTES)
}
