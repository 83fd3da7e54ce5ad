//! What a search is asked, and the keys that keep its results apart from those of other questions.

use loa_core::{Color, Move, Position, fast::Cpu};

use super::keys::{Images, Zobrist, scramble};

#[derive(Clone, Copy)]
pub(crate) struct Root<'a> {
    /// Unfinished, and with no move that connects.
    pub(crate) position: Position,
    pub(crate) attacker: Color,
    /// The plies left before the move limit, if that is near enough to count.
    pub(crate) plies_left: Option<u32>,
    /// Positions that count as drawn. They all have equally many pieces.
    pub(crate) avoided: &'a [Position],
    /// Moves that may not be made first.
    pub(crate) excluded: &'a [Move],
    /// Is mixed into the keys of the nodes whose results depend on `avoided` and `excluded`, so that
    /// other searches do not take them for their own.
    pub(crate) salt: u64,
}

pub(super) struct Node {
    pub(super) position: Position,
    pub(super) images: Images,
    pub(super) key: u64,
    pub(super) ply: usize,
    pub(super) pieces: u32,
}

impl Root<'_> {
    #[inline(always)]
    pub(super) fn node(&self, zobrist: &Zobrist) -> Node {
        let (images, pieces) = (zobrist.of(&self.position), self.position.occupied().len());
        Node { position: self.position, images, key: self.key(&images, pieces, 0), ply: 0, pieces }
    }

    #[inline(always)]
    pub(super) fn plies_left(&self, ply: usize) -> u32 {
        self.plies_left.map_or(u32::MAX, |left| left - ply as u32)
    }

    /// Whether an avoided position can follow one with so many pieces.
    #[inline(always)]
    pub(super) fn can_meet_avoided(&self, pieces: u32) -> bool {
        self.avoided.first().is_some_and(|avoided| avoided.occupied().len() == pieces)
    }

    #[inline(always)]
    pub(super) fn child_key(&self, zobrist: &Zobrist, node: &Node, mv: Move) -> u64 {
        let images = zobrist.after(&node.images, node.position.turn(), mv);
        self.key(&images, node.pieces - u32::from(mv.is_capture()), node.ply + 1)
    }

    /// The node that `mv` leads to, whose key is known.
    #[inline(always)]
    pub(super) fn child<C: Cpu>(
        cpu: C,
        zobrist: &Zobrist,
        node: &Node,
        mv: Move,
        key: u64,
    ) -> Node {
        Node {
            position: node.position.after(cpu, mv),
            images: zobrist.after(&node.images, node.position.turn(), mv),
            key,
            ply: node.ply + 1,
            pieces: node.pieces - u32::from(mv.is_capture()),
        }
    }

    #[inline(always)]
    fn key(&self, images: &Images, pieces: u32, ply: usize) -> u64 {
        let salt = if self.can_meet_avoided(pieces) { self.salt } else { 0 };
        let depth = self.plies_left.map_or(0, |_| scramble(!u64::from(self.plies_left(ply))));
        images.key() ^ salt ^ depth
    }
}
