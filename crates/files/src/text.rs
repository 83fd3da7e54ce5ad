//! The one place where the bytes of a user's file become text.

use std::{
    fs::File,
    io::{self, BufRead, Read},
    path::Path,
};

use encoding_rs::{Decoder, Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::{Error, Result};

const CHUNK_BYTES: u64 = 64 << 10;

/// Reads a whole text file as [`TextReader`] does, refusing one of more than `max_bytes`.
pub fn read_text(path: &Path, max_bytes: u64) -> Result<String> {
    let text = TextReader::open(path, max_bytes).and_then(io::read_to_string);
    text.map_err(|error| Error::unreadable(path, error))
}

/// Turns text as people save it into UTF-8 with `\n` line ends and no byte-order mark.
///
/// It takes UTF-8, and UTF-16 with or without a mark. Bytes that are not UTF-8 are read as
/// Windows-1252, which includes Latin-1. CRLF and CR end a line. Binary data is an error.
pub struct TextReader<R = File> {
    source: R,
    max_bytes: u64,
    bytes_read: u64,
    utf16: Option<Decoder>,
    /// Bytes not yet decoded: between chunks, at most the start of one character.
    raw: Vec<u8>,
    text: String,
    consumed: usize,
    after_cr: bool,
    ended: bool,
}

impl TextReader {
    /// Opens a file, refusing one of more than `max_bytes`.
    pub fn open(path: &Path, max_bytes: u64) -> io::Result<Self> {
        Ok(Self::new(open_file(path, max_bytes)?, max_bytes))
    }
}

/// Opens a file for its bytes, refusing a folder or more than `max_bytes`.
pub fn open_file(path: &Path, max_bytes: u64) -> io::Result<File> {
    let file = File::open(path)?;
    match file.metadata()? {
        found if found.is_dir() => Err(io::Error::other("this is a folder, not a file")),
        found if found.len() > max_bytes => Err(too_large(max_bytes)),
        _ => Ok(file),
    }
}

impl<R: Read> TextReader<R> {
    /// Reads from any source, and fails once it has given more than `max_bytes`.
    pub fn new(source: R, max_bytes: u64) -> Self {
        Self {
            source,
            max_bytes,
            bytes_read: 0,
            utf16: None,
            raw: Vec::new(),
            text: String::new(),
            consumed: 0,
            after_cr: false,
            ended: false,
        }
    }

    fn decode_chunk(&mut self) -> io::Result<()> {
        let is_first = self.bytes_read == 0;
        let count = self.source.by_ref().take(CHUNK_BYTES).read_to_end(&mut self.raw)? as u64;
        self.bytes_read += count;
        self.ended = count < CHUNK_BYTES;
        if self.bytes_read > self.max_bytes {
            return Err(too_large(self.max_bytes));
        }
        if is_first {
            self.detect_encoding()?;
        }
        self.text.clear();
        self.consumed = 0;
        if let Some(decoder) = &mut self.utf16 {
            // Two bytes of UTF-16 give at most three of UTF-8, so the whole chunk fits.
            self.text.reserve(2 * self.raw.len() + 16);
            let _ = decoder.decode_to_string(&self.raw, &mut self.text, self.ended);
            self.raw.clear();
        } else {
            self.decode_utf8();
        }
        self.unify_line_ends();
        Ok(())
    }

    fn detect_encoding(&mut self) -> io::Result<()> {
        let (encoding, mark) = match Encoding::for_bom(&self.raw) {
            Some((encoding, mark)) => (Some(encoding), mark),
            None => (unmarked_utf16(&self.raw), 0),
        };
        self.raw.drain(..mark);
        self.utf16 = encoding
            .filter(|&encoding| encoding == UTF_16LE || encoding == UTF_16BE)
            .map(Encoding::new_decoder_without_bom_handling);
        let head = &self.raw[..self.raw.len().min(64)];
        let is_binary = match self.utf16 {
            Some(_) => head.chunks(2).any(|unit| unit == [0, 0]),
            None => head.iter().any(|byte| matches!(byte, 0..=8)),
        };
        if is_binary {
            return Err(io::Error::other(
                "this is not a text file; unpack it, or save it as plain text or CSV in UTF-8",
            ));
        }
        Ok(())
    }

    fn decode_utf8(&mut self) {
        let mut rest = &self.raw[..];
        while !rest.is_empty() {
            let error = match str::from_utf8(rest) {
                Ok(text) => {
                    self.text.push_str(text);
                    rest = &[];
                    break;
                }
                Err(error) => error,
            };
            let (valid, invalid) = rest.split_at(error.valid_up_to());
            self.text.push_str(&String::from_utf8_lossy(valid));
            rest = invalid;
            if error.error_len().is_none() && !self.ended {
                break;
            }
            let (legacy, after) = rest.split_at(error.error_len().unwrap_or(rest.len()));
            self.text.push_str(&WINDOWS_1252.decode_without_bom_handling(legacy).0);
            rest = after;
        }
        self.raw = rest.to_vec();
    }

    fn unify_line_ends(&mut self) {
        if self.after_cr && self.text.starts_with('\n') {
            self.text.remove(0);
        }
        self.after_cr = self.text.ends_with('\r');
        if self.text.contains('\r') {
            self.text = self.text.replace("\r\n", "\n").replace('\r', "\n");
        }
    }
}

impl<R: Read> BufRead for TextReader<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        while self.consumed == self.text.len() && !self.ended {
            self.decode_chunk()?;
        }
        Ok(&self.text.as_bytes()[self.consumed..])
    }

    fn consume(&mut self, amount: usize) {
        self.consumed = (self.consumed + amount).min(self.text.len());
    }
}

