//! A prover's move in each position that its proof reaches.

use loa_core::{Action, Move};
use loa_proof::{Line, NodeKey};
use rustc_hash::FxHashMap;

/// The most bytes that an entry takes. The peak comes while the map doubles, when both copies exist.
const BYTES_IN_ENTRY: usize = 86;

/// Moves as they are in the canonical image, with the most plies to the win.
#[derive(Debug, Default)]
pub(crate) struct Strategy(FxHashMap<NodeKey, (Action, u16)>);

impl Strategy {
    pub(crate) fn insert(&mut self, line: &Line, mv: Move, height: u32) {
        let image = mv.action().transformed(line.symmetry(), line.position().size());
        self.0.insert(line.key_or_hash(), (image, height as u16));
    }

    pub(crate) fn height(&self, key: NodeKey) -> Option<u32> {
        self.0.get(&key).map(|&(_, height)| height.into())
    }

    /// The move at the end of `line`, if the proof has one there.
    pub(crate) fn get(&self, line: &Line) -> Option<Move> {
        let (&(image, _), position) = (self.0.get(&line.key_or_hash())?, line.position());
        // Any symmetry applied four times is the identity, so three times is its inverse.
        let action = (0..3).fold(image, |it, _| it.transformed(line.symmetry(), position.size()));
        position.move_for(action).ok()
    }

    pub(crate) fn most_bytes(&self) -> usize {
        self.0.len() * BYTES_IN_ENTRY
    }

    pub(crate) fn absorb(&mut self, other: Self) {
        self.0.extend(other.0);
    }
}
