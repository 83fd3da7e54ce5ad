//! Saving and loading a game.

use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use loa_files::Draft;
use loa_records::{ReadOptions, Record, RecordReader};

use super::console;
use crate::commands::selection::extension;

const DEFAULT_NAME: &str = "game.pgn";

/// The file that the player typed, where no shell has removed quotes or expanded `~`.
pub(super) fn typed_path(text: &str) -> PathBuf {
    let text = text.trim().trim_matches(['"', '\'']);
    let path = match (text.strip_prefix("~/"), std::env::home_dir()) {
        (Some(rest), Some(home)) => home.join(rest),
        _ => PathBuf::from(if text.is_empty() { DEFAULT_NAME } else { text }),
    };
    if path.extension().is_none() && !path.is_file() { path.with_extension("pgn") } else { path }
}

/// Saves as SGF if the name ends so, and as PGN otherwise. Returns what to tell the player.
pub(super) fn save(record: &Record, path: &Path) -> anyhow::Result<String> {
    if path.exists() && !console::confirm(&format!("Replace {}?", path.display()))? {
        return Ok("Not saved.".to_owned());
    }
    let text = if extension(path) == "sgf" { record.to_sgf() } else { record.to_pgn() };
    let mut file = Draft::of(path)?;
    file.add(|file| file.write_all(text.as_bytes()))?;
    file.finish()?;
    Ok(format!("Saved to {}.", path.display()))
}

/// Loads the game of this number, or a file's only game.
pub(super) fn load(path: &Path, number: Option<u64>) -> anyhow::Result<Record> {
    let options = ReadOptions::default();
    let mut records = RecordReader::open(path, number.map_or(options, |n| options.with_number(n)))?;
    let first = records.next().context("no game found")?;
    if records.next().is_some() {
        let path = path.display();
        bail!("{path} holds several games; choose one during play, as in `load {path} 2`");
    }
    Ok(first?)
}
