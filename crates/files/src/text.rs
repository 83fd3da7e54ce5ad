//! The one place where the bytes of a user's file become text.

use std::{
    collections::HashMap,
    fs::File,
    io::{self, BufRead, Cursor, Read},
    path::Path,
};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use crate::{Error, Result};

const CHUNK_BYTES: u64 = 256 << 10;
/// chardetng takes its prior as a top-level domain. This one favours Windows-1252.
const WESTERN: &[u8] = b"fr";

/// Reads a whole text file as [`TextReader`] does, refusing one of more than `max_bytes`.
pub fn read_text(path: &Path, max_bytes: u64) -> Result<String> {
    let text = TextReader::open(path, max_bytes).and_then(io::read_to_string);
    text.map_err(|error| Error::unreadable(path, error))
}

/// The text of some bytes, in the encoding that chardetng names, without byte-order marks.
///
/// It is asked about each word, not about the file. Joined files mix encodings, a name must read
/// the same wherever it stands, and a few hundred of `c1×a3` add up to a verdict of Big5.
pub fn decode(bytes: &[u8]) -> String {
    let mut known = HashMap::new();
    let mut text = String::with_capacity(bytes.len());
    let mut rest = bytes;
    while !rest.is_empty() {
        let ascii = Encoding::ascii_valid_up_to(rest);
        let start = rest[..ascii].iter().rposition(ends_word).map_or(0, |end| end + 1);
        let end = rest[ascii..].iter().position(ends_word).map_or(rest.len(), |end| ascii + end);
        let word = &rest[start..end];
        text += str::from_utf8(&rest[..start]).expect("ASCII is UTF-8");
        if ascii == rest.len() {
            return text + &String::from_utf8_lossy(word);
        }
        text += known.entry(word).or_insert_with(|| {
            guess_encoding(word).decode_without_bom_handling(word).0.replace('\u{feff}', "")
        });
        rest = &rest[end..];
    }
    text
}

/// The same for bytes whose file names their encoding, unless it has since been saved as UTF-8.
pub fn decode_declared(bytes: &[u8], label: &[u8]) -> String {
    match Encoding::for_label_no_replacement(label).map(Encoding::output_encoding) {
        Some(declared) if declared != UTF_8 && str::from_utf8(bytes).is_err() => {
            declared.decode_without_bom_handling(bytes).0.into_owned()
        }
        _ => decode(bytes),
    }
}

fn guess_encoding(bytes: &[u8]) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(Some(WESTERN), Utf8Detection::Allow)
}

fn ends_word(byte: &u8) -> bool {
    byte.is_ascii() && !byte.is_ascii_alphanumeric()
}

/// Streams text as people save it, as UTF-8 with `\n` line ends. Binary data is an error.
pub struct TextReader<R = File> {
    source: DecodeReaderBytes<io::Chain<Cursor<Vec<u8>>, R>, Vec<u8>>,
    /// From reading the first bytes, kept for the first call that can fail.
    fault: Option<io::Error>,
    max_bytes: u64,
    bytes_read: u64,
    /// The start of a word or of a CRLF, which waits for the next chunk.
    tail: Vec<u8>,
    chunk: Vec<u8>,
    text: Cursor<Vec<u8>>,
    decodes: bool,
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
    pub fn new(mut source: R, max_bytes: u64) -> Self {
        let mut head = Vec::new();
        let fault = source.by_ref().take(4096).read_to_end(&mut head).err();
        let source = DecodeReaderBytesBuilder::new()
            .encoding(unmarked_utf16(&head))
            .bom_override(true)
            .utf8_passthru(true)
            .build(Cursor::new(head).chain(source));
        let (tail, chunk, text) = Default::default();
        Self {
            source,
            fault,
            max_bytes,
            bytes_read: 0,
            tail,
            chunk,
            text,
            decodes: true,
            ended: false,
        }
    }

    /// Before any is consumed: leaves the bytes of a format that names its own encoding as they are,
    /// for [`decode_declared`]. UTF-16 and line ends are still converted.
    #[must_use]
    pub fn undecoded(self) -> Self {
        Self { text: Cursor::new(self.chunk.clone()), decodes: false, ..self }
    }

    fn next_chunk(&mut self) -> io::Result<Vec<u8>> {
        self.fault.take().map_or(Ok(()), Err)?;
        let mut chunk = std::mem::take(&mut self.tail);
        chunk.reserve(CHUNK_BYTES as usize);
        let count = self.source.by_ref().take(CHUNK_BYTES).read_to_end(&mut chunk)? as u64;
        if self.bytes_read == 0 && chunk.iter().take(64).any(|byte| matches!(byte, 0..=8)) {
            return Err(io::Error::other(
                "this is not a text file; unpack it, or save it as plain text or CSV in UTF-8",
            ));
        }
        self.bytes_read += count;
        self.ended = count < CHUNK_BYTES;
        if self.bytes_read > self.max_bytes {
            return Err(too_large(self.max_bytes));
        }
        let last_gap = chunk.iter().rposition(|byte| ends_word(byte) && *byte != b'\r');
        if let Some(gap) = last_gap.filter(|_| !self.ended) {
            self.tail = chunk.split_off(gap + 1);
        }
        if chunk.contains(&b'\r') {
            let mut previous = 0;
            chunk.retain(|&byte| (std::mem::replace(&mut previous, byte), byte) != (b'\r', b'\n'));
            chunk.iter_mut().for_each(|byte| *byte = if *byte == b'\r' { b'\n' } else { *byte });
        }
        Ok(chunk)
    }
}

impl<R: Read> BufRead for TextReader<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        while self.text.fill_buf()?.is_empty() && !self.ended {
            self.chunk = self.next_chunk()?;
            let text = if self.decodes { decode(&self.chunk).into() } else { self.chunk.clone() };
            self.text = Cursor::new(text);
        }
        self.text.fill_buf()
    }

    fn consume(&mut self, amount: usize) {
        self.text.consume(amount);
    }
}

impl<R: Read> Read for TextReader<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.fill_buf()?.read(buffer)?;
        self.consume(count);
        Ok(count)
    }
}

/// For compatibility with release 1, since no library takes UTF-16 without a mark. In it, every
/// ASCII character has a zero byte, always on the same side.
fn unmarked_utf16(bytes: &[u8]) -> Option<&'static Encoding> {
    let units = || bytes.chunks_exact(2);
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
