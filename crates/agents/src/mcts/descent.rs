//! A simulation's way down the tree, and what it found.

use loa_core::{
    Color, Game, Move, Position, Rules,
    fast::{Board, Cpu},
};

use super::{
    node::{NodeId, Proof},
    tree::{ROOT, Tree},
};

/// How far a simulation has come down the tree.
#[derive(Clone, Debug)]
pub struct Descent {
    pub(super) position: Position,
    pub(super) path: Vec<NodeId>,
    /// The boards from the game's last capture down to the current node's parent.
    pub(super) boards: Vec<Board>,
    /// Where in `boards` those that this position could repeat begin.
    pub(super) repeatable_from: usize,
    pub(super) plies_left: u32,
}

impl Descent {
    /// The nodes from the root to the current one.
    #[inline(always)]
    pub fn path(&self) -> &[NodeId] {
        &self.path
    }

    /// The current node.
    #[inline(always)]
    pub fn node(&self) -> NodeId {
        self.path[self.path.len() - 1]
    }

    /// The current node's position.
    #[inline(always)]
    pub fn position(&self) -> &Position {
        &self.position
    }

    pub(super) fn new(game: &Game) -> Self {
        Self {
            position: *game.position(),
            path: vec![NodeId(ROOT)],
            boards: game.repeatable_boards().to_vec(),
            repeatable_from: 0,
            plies_left: game.plies_left(),
        }
    }

    #[inline(always)]
    pub(super) fn return_to_root(&mut self, game: &Game) {
        self.position = *game.position();
        self.path.truncate(1);
        self.boards.truncate(game.repeatable_boards().len());
        (self.repeatable_from, self.plies_left) = (0, game.plies_left());
    }

    #[inline(always)]
    pub(super) fn is_at_root(&self) -> bool {
        self.path.len() == 1
    }

    /// Goes down to a child, and at its first visit sees whether it ends the game.
    #[inline(always)]
    pub(super) fn step<C: Cpu>(&mut self, cpu: C, rules: &Rules, tree: &mut Tree, child: usize) {
        let node = &mut tree.nodes[child];
        self.path.push(NodeId(child));
        self.boards.push(self.position.board());
        if node.mv.is_capture() {
            self.repeatable_from = self.boards.len();
        }
        self.position = self.position.after(cpu, node.mv);
        self.plies_left -= 1;
        if node.visits == 0 && node.proof == Proof::Open {
            let earlier = &self.boards[self.repeatable_from..];
            let outcome = rules.judge(cpu, &self.position, node.mv, earlier, self.plies_left);
            if let Some(outcome) = outcome {
                node.prove(Proof::of(outcome, !self.position.turn()));
            }
        }
    }
}

/// A finished simulation. Its plies count from 0 at the root.
#[derive(Clone, Copy, Debug)]
pub struct Simulation<'a> {
    pub(super) path: &'a [NodeId],
    pub(super) moves: &'a [Move],
    pub(super) first_mover: Color,
    pub(super) first_movers_result: f32,
}

impl Simulation<'_> {
    /// The nodes that it went through, from the root to its leaf.
    #[inline]
    pub fn path(&self) -> &[NodeId] {
        self.path
    }

    /// Its moves, in the tree and then in the playout. That of a ply is played from the path's node
    /// of the same index.
    #[inline]
    pub fn moves(&self) -> &[Move] {
        self.moves
    }

    /// The side that is to move at a ply.
    #[inline]
    pub fn mover(&self, ply: usize) -> Color {
        if ply.is_multiple_of(2) { self.first_mover } else { !self.first_mover }
    }

    /// Its result, from 0 to 1, for the side that is to move at a ply.
    #[inline]
    pub fn result(&self, ply: usize) -> f32 {
        if ply.is_multiple_of(2) {
            self.first_movers_result
        } else {
            1.0 - self.first_movers_result
        }
    }

    /// Each node of the path but the root, with the result for the side that played its move.
    pub fn results(&self) -> impl Iterator<Item = (NodeId, f32)> {
        self.path[1..].iter().enumerate().map(|(ply, &node)| (node, self.result(ply)))
    }
}
