//! numpy's `.npy` format, as far as a list of numbers needs it.
//!
//! The crates for it parse all of Python's literals, and take longer to build than this crate does.

use std::io::{self, Read};

use loa_files::excerpt;

const MAGIC: &[u8; 6] = b"\x93NUMPY";
/// numpy's own limit.
const MAX_HEADER_BYTES: u32 = 10_000;

/// What precedes `length` values of the type `descr`, exactly as numpy writes it.
pub(super) fn header(descr: &str, length: u64) -> Vec<u8> {
    let fields = format!("{{'descr': '{descr}', 'fortran_order': False, 'shape': ({length},), }}");
    // The values start at byte 128.
    let text = format!("{fields:<117}\n");
    [MAGIC, &[1, 0, text.len() as u8, 0][..], text.as_bytes()].concat()
}

/// A value of any width.
#[derive(Clone, Copy, Debug)]
pub(super) enum Number {
    Unsigned(u64),
    Signed(i64),
    Float(f64),
}

/// An array's type and shape.
#[derive(Clone, Copy, Debug)]
pub(super) struct Layout {
    kind: u8,
    width: usize,
    is_big_endian: bool,
    /// `None` for a single value with no dimension.
    pub(super) length: Option<u64>,
}

impl Layout {
    /// Reads the header, and leaves `source` at the first value.
    pub(super) fn read(source: &mut impl Read) -> Result<Self, String> {
        let text = read_header(source).ok_or("is not in numpy's format, or is damaged")?;
        let text = text.replace('"', "'").replace(' ', "");
        let field = |open: &str, close| Some(text.split_once(open)?.1.split_once(close)?.0);
        let descr = field("'descr':'", '\'').ok_or("must hold plain numbers, not records")?;
        let (order, kind, width) = match *descr.as_bytes() {
            [order, kind @ (b'u' | b'i'), width @ (b'1' | b'2' | b'4' | b'8')]
            | [order, kind @ b'f', width @ (b'2' | b'4' | b'8')]
            | [order, kind @ b'b', width @ b'1'] => (order, kind, usize::from(width - b'0')),
            _ => return Err(format!("must hold numbers, but its type is {}", excerpt(descr))),
        };
        let shape = field("'shape':(", ')').ok_or("has no shape")?;
        let sides: Result<Vec<u64>, _> = shape.split_terminator(',').map(str::parse).collect();
        let length = match sides.as_deref() {
            Ok([]) => None,
            Ok(&[length] | &[length, 1]) => Some(length),
            _ => {
                return Err(format!(
                    "must have one dimension, but its shape is {}",
                    excerpt(shape)
                ));
            }
        };
        Ok(Self { kind, width, is_big_endian: order == b'>', length })
    }

    pub(super) fn width(self) -> usize {
        self.width
    }

    pub(super) fn read_value(self, source: &mut impl Read) -> io::Result<Number> {
        let mut bytes = [0; 8];
        source.read_exact(&mut bytes[..self.width])?;
        if self.is_big_endian {
            bytes[..self.width].reverse();
        }
        let (bits, spare) = (u64::from_le_bytes(bytes), 64 - 8 * self.width);
        Ok(match (self.kind, self.width) {
            (b'i', _) => Number::Signed((bits << spare).cast_signed() >> spare),
            (b'f', 2) => Number::Float(from_half(bits as u16).into()),
            (b'f', 4) => Number::Float(f32::from_bits(bits as u32).into()),
            (b'f', _) => Number::Float(f64::from_bits(bits)),
            _ => Number::Unsigned(bits),
        })
    }
}

fn read_header(source: &mut impl Read) -> Option<String> {
    let (mut start, mut length) = ([0; 8], [0; 4]);
    source.read_exact(&mut start).ok()?;
    let length_bytes = match start.strip_prefix(MAGIC)? {
        [1, _] => 2,
        [2 | 3, _] => 4,
        _ => return None,
    };
    source.read_exact(&mut length[..length_bytes]).ok()?;
    let length = Some(u32::from_le_bytes(length)).filter(|&length| length <= MAX_HEADER_BYTES)?;
    let mut text = vec![0; length as usize];
    source.read_exact(&mut text).ok()?;
    String::from_utf8(text).ok()
}

/// The value of an IEEE 754 binary16.
fn from_half(bits: u16) -> f32 {
    let size = match bits & 0x7fff {
        0x7c00 => f32::INFINITY,
        0x7c01.. => f32::NAN,
        // In a binary32's places, the exponent is too low by the difference of the two biases.
        finite => f32::from_bits(u32::from(finite) << 13) * (1_u128 << (127 - 15)) as f32,
    };
    if bits >> 15 == 0 { size } else { -size }
}
