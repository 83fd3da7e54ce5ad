//! The arrays of an `.npz` file, each read as a stream, so that no size in it is ever allocated.

use std::{
    fs::File,
    io::{self, BufReader, Read, Seek, SeekFrom},
    path::Path,
    sync::{Arc, Mutex, PoisonError},
};

use flate2::{CrcReader, read::DeflateDecoder};
use zip::{CompressionMethod, ZipArchive};

use super::npy::{Layout, Number};

pub(super) struct Npz {
    file: SharedFile,
    archive: ZipArchive<BufReader<SharedFile>>,
}

impl Npz {
    pub(super) fn open(path: &Path) -> Result<Self, String> {
        let file = loa_files::open_file(path, u64::MAX).map_err(|error| error.to_string())?;
        let file = SharedFile { file: Arc::new(Mutex::new(file)), offset: 0 };
        let mut archive = ZipArchive::new(BufReader::new(file.clone()))
            .map_err(|error| format!("this is not an .npz file, or it is cut short ({error})"))?;
        // Names have no checksum, and a damaged one would pass for an array that was left out.
        archive
            .validate_header_consistency()
            .map_err(|error| format!("it is damaged ({error})"))?;
        Ok(Self { file, archive })
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.archive.index_for_name(&format!("{name}.npy")).is_some()
    }

    pub(super) fn array(&mut self, name: &'static str) -> Result<Option<Array>, String> {
        let Some(index) = self.archive.index_for_name(&format!("{name}.npy")) else {
            return Ok(None);
        };
        let (mut source, crc) = self.member(index).map_err(|error| damaged(name, error))?;
        let layout = Layout::read(&mut source).map_err(|fault| format!("`{name}` {fault}"))?;
        Ok(Some(Array { name, layout, source, crc, taken: 0, last: Number::Unsigned(0) }))
    }

    /// The archive lends one member at a time, and a row needs them all at once.
    fn member(&mut self, index: usize) -> io::Result<(Source, u32)> {
        let member = self.archive.by_index_raw(index)?;
        let offset = member.data_start().ok_or(io::ErrorKind::InvalidData)?;
        let packed = SharedFile { offset, ..self.file.clone() }.take(member.compressed_size());
        let bytes: Box<dyn Read + Send> = match member.compression() {
            _ if member.encrypted() => return Err(io::Error::other("it is encrypted")),
            CompressionMethod::STORE => Box::new(packed),
            CompressionMethod::DEFLATE => Box::new(DeflateDecoder::new(packed)),
            _ => return Err(io::Error::other("it is compressed in a way that numpy never uses")),
        };
        Ok((BufReader::new(CrcReader::new(bytes)), member.crc32()))
    }
}

/// One open file, in which each clone keeps its own place. So a file that is replaced meanwhile,
/// as a run's last one is, still reads as it was.
#[derive(Clone)]
struct SharedFile {
    file: Arc<Mutex<File>>,
    offset: u64,
}

impl SharedFile {
    fn at_offset<T>(&mut self, act: impl FnOnce(&mut File) -> io::Result<T>) -> io::Result<T> {
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(self.offset))?;
        act(&mut file)
    }
}

impl Read for SharedFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.at_offset(|file| file.read(buffer)).inspect(|&count| self.offset += count as u64)
    }
}

impl Seek for SharedFile {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.at_offset(|file| file.seek(to)).inspect(|&offset| self.offset = offset)
    }
}

type Source = BufReader<CrcReader<Box<dyn Read + Send>>>;

/// An array, at its next value. One with no dimension gives its value again and again.
pub(super) struct Array {
    pub(super) name: &'static str,
    pub(super) layout: Layout,
    source: Source,
    crc: u32,
    taken: u64,
    last: Number,
}

impl Array {
    /// The number of values that the file holds.
    pub(super) fn length(&self) -> u64 {
        self.layout.length.unwrap_or(1)
    }

    fn next(&mut self) -> Result<Number, String> {
        if self.taken < self.length() {
            let value = self.layout.read_value(&mut self.source);
            self.last = value.map_err(|error| damaged(self.name, error))?;
            self.taken += 1;
        } else if self.layout.length.is_some() {
            return Err(format!("`{}` has too few values", self.name));
        }
        Ok(self.last)
    }

    /// The next value, which must be a whole number from 0 to `most`.
    pub(super) fn whole(&mut self, most: u64) -> Result<u64, String> {
        let value = self.next()?;
        let whole = match value {
            Number::Unsigned(value) => Some(value),
            Number::Signed(value) => value.try_into().ok(),
            Number::Float(value) => Some(value as u64).filter(|&whole| whole as f64 == value),
        };
        whole.filter(|&whole| whole <= most).ok_or_else(|| {
            let (name, value) = (self.name, to_float(value));
            format!("`{name}` is {value}, but must be a whole number from 0 to {most}")
        })
    }

    /// The next value as 64 bits. A program with no unsigned type keeps h8 in the sign.
    pub(super) fn bits(&mut self) -> Result<u64, String> {
        match self.next()? {
            Number::Unsigned(bits) => Ok(bits),
            Number::Signed(bits) if bits >= 0 || self.layout.width() == 8 => {
                Ok(bits.cast_unsigned())
            }
            _ => Err(format!("`{}` has lost squares: it must be uint64", self.name)),
        }
    }

    /// The next value, which must be from 0 to 1, or NaN for none.
    pub(super) fn fraction(&mut self) -> Result<Option<f32>, String> {
        match to_float(self.next()?) {
            value if value.is_nan() => Ok(None),
            value @ 0.0..=1.0 => Ok(Some(value as f32)),
            value => Err(format!("`{}` is {value}, but must be from 0 to 1", self.name)),
        }
    }

    /// The whole number nearest to the next value, or `None` for NaN.
    pub(super) fn rounded(&mut self) -> Result<Option<i32>, String> {
        let value = to_float(self.next()?);
        Ok((!value.is_nan()).then(|| value.round() as i32))
    }

    /// Passes over the values before the one at `index`.
    pub(super) fn skip_to(&mut self, index: u64) -> Result<(), String> {
        (self.taken..index).try_for_each(|_| self.next().map(drop))
    }

    /// Requires the array to have its checksum.
    pub(super) fn finish(&mut self) -> Result<(), String> {
        self.skip_to(self.length())?;
        let after = self.source.read(&mut [0]).map_err(|error| damaged(self.name, error))?;
        if after > 0 || self.source.get_ref().crc().sum() != self.crc {
            return Err(format!("`{}` is damaged: its checksum is wrong", self.name));
        }
        Ok(())
    }
}

fn to_float(value: Number) -> f64 {
    match value {
        Number::Unsigned(value) => value as f64,
        Number::Signed(value) => value as f64,
        Number::Float(value) => value,
    }
}

fn damaged(name: &str, error: io::Error) -> String {
    match error.kind() {
        io::ErrorKind::UnexpectedEof => format!("`{name}` is damaged: it ends early"),
        _ => format!("`{name}` cannot be read: {error}"),
    }
}
