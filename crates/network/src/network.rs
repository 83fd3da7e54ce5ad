//! A network that is ready to play.

use std::{fmt, io::Read, path::Path, sync::Arc};

use loa_core::Rules;
use loa_files::{Error, Result, open_file, sha256};

use crate::{Architecture, file, inference::Layers, tensors::Tensors};

/// The widest network takes a quarter of this, in floats.
const MAX_BYTES: u64 = 64 << 20;

/// The games that a network has learnt from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Provenance {
    /// Their boards' sizes, the main one first.
    pub board_sizes: Vec<u8>,
    /// Their rules.
    pub rules: Rules,
}

/// A network, known by the SHA-256 of its file. Cloning it is cheap.
#[derive(Clone)]
pub struct Network(Arc<Loaded>);

struct Loaded {
    bytes: Vec<u8>,
    sha256: String,
    provenance: Provenance,
    width: usize,
    layers: Layers,
}

impl Network {
    /// Reads a safetensors file.
    pub fn read(path: &Path) -> Result<Self> {
        let mut bytes = Vec::new();
        open_file(path, MAX_BYTES)
            .and_then(|file| file.take(MAX_BYTES).read_to_end(&mut bytes))
            .map_err(|error| Error::unreadable(path, error))?;
        Self::from_bytes(bytes).map_err(|error| Error::unreadable(path, error))
    }

    /// From the content of such a file.
    pub fn from_bytes(bytes: Vec<u8>) -> Result<Self> {
        let (tensors, provenance) = file::parse(&bytes)?;
        let sha256 = sha256(bytes.as_slice()).map_err(Error::bad_input)?;
        let (width, layers) = (tensors.input_bias.len(), Layers::new(&tensors));
        Ok(Self(Arc::new(Loaded { bytes, sha256, provenance, width, layers })))
    }

    /// Its file's content.
    pub fn bytes(&self) -> &[u8] {
        &self.0.bytes
    }

    /// Its file's SHA-256, in hexadecimal.
    pub fn sha256(&self) -> &str {
        &self.0.sha256
    }

    /// What it has learnt from.
    pub fn provenance(&self) -> &Provenance {
        &self.0.provenance
    }

    /// What it is told of a position.
    pub fn architecture(&self) -> Architecture {
        self.0.layers.architecture
    }

    /// The units in its first layer.
    pub fn width(&self) -> usize {
        self.0.width
    }

    pub(crate) fn tensors(&self) -> Tensors<Vec<i32>> {
        file::parse(self.bytes()).expect("it was read from these bytes").0
    }

    #[inline(always)]
    pub(crate) fn layers(&self) -> &Layers {
        &self.0.layers
    }

    #[cfg(test)]
    pub(crate) fn on_the_portable_path(&self) -> Self {
        let mut copy = Self::from_bytes(self.bytes().to_vec()).unwrap();
        Arc::get_mut(&mut copy.0).unwrap().layers.path = crate::simd::Path::PORTABLE;
        copy
    }
}

impl PartialEq for Network {
    fn eq(&self, other: &Self) -> bool {
        self.sha256() == other.sha256()
    }
}

impl fmt::Debug for Network {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Network({:.12})", self.sha256())
    }
}
