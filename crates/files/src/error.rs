//! Why a file or a folder cannot be used.

use std::{fmt::Display, path::Path};

/// A message that names the place and the cause.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    /// The text for the user.
    pub message: String,
    /// Whether the user can mend it, as they cannot a failing disk.
    pub is_bad_input: bool,
    /// The way round it, if there is one.
    pub remedy: Option<Remedy>,
}

/// A way round a folder that was refused. A front end words it with its own flags or arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Remedy {
    /// Write somewhere else.
    OtherFolder,
    /// Move the earlier results aside, or write somewhere else.
    StartOver,
    /// Either of those, or go on although an agent's files have changed.
    AllowChangedFiles,
    /// Consent to starting the outside programs that a manifest names.
    AllowExternal,
}

/// The result of anything in this crate.
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// An error that the user can mend.
    pub fn bad_input(message: impl Display) -> Self {
        Self { message: message.to_string(), is_bad_input: true, remedy: None }
    }

    /// An error that is not the input's fault.
    pub fn failed(message: impl Display) -> Self {
        Self { message: message.to_string(), is_bad_input: false, remedy: None }
    }

    /// `path` could not be read.
    pub fn unreadable(path: &Path, cause: impl Display) -> Self {
        Self::bad_input(format!("{}: {cause}", path.display()))
    }

    /// `path` could not be written.
    pub fn unwritable(path: &Path, cause: impl Display) -> Self {
        Self::failed(format!("cannot write {}: {cause}", path.display()))
    }

    /// The same error, with a way round it.
    #[must_use]
    pub fn with_remedy(self, remedy: Remedy) -> Self {
        Self { remedy: Some(remedy), ..self }
    }
}

impl From<Error> for std::io::Error {
    fn from(error: Error) -> Self {
        Self::other(error)
    }
}

/// Returns an error that the user can mend, with a formatted message.
#[macro_export]
macro_rules! refuse {
    ($($arg:tt)*) => {
        return Err($crate::Error::bad_input(format!($($arg)*)).into())
    };
}
