//! Appending to games.csv and timings.csv.

use std::{
    fs::File,
    io::{BufReader, Read, Write},
    path::{Path, PathBuf},
};

use loa_files::{Error, Result};
use loa_records::GAMES_HEADER;

use super::timings::{TIMINGS, TIMINGS_HEADER};

pub(crate) const GAMES: &str = "games.csv";
const BUFFER_BYTES: usize = 128 << 10;

/// Whole rows for both files.
#[derive(Default)]
pub(crate) struct Rows {
    pub(crate) games: Vec<u8>,
    pub(crate) timings: Vec<u8>,
}

/// The two files of a run. What they hold is always a prefix of what they will hold.
pub(crate) struct Log {
    games: Appender,
    timings: Appender,
    /// After a failed write a row may be torn, and nothing may follow it.
    fault: Option<Error>,
}

struct Appender {
    path: PathBuf,
    file: File,
    pending: Vec<u8>,
}

impl Log {
    pub(crate) fn open(dir: &Path) -> Result<Self> {
        let games = Appender::open(dir.join(GAMES), GAMES_HEADER)?;
        Ok(Self { games, timings: Appender::open(dir.join(TIMINGS), TIMINGS_HEADER)?, fault: None })
    }

    pub(crate) fn append(&mut self, rows: &Rows) -> Result<()> {
        self.games.pending.extend_from_slice(&rows.games);
        self.timings.pending.extend_from_slice(&rows.timings);
        if self.games.pending.len() >= BUFFER_BYTES { self.flush() } else { Ok(()) }
    }

    /// Timings go first, so that a kill leaves no game without its timings.
    pub(crate) fn flush(&mut self) -> Result<()> {
        if self.fault.is_none() {
            self.fault = self.timings.flush().and_then(|()| self.games.flush()).err();
        }
        self.fault.clone().map_or(Ok(()), Err)
    }

    /// Waits until the games would survive a power cut.
    pub(crate) fn sync(&mut self) -> Result<()> {
        self.flush()?;
        self.games.file.sync_data().map_err(|error| Error::unwritable(&self.games.path, error))
    }
}

impl Appender {
    fn open(path: PathBuf, header: &str) -> Result<Self> {
        let open = || {
            let mut file = File::options().create(true).append(true).open(&path)?;
            if file.metadata()?.len() == 0 {
                file.write_all(header.as_bytes())?;
            }
            std::io::Result::Ok(file)
        };
        let file = open().map_err(|error| Error::unwritable(&path, error))?;
        Ok(Self { path, file, pending: Vec::new() })
    }

    fn flush(&mut self) -> Result<()> {
        self.file.write_all(&self.pending).map_err(|error| Error::unwritable(&self.path, error))?;
        self.pending.clear();
        Ok(())
    }
}

/// Follows a games.csv for as long as it has exactly the bytes that we would write.
pub(crate) struct Verbatim {
    file: Option<BufReader<File>>,
    bytes: u64,
}

impl Verbatim {
    pub(crate) fn open(path: &Path) -> Self {
        let file = File::open(path).ok().map(|file| BufReader::with_capacity(BUFFER_BYTES, file));
        let mut this = Self { file, bytes: 0 };
        this.continues_with(GAMES_HEADER.as_bytes());
        this
    }

    /// The length so far, if these rows come next and all before them did.
    pub(crate) fn continues_with(&mut self, rows: &[u8]) -> Option<u64> {
        let mut found = vec![0; rows.len()];
        self.file.take_if(|file| file.read_exact(&mut found).is_err() || found != rows);
        self.bytes += rows.len() as u64;
        self.file.as_ref().map(|_| self.bytes)
    }
}
