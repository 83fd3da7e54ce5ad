//! The rows below a header, with their lines, in bounded memory.

use std::io::{self, Read};

use csv::StringRecord;
use loa_files::size;

use crate::source::{Fatal, Text};

const MAX_ROW_BYTES: u64 = 16 << 20;

pub(super) struct Rows {
    reader: csv::Reader<Source>,
    header_line: u64,
    /// The row that was read last.
    pub(super) cells: StringRecord,
    /// The line on which it starts.
    pub(super) line: u64,
}

impl Rows {
    /// `text` has been read to the end of its header.
    pub(super) fn new(text: Text, delimiter: u8, header_line: u64) -> Self {
        let reader = csv::ReaderBuilder::new()
            .delimiter(delimiter)
            .has_headers(false)
            .flexible(true)
            .buffer_capacity(64 << 10)
            .from_reader(Source { text, allowance: MAX_ROW_BYTES, ended: false });
        Self { reader, header_line, cells: StringRecord::new(), line: 0 }
    }

    /// Reads the next row, and says whether there is one.
    pub(super) fn advance(&mut self) -> Result<bool, Fatal> {
        self.reader.get_mut().allowance = MAX_ROW_BYTES;
        let first_line = self.header_line + self.reader.position().line();
        let more = self.reader.read_record(&mut self.cells);
        if !more.map_err(|error| (first_line, error.to_string()))? {
            return Ok(false);
        }
        self.line =
            self.header_line + self.reader.position().line() - u64::from(self.has_line_end());
        if self.line > first_line {
            self.line -= self.cells.as_slice().matches('\n').count() as u64;
        }
        Ok(true)
    }

    /// Whether the last row had one. The parser asks for more input only while a row is open.
    pub(super) fn has_line_end(&self) -> bool {
        !self.reader.get_ref().ended
    }
}

/// Bounds the length of a row, and notes the end of the file.
struct Source {
    text: Text,
    allowance: u64,
    ended: bool,
}

impl Read for Source {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.text.read(buffer)?;
        self.ended = count == 0;
        self.allowance = self.allowance.checked_sub(count as u64).ok_or_else(|| {
            let limit = size(MAX_ROW_BYTES);
            io::Error::other(format!("a row is longer than {limit}; is a quote left open?"))
        })?;
        Ok(count)
    }
}
