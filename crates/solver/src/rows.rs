//! A CSV file of results that is saved whole, now and then, so that a kill loses only the last few.

use std::{
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use loa_files::{Draft, Error, Result};
use serde::{Serialize, de::DeserializeOwned};

const MOST_BYTES: u64 = 1 << 30;

pub(crate) struct Rows<T> {
    pub(crate) all: Vec<T>,
    path: PathBuf,
    due: Instant,
}

impl<T: Serialize + DeserializeOwned> Rows<T> {
    /// The rows at `path`, or none if there is no such file.
    pub(crate) fn read(path: &Path) -> Result<Self> {
        let text =
            if path.exists() { loa_files::read_text(path, MOST_BYTES)? } else { String::new() };
        let all = csv::Reader::from_reader(text.as_bytes()).deserialize().collect::<Result<_, _>>();
        let all = all.map_err(|error| Error::unreadable(path, error))?;
        Ok(Self { all, path: path.to_owned(), due: Instant::now() })
    }

    pub(crate) fn save_if_due(&mut self) -> Result<()> {
        if Instant::now() < self.due { Ok(()) } else { self.save() }
    }

    pub(crate) fn save(&mut self) -> Result<()> {
        let (began, mut draft) = (Instant::now(), Draft::of(&self.path)?);
        draft.add(|file| {
            let mut writer = csv::Writer::from_writer(file);
            self.all.iter().try_for_each(|row| writer.serialize(row))?;
            writer.flush()
        })?;
        draft.finish()?;
        // However long the file grows, saving it takes a fiftieth of the time at most.
        self.due = Instant::now() + (50 * began.elapsed()).max(Duration::from_millis(200));
        Ok(())
    }
}
