//! How an error becomes a message and an exit status.

use std::{error::Error, fmt, io, process::ExitCode};

/// An error that the user caused and can mend: exit status 2.
#[derive(Debug)]
struct BadInput(anyhow::Error);

impl fmt::Display for BadInput {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:#}", self.0)
    }
}

impl Error for BadInput {}

/// Marks an error as the user's to mend.
pub(crate) fn bad_input(error: impl Into<anyhow::Error>) -> anyhow::Error {
    BadInput(error.into()).into()
}

/// Prints the error and picks the exit status.
pub(crate) fn report(error: &anyhow::Error) -> ExitCode {
    let closed_pipe =
        error.downcast_ref::<io::Error>().is_some_and(|e| e.kind() == io::ErrorKind::BrokenPipe);
    if closed_pipe {
        return ExitCode::SUCCESS;
    }
    crate::output::note!("error: {error:#}");
    let kind = error.downcast_ref::<loa_runner::Error>().map(loa_runner::Error::kind);
    let is_bad_input = error.is::<BadInput>() || kind == Some(loa_runner::ErrorKind::BadInput);
    ExitCode::from(if is_bad_input { 2 } else { 1 })
}
