//! The part of a table that is worth keeping, from which a solve goes on after a kill.
//!
//! It holds only the search's beliefs, so a damaged one can slow a solve but not falsify it.

use std::io::{self, Read, Write};

use crate::dfpn::{Engine, SavedEntry};

/// It changes with the keys and the table's data.
const MAGIC: [u8; 8] = *b"loa-tt-1";
/// An entry of less priority took so few nodes that it is quicker to find again than to keep.
const LEAST_PRIORITY: f32 = 2000.0;
/// A checkpoint has no more than about one entry for this many nodes.
const NODES_PER_ENTRY: u64 = 256;

/// A solve's state between two stretches of search.
pub struct Checkpoint<'a>(pub(crate) &'a Engine);

impl Checkpoint<'_> {
    /// Writes it, for [`Observer::saved`](crate::Observer::saved) to give back.
    pub fn write(&self, sink: &mut dyn Write) -> io::Result<()> {
        let Engine { nodes, table, .. } = self.0;
        sink.write_all(&MAGIC)?;
        sink.write_all(&nodes.to_le_bytes())?;
        for SavedEntry { key, bits } in table.entries(LEAST_PRIORITY) {
            sink.write_all(&key.to_le_bytes())?;
            sink.write_all(&bits.to_le_bytes())?;
        }
        Ok(())
    }
}

/// Fills a new engine with as much of a checkpoint as can be read, and says whether it was one.
pub(crate) fn restore(engine: &mut Engine, mut source: impl Read) -> bool {
    let mut read_word = || {
        let mut bytes = [0; 8];
        source.read_exact(&mut bytes).ok()?;
        Some(u64::from_le_bytes(bytes))
    };
    let (Some(MAGIC), Some(nodes)) = (read_word().map(u64::to_le_bytes), read_word()) else {
        return false;
    };
    // A damaged count must not overflow.
    engine.nodes = nodes.min(1 << 60);
    // The entries come in the order of their keys. A table that grew as they came would be full at
    // one end, so it takes its size first.
    engine.make_room(nodes / NODES_PER_ENTRY);
    while let (Some(key), Some(bits)) = (read_word(), read_word()) {
        engine.table.restore(SavedEntry { key, bits });
    }
    true
}
