//! Reading lines from a peer that may send anything.

use std::io::{self, BufRead, Read};

/// Room for the `position` line of a game of 200,000 plies.
pub(crate) const MAX_LINE_BYTES: usize = 1 << 20;

pub(crate) enum Line {
    Text(String),
    /// `MAX_LINE_BYTES` came with no line end. The rest of the line is still unread.
    TooLong,
}

/// The next line, or `None` at the end of the input.
pub(crate) fn read_line(reader: &mut impl BufRead) -> io::Result<Option<Line>> {
    let mut bytes = Vec::new();
    let count = reader.take(MAX_LINE_BYTES as u64).read_until(b'\n', &mut bytes)?;
    if count == MAX_LINE_BYTES && bytes.last() != Some(&b'\n') {
        return Ok(Some(Line::TooLong));
    }
    Ok((count > 0).then(|| Line::Text(loa_files::decode(&bytes).trim().to_owned())))
}
