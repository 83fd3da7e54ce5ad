//! The 16-bit words that make up a proof's body, one for each move.

use loa_core::Action;

/// What is said of the position that a move leads to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// Its moves come next.
    Node = 0,
    /// It is the same as an earlier node.
    Seen = 1,
    /// It needs no moves: see [`Status::Leaf`](crate::Status::Leaf).
    Leaf = 2,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Word {
    pub(crate) action: Action,
    pub(crate) kind: Kind,
    /// Whether this is its node's last move.
    pub(crate) is_last: bool,
}

impl Word {
    pub(crate) fn to_bytes(self) -> [u8; 2] {
        let flags = self.kind as u16 | u16::from(self.is_last) << 2;
        (self.action.index() as u16 | flags << 10).to_le_bytes()
    }

    pub(crate) fn from_bytes(bytes: [u8; 2]) -> Option<Self> {
        let bits = usize::from(u16::from_le_bytes(bytes));
        let kind = *[Kind::Node, Kind::Seen, Kind::Leaf].get(bits >> 10 & 3)?;
        let word = Self { action: Action::new(bits & 1023)?, kind, is_last: bits >> 12 & 1 == 1 };
        (bits >> 13 == 0).then_some(word)
    }
}
