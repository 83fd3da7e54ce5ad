//! The error of every crate that reads settings or keeps a folder.
//!
//! `loa-runner` exports these types, so unlike the rest of this crate they are public for good.

use std::{fmt::Display, path::Path};

/// Why a file or a folder could not be used, or work could not go on. It names the place and the
/// cause.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    kind: ErrorKind,
    message: String,
    remedy: Option<Remedy>,
}

/// What sort of [`Error`] it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A file, setting or folder that the user can mend.
    BadInput,
    /// The stop flag was raised.
    Interrupted,
    /// Anything else: a faulty agent, a full disk, a game that did not repeat.
    Failed,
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

/// A result whose error is an [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    fn new(kind: ErrorKind, message: impl Display) -> Self {
        Self { kind, message: message.to_string(), remedy: None }
    }

    /// An error that the user can mend.
    pub fn bad_input(message: impl Display) -> Self {
        Self::new(ErrorKind::BadInput, message)
    }

    /// A failure that is not the input's fault.
    pub fn failed(message: impl Display) -> Self {
        Self::new(ErrorKind::Failed, message)
    }

    /// The stop flag was raised.
    pub fn interrupted() -> Self {
        Self::new(ErrorKind::Interrupted, "interrupted")
    }

    /// `path` could not be read.
    pub fn unreadable(path: &Path, cause: impl Display) -> Self {
        Self::bad_input(cause).within(path.display())
    }

    /// `path` could not be written.
    pub fn unwritable(path: &Path, cause: impl Display) -> Self {
        Self::failed(format!("cannot write {}: {cause}", path.display()))
    }

    /// What sort of error this is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The way round a folder that was refused, if there is one.
    pub fn remedy(&self) -> Option<Remedy> {
        self.remedy
    }

    /// Says where it happened, in front of the message.
    #[must_use]
    pub fn within(self, context: impl Display) -> Self {
        Self { message: format!("{context}: {}", self.message), ..self }
    }

    /// The same error, with a way round it.
    #[must_use]
    pub fn with_remedy(self, remedy: Remedy) -> Self {
        Self { remedy: Some(remedy), ..self }
    }

    /// Blames what a folder already holds, so that starting over is a way round it.
    #[must_use]
    pub fn in_earlier_results(self) -> Self {
        if self.kind == ErrorKind::BadInput && self.remedy.is_none() {
            return self.with_remedy(Remedy::StartOver);
        }
        self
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
