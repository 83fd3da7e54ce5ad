//! How an error becomes a message and an exit status.

use std::io;

use loa_files::{Error, ErrorKind, Remedy};

/// Marks an error as the user's to mend: exit status 2.
pub(crate) fn bad_input(error: impl std::fmt::Display) -> anyhow::Error {
    Error::bad_input(format!("{error:#}")).into()
}

/// Prints the error and picks the exit status.
pub(crate) fn report(error: &anyhow::Error) -> u8 {
    let closed_pipe =
        error.downcast_ref::<io::Error>().is_some_and(|e| e.kind() == io::ErrorKind::BrokenPipe);
    if closed_pipe {
        return 0;
    }
    super::output::note!("error: {error:#}");
    let ours = error.downcast_ref::<Error>();
    if let Some(remedy) = ours.and_then(Error::remedy) {
        super::output::note!("{}", advice(remedy));
    }
    let is_bad_input = ours.is_some_and(|e| e.kind() == ErrorKind::BadInput);
    if is_bad_input { 2 } else { 1 }
}

fn advice(remedy: Remedy) -> &'static str {
    match remedy {
        Remedy::StartOver => {
            "Use --fresh to move the old folder aside and start over, or --out to choose another."
        }
        Remedy::AllowChangedFiles => {
            "Play it again with --fresh, or use --allow-changed-files to go on.\n\
             If the agent writes that file itself, as it would a log, give the agent files = [\"!NAME\"]."
        }
        Remedy::AllowExternal => {
            "If you trust the folder, --allow-external starts its outside programs."
        }
        _ => "Choose an empty or new folder with --out.",
    }
}
