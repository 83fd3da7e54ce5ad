//! SHA-256, by which files are known and seeds derived.

use std::io::{self, Read};

use sha2::{Digest, Sha256};

/// The SHA-256 of all that `source` holds, in hexadecimal.
pub fn sha256(mut source: impl Read) -> io::Result<String> {
    let mut hash = Sha256::new();
    io::copy(&mut source, &mut hash)?;
    Ok(format!("{:x}", hash.finalize()))
}

/// A seed that depends on `master`, on each of `labels` in order, and on `index`.
///
/// It has 48 bits, so that spreadsheets and JSON readers keep every digit.
pub fn derive_seed(master: u64, labels: &[&str], index: u64) -> u64 {
    let mut hash = Sha256::new().chain_update(master.to_le_bytes());
    for label in labels {
        // The length keeps ["ab", "c"] apart from ["a", "bc"].
        hash.update((label.len() as u64).to_le_bytes());
        hash.update(label);
    }
    let digest = hash.chain_update(index.to_le_bytes()).finalize();
    digest[..6].iter().fold(0, |seed, &byte| seed << 8 | u64::from(byte))
}
