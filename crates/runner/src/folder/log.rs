//! Appending to games.csv and to the files beside it that have rows for each game.

use std::{
    fs::{self, File},
    io::{self, BufRead, BufReader, Read, Write},
    path::{Path, PathBuf},
};

use loa_files::{Error, Result};
use loa_records::{GAMES_HEADER, MOVES, MOVES_HEADER};

use super::{
    forfeits::{FORFEITS, FORFEITS_HEADER},
    positions::{GamePositions, PartWriter},
    timings::{TIMINGS, TIMINGS_HEADER},
};

pub(crate) const GAMES: &str = "games.csv";
/// The files beside it whose rows start with a game's number, each with its header.
pub(crate) const SIDE_FILES: [(&str, &str); 3] =
    [(TIMINGS, TIMINGS_HEADER), (FORFEITS, FORFEITS_HEADER), (MOVES, MOVES_HEADER)];
const BUFFER_BYTES: usize = 128 << 10;

/// Whole rows for each file.
#[derive(Default)]
pub(crate) struct Rows {
    pub(crate) games: Vec<u8>,
    pub(crate) timings: Vec<u8>,
    pub(crate) forfeits: Vec<u8>,
    pub(crate) moves: Vec<u8>,
    /// A game of self-play's positions, unless they have been saved before.
    pub(crate) positions: Option<GamePositions>,
}

/// The files of a run. What they hold is always a prefix of what they will hold.
pub(crate) struct Log {
    dir: PathBuf,
    games: Appender,
    /// The [`SIDE_FILES`]. All but the first are made by their first row, so a run may lack them.
    sides: [Option<Appender>; SIDE_FILES.len()],
    parts: Option<PartWriter>,
    /// After a failed write a row may be torn, and nothing may follow it.
    fault: Option<Error>,
}

struct Appender {
    path: PathBuf,
    file: File,
    pending: Vec<u8>,
}

impl Log {
    pub(crate) fn open(dir: &Path, has_positions: bool) -> Result<Self> {
        Ok(Self {
            dir: dir.to_owned(),
            games: Appender::open(dir.join(GAMES), GAMES_HEADER)?,
            sides: [Some(Appender::open(dir.join(TIMINGS), TIMINGS_HEADER)?), None, None],
            parts: has_positions.then(|| PartWriter::new(dir)).transpose()?,
            fault: None,
        })
    }

    pub(crate) fn append(&mut self, rows: &Rows) -> Result<()> {
        self.unless_faulty(|log| log.buffer(rows))?;
        let is_full = self.games.pending.len() >= BUFFER_BYTES;
        if is_full && self.parts.as_ref().is_none_or(PartWriter::is_saved) {
            self.flush()
        } else {
            Ok(())
        }
    }

    fn buffer(&mut self, rows: &Rows) -> Result<()> {
        let of_sides = [&rows.timings, &rows.forfeits, &rows.moves];
        for (index, rows) in of_sides.into_iter().enumerate().filter(|(_, it)| !it.is_empty()) {
            let (name, header) = SIDE_FILES[index];
            let file = match &mut self.sides[index] {
                Some(file) => file,
                unopened => unopened.insert(Appender::open(self.dir.join(name), header)?),
            };
            file.pending.extend_from_slice(rows);
        }
        self.games.pending.extend_from_slice(&rows.games);
        if let (Some(parts), Some(game)) = (&mut self.parts, &rows.positions) {
            parts.add(game)?;
        }
        Ok(())
    }

    /// Flushes, unless that would save the positions again too soon.
    pub(crate) fn flush_if_due(&mut self) -> Result<()> {
        let is_due = self.parts.as_ref().is_none_or(|parts| parts.is_saved() || parts.is_due());
        if is_due { self.flush() } else { Ok(()) }
    }

    /// Games go last, so that a kill leaves none without its rows in the other files.
    pub(crate) fn flush(&mut self) -> Result<()> {
        self.unless_faulty(|log| {
            log.parts.iter_mut().try_for_each(PartWriter::save)?;
            log.sides.iter_mut().flatten().chain([&mut log.games]).try_for_each(Appender::flush)
        })
    }

    fn unless_faulty(&mut self, write: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        if let Some(fault) = &self.fault {
            return Err(fault.clone());
        }
        write(self).inspect_err(|fault| self.fault = Some(fault.clone()))
    }

    /// Waits until the games would survive a power cut.
    pub(crate) fn sync(&mut self) -> Result<()> {
        self.flush()?;
        self.sides.iter().flatten().chain([&self.games]).try_for_each(
            |Appender { path, file, .. }| {
                file.sync_data().map_err(|error| Error::unwritable(path, error))
            },
        )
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
        if self.file.as_mut()?.read_exact(&mut found).is_err() || found != rows {
            self.file = None;
            return None;
        }
        self.bytes += rows.len() as u64;
        Some(self.bytes)
    }
}

/// Whether the file is missing or starts as we start it, so that rows can be added to it.
pub(crate) fn has_header(path: &Path, header: &str) -> bool {
    let mut start = Vec::new();
    let read =
        File::open(path).and_then(|file| file.take(header.len() as u64).read_to_end(&mut start));
    read.is_err() || header.as_bytes().starts_with(&start)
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
        let mut read = kept;
        loop {
            line.clear();
            read += file.read_until(b'\n', &mut line)?;
            match game_of_line(&line) {
                Some(game) if game < next_game => kept = read,
                // A blank line must not cost the rows after it.
                None if line.ends_with(b"\n") => {}
                _ => return File::options().write(true).open(&path)?.set_len(kept as u64),
            }
        }
    };
    if path.exists() { trim().map_err(|error| Error::unwritable(&path, error)) } else { Ok(()) }
}
