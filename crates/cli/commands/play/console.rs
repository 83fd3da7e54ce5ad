//! Asking the player. The terminal stays in line mode, so no exit leaves anything to restore.

use std::io::{self, BufRead, IsTerminal, Read, Write};

use crate::terminal::output::outln;

const MAX_LINE_BYTES: u64 = 4096;

/// The answer to `prompt`, or `None` at the end of input.
pub(super) fn ask(prompt: &str) -> io::Result<Option<String>> {
    write!(io::stdout(), "{prompt}")?;
    io::stdout().flush()?;
    let mut stdin = io::stdin().lock();
    let mut bytes = Vec::new();
    if stdin.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut bytes)? == 0 {
        outln!()?;
        return Ok(None);
    }
    if bytes.len() as u64 == MAX_LINE_BYTES && !bytes.ends_with(b"\n") {
        stdin.skip_until(b'\n')?;
    }
    let answer = loa_files::decode(&bytes).replace(char::is_control, " ").trim().to_owned();
    // A terminal has shown what was typed; a transcript would lack it.
    if !(stdin.is_terminal() && io::stdout().is_terminal()) {
        outln!("{answer}")?;
    }
    Ok(Some(answer))
}

/// Whether the player answers yes.
pub(super) fn confirm(question: &str) -> io::Result<bool> {
    let answer = ask(&format!("{question} (y/n) "))?.unwrap_or_default();
    Ok(["y", "yes"].contains(&answer.to_lowercase().as_str()))
}
