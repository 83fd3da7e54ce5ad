//! A CSV file of results that is saved whole, now and then, so that a kill loses only the last few.

use std::{
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use serde::{Serialize, de::DeserializeOwned};

use crate::{Draft, Error, Result, read_text};

const MOST_BYTES: u64 = 1 << 30;

/// A CSV file's rows, held in memory.
pub struct Rows<T> {
    /// Those that were read, and any added since.
    pub all: Vec<T>,
    path: PathBuf,
    next_save: Instant,
}

impl<T: Serialize + DeserializeOwned> Rows<T> {
    /// The rows at `path`, or none if there is no such file.
    pub fn read(path: &Path) -> Result<Self> {
        let text = if path.exists() { read_text(path, MOST_BYTES)? } else { String::new() };
        let all = csv::Reader::from_reader(text.as_bytes()).deserialize().collect::<Result<_, _>>();
        let all = all.map_err(|error| Error::unreadable(path, error))?;
        Ok(Self { all, path: path.to_owned(), next_save: Instant::now() })
    }

    /// Saves them, unless that was done a moment ago.
    pub fn save_if_due(&mut self) -> Result<()> {
        if Instant::now() < self.next_save { Ok(()) } else { self.save() }
    }

    /// Replaces the file with these rows.
    pub fn save(&mut self) -> Result<()> {
        let began = Instant::now();
        let mut draft = Draft::of(&self.path)?;
        draft.add(|file| {
            let mut writer = csv::Writer::from_writer(file);
            self.all.iter().try_for_each(|row| writer.serialize(row))?;
            writer.flush()
        })?;
        draft.finish()?;
        // However long the file grows, saving it takes a fiftieth of the time at most.
        self.next_save = Instant::now() + (50 * began.elapsed()).max(Duration::from_millis(200));
        Ok(())
    }
}
