//! What went wrong in a user's file, and where.

use std::{error::Error, fmt, path::Path};

/// A file, or one game in it, that cannot be read. The message names the place and the cause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ReadError {
    file: String,
    line: Option<u64>,
    game: Option<u64>,
    reason: String,
}

impl ReadError {
    pub(crate) fn new(file: &Path, reason: impl fmt::Display) -> Self {
        let (file, reason) = (file.display().to_string(), reason.to_string());
        Self { file, line: None, game: None, reason }
    }

    pub(crate) fn at_line(self, line: u64) -> Self {
        Self { line: Some(line), ..self }
    }

    pub(crate) fn in_game(self, game: u64) -> Self {
        Self { game: Some(game), ..self }
    }

    /// The line at fault, counted from 1.
    pub fn line(&self) -> Option<u64> {
        self.line
    }

    /// The number of the game at fault, or `None` if the fault is the whole file's.
    pub fn game(&self) -> Option<u64> {
        self.game
    }

    /// The cause, without the place.
    pub fn reason(&self) -> &str {
        &self.reason
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.file)?;
        if let Some(line) = self.line {
            write!(f, ", line {line}")?;
        }
        if let Some(game) = self.game {
            write!(f, ", game {game}")?;
        }
        write!(f, ": {}", self.reason)
    }
}

impl Error for ReadError {}
