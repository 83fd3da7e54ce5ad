//! Appending to games.csv and to the files beside it that have rows for each game.

use std::{
    fs::{self, File},
    io::{self, BufRead, BufReader, Read, Write},
    path::{Path, PathBuf},
};

use loa_files::{Error, Result};
use loa_records::GAMES_HEADER;

use super::{
    forfeits::{FORFEITS, FORFEITS_HEADER},
    timings::{TIMINGS, TIMINGS_HEADER},
};

pub(crate) const GAMES: &str = "games.csv";
const BUFFER_BYTES: usize = 128 << 10;

/// Whole rows for each file.
#[derive(Default)]
pub(crate) struct Rows {
    pub(crate) games: Vec<u8>,
    pub(crate) timings: Vec<u8>,
    pub(crate) forfeits: Vec<u8>,
}

/// The files of a run. What they hold is always a prefix of what they will hold.
pub(crate) struct Log {
    games: Appender,
    timings: Appender,
    /// Opened at the first forfeit, so that a run without any has no such file.
    forfeits: Option<Appender>,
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
        Ok(Self {
            games,
            timings: Appender::open(dir.join(TIMINGS), TIMINGS_HEADER)?,
            forfeits: None,
            fault: None,
        })
    }

    pub(crate) fn append(&mut self, rows: &Rows) -> Result<()> {
        self.games.pending.extend_from_slice(&rows.games);
        self.timings.pending.extend_from_slice(&rows.timings);
        if !rows.forfeits.is_empty() {
            let file = match &mut self.forfeits {
                Some(file) => file,
                none => none.insert(Appender::open(
                    self.games.path.with_file_name(FORFEITS),
                    FORFEITS_HEADER,
                )?),
            };
            file.pending.extend_from_slice(&rows.forfeits);
        }
        if self.games.pending.len() >= BUFFER_BYTES { self.flush() } else { Ok(()) }
    }

    /// Games go last, so that a kill leaves none without its rows in the other files.
    pub(crate) fn flush(&mut self) -> Result<()> {
        if self.fault.is_none() {
            let files = [Some(&mut self.timings), self.forfeits.as_mut(), Some(&mut self.games)];
            self.fault = files.into_iter().flatten().try_for_each(Appender::flush).err();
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
            io::Result::Ok(file)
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

/// The number at the start of a whole line of any of these files.
pub(crate) fn game_of_line(line: &[u8]) -> Option<u64> {
    let first = line.strip_suffix(b"\n")?.split(|&byte| byte == b',').next()?;
    str::from_utf8(first).ok()?.parse().ok()
}

/// Cuts off a torn row, and the rows of games from `next_game` on, which games.csv lacks.
pub(crate) fn trim_rows(path: PathBuf, next_game: u64) -> Result<()> {
    let trim = || -> io::Result<()> {
        let mut file = BufReader::new(File::open(&path)?);
        let mut line = Vec::new();
        let mut kept = file.read_until(b'\n', &mut line)?;
        if !line.ends_with(b"\n") {
            return fs::remove_file(&path);
        }
        loop {
            line.clear();
            file.read_until(b'\n', &mut line)?;
            if game_of_line(&line).is_none_or(|game| game >= next_game) {
                return File::options().write(true).open(&path)?.set_len(kept as u64);
            }
            kept += line.len();
        }
    };
    if path.exists() { trim().map_err(|error| Error::unwritable(&path, error)) } else { Ok(()) }
}