impl<R: Read> Read for TextReader<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.fill_buf()?.read(buffer)?;
        self.consume(count);
        Ok(count)
    }
}

/// In UTF-16, every ASCII character has a zero byte, always on the same side.
fn unmarked_utf16(bytes: &[u8]) -> Option<&'static Encoding> {
    let units = || bytes.chunks_exact(2).take(2048);
    let little = units().filter(|unit| matches!(unit, [b'\t'..=b'~', 0])).count();
    let big = units().filter(|unit| matches!(unit, [0, b'\t'..=b'~'])).count();
    (little.max(big) * 4 > units().count()).then_some(if little > big {
        UTF_16LE
    } else {
        UTF_16BE
    })
}

/// The error for a file past its limit.
pub fn too_large(max_bytes: u64) -> io::Error {
    io::Error::other(format!("the file is larger than the limit of {}", size(max_bytes)))
}

/// A limit in round units, such as `4 MB`.
pub fn size(bytes: u64) -> String {
    [(30, "GB"), (20, "MB"), (10, "kB")]
        .into_iter()
        .find(|(bits, _)| bytes >> bits > 0)
        .map_or(format!("{bytes} bytes"), |(bits, unit)| format!("{} {unit}", bytes >> bits))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn decode(bytes: &[u8]) -> io::Result<String> {
        io::read_to_string(TextReader::new(bytes, 1 << 20))
    }

    #[test]
    fn every_encoding_and_line_end_gives_the_same_text_across_chunks() {
        // Shifting the text puts each character and line end on a chunk's edge.
        for shift in 0..9 {
            let text = "x".repeat(shift) + &"Zoë €\n".repeat(10_000);
            for line_end in ["\n", "\r\n", "\r"] {
                let saved = text.replace('\n', line_end);
                let marked = format!("\u{feff}{saved}");
                let mut files = vec![WINDOWS_1252.encode(&saved).0.into_owned()];
                for form in [&saved, &marked] {
                    files.push(form.clone().into_bytes());
                    files.push(form.encode_utf16().flat_map(u16::to_le_bytes).collect());
                    files.push(form.encode_utf16().flat_map(u16::to_be_bytes).collect());
                }
                for (index, file) in files.iter().enumerate() {
                    assert!(decode(file).unwrap() == text, "{shift} {line_end:?} {index}");
                }
            }
        }
    }

    #[test]
    fn binary_and_endless_input_is_refused() {
        assert!(
            decode(b"PK\x03\x04\x14\0\0\0\x08\0")
                .unwrap_err()
                .to_string()
                .contains("not a text file")
        );
        let endless = io::read_to_string(TextReader::new(io::repeat(b'a'), 1 << 20));
        assert!(endless.unwrap_err().to_string().contains("limit of 1 MB"));
    }
}
