//! Reading many shards' files side by side.

use std::{
    fs::File,
    io::{self, BufRead, BufReader, Seek, SeekFrom, Write},
    path::PathBuf,
};

use crate::folder::log::game_of_line;

/// A file's lines, read a chunk at a time. It is closed in between, because there may be more
/// shards than a process can have open files.
pub(super) struct Lines {
    path: PathBuf,
    offset: u64,
    chunk_bytes: usize,
    chunk: Vec<u8>,
    used: usize,
}

impl Lines {
    pub(super) fn new(path: PathBuf, chunk_bytes: usize) -> Self {
        Self { path, offset: 0, chunk_bytes, chunk: Vec::new(), used: 0 }
    }

    pub(super) fn copy_games_before(&mut self, end: u64, out: &mut dyn Write) -> io::Result<()> {
        while self.used < self.chunk.len() || self.refill()? {
            let rest = &self.chunk[self.used..];
            let line = &rest[..{ rest }.skip_until(b'\n')?];
            match game_of_line(line) {
                Some(game) if game >= end => break,
                Some(_) => out.write_all(line)?,
                // The header, or a blank line.
                None => {}
            }
            self.used += line.len();
        }
        Ok(())
    }

    fn refill(&mut self) -> io::Result<bool> {
        self.chunk.clear();
        self.used = 0;
        if self.path.exists() {
            let mut file = BufReader::new(File::open(&self.path)?);
            file.seek(SeekFrom::Start(self.offset))?;
            while self.chunk.len() < self.chunk_bytes
                && file.read_until(b'\n', &mut self.chunk)? > 0
            {}
        }
        self.offset += self.chunk.len() as u64;
        Ok(!self.chunk.is_empty())
    }
}
