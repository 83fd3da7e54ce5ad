//! The part of a table that is worth keeping, from which a solve goes on after a kill.
//!
//! It holds only the search's beliefs, so a damaged one can slow a solve but not falsify it.

use std::io::{self, Read, Write};

use crate::dfpn::Engine;

/// It changes with the keys and the table's data.
const MAGIC: [u8; 8] = *b"loa-tt-1";
/// What took fewer nodes is quicker to find again than to keep.
const LEAST_WORTH: f32 = 2000.0;

/// A solve's state between two stretches of search.
pub struct Checkpoint<'a>(pub(crate) &'a Engine);

impl Checkpoint<'_> {
    /// Writes it, for [`Observer::saved`](crate::Observer::saved) to give back.
    pub fn write(&self, sink: &mut dyn Write) -> io::Result<()> {
        let head = [u64::from_le_bytes(MAGIC), self.0.nodes];
        for entry in std::iter::once(head).chain(self.0.table.entries(LEAST_WORTH)) {
            sink.write_all(entry.map(u64::to_le_bytes).as_flattened())?;
        }
        Ok(())
    }
}

/// Fills a new engine with as much of a checkpoint as can be read.
pub(crate) fn restore(engine: &mut Engine, mut source: impl Read) {
    let mut entries = std::iter::from_fn(|| {
        let mut bytes = [[0; 8]; 2];
        source.read_exact(bytes.as_flattened_mut()).ok().map(|()| bytes.map(u64::from_le_bytes))
    });
    let Some([_, nodes]) = entries.next().filter(|head| head[0].to_le_bytes() == MAGIC) else {
        return;
    };
    engine.nodes = nodes.min(1 << 60);
    // They come in the order of their keys, which would crowd one end of a table that grew with them.
    engine.make_room(nodes / 256);
    entries.for_each(|entry| engine.table.restore(entry));
}
