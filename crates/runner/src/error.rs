//! The one error type of this crate.

use std::{fmt::Display, io, path::Path};

/// Why an experiment could not be read, run or checked.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    kind: ErrorKind,
    message: String,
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

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// An error that the user can mend.
    #[doc(hidden)]
    pub fn bad_input(message: impl Display) -> Self {
        Self { kind: ErrorKind::BadInput, message: message.to_string() }
    }

    /// A failure that is not the input's fault.
    #[doc(hidden)]
    pub fn failed(message: impl Display) -> Self {
        Self { kind: ErrorKind::Failed, message: message.to_string() }
    }

    /// The stop flag was raised.
    #[doc(hidden)]
    pub fn interrupted() -> Self {
        Self { kind: ErrorKind::Interrupted, message: "interrupted".to_owned() }
    }

    /// What sort of error this is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// Says where it happened, in front of the message.
    #[doc(hidden)]
    #[must_use]
    pub fn within(self, context: impl Display) -> Self {
        Self { message: format!("{context}: {}", self.message), ..self }
    }

    /// Adds the ways out of a folder that does not fit.
    #[doc(hidden)]
    #[must_use]
    pub fn offering_fresh(mut self) -> Self {
        if self.kind == ErrorKind::BadInput {
            self.message += "\nUse --fresh to move the old folder aside and start over, or --out to choose another.";
        }
        self
    }

    pub(crate) fn unreadable(path: &Path, cause: impl Display) -> Self {
        Self::bad_input(format!("cannot read {}: {cause}", path.display()))
    }

    pub(crate) fn unwritable(path: &Path, cause: io::Error) -> Self {
        Self::failed(format!("cannot write {}: {cause}", path.display()))
    }
}

/// Returns an [`ErrorKind::BadInput`] error with a formatted message.
macro_rules! refuse {
    ($($arg:tt)*) => {
        return Err($crate::Error::bad_input(format!($($arg)*)))
    };
}

pub(crate) use refuse;
