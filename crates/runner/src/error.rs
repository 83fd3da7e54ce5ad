//! The one error type of this crate.

use std::fmt::Display;

use loa_files::Remedy;

/// Why an experiment could not be read, run or checked.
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

impl Error {
    /// An error that the user can mend.
    #[doc(hidden)]
    pub fn bad_input(message: impl Display) -> Self {
        Self { kind: ErrorKind::BadInput, message: message.to_string(), remedy: None }
    }

    /// A failure that is not the input's fault.
    #[doc(hidden)]
    pub fn failed(message: impl Display) -> Self {
        Self { kind: ErrorKind::Failed, message: message.to_string(), remedy: None }
    }

    /// The stop flag was raised.
    #[doc(hidden)]
    pub fn interrupted() -> Self {
        Self { kind: ErrorKind::Interrupted, message: "interrupted".to_owned(), remedy: None }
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

    /// The way round a folder that was refused, if there is one.
    #[doc(hidden)]
    pub fn remedy(&self) -> Option<Remedy> {
        self.remedy
    }

    /// Blames what a folder already holds, so that starting over is a way round it.
    #[doc(hidden)]
    #[must_use]
    pub fn in_earlier_results(self) -> Self {
        let usual = (self.kind == ErrorKind::BadInput).then_some(Remedy::StartOver);
        Self { remedy: self.remedy.or(usual), ..self }
    }
}

#[doc(hidden)]
impl From<loa_files::Error> for Error {
    fn from(loa_files::Error { message, is_bad_input, remedy }: loa_files::Error) -> Self {
        let kind = if is_bad_input { ErrorKind::BadInput } else { ErrorKind::Failed };
        Self { kind, message, remedy }
    }
}
