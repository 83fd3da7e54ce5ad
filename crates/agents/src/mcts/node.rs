//! What every search keeps of a move.

use std::ops::Range;

use loa_core::{Color, Move, Outcome};

/// What is certain about a node, for the side that moved into it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Proof {
    Open,
    /// Within this many further plies.
    Win(u8),
    Loss(u8),
    Draw,
}

impl Proof {
    pub(super) fn of(outcome: Outcome, mover: Color) -> Self {
        match outcome.winner() {
            Some(winner) if winner == mover => Self::Win(0),
            Some(_) => Self::Loss(0),
            None => Self::Draw,
        }
    }

    #[inline(always)]
    pub(super) fn result(self) -> Option<f32> {
        match self {
            Self::Open => None,
            Self::Win(_) => Some(1.0),
            Self::Loss(_) => Some(0.0),
            Self::Draw => Some(0.5),
        }
    }
}

/// A node's place in its tree. It holds until the search ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NodeId(pub(super) usize);

/// A move in the tree. Results run from 0 to 1, for the side that plays the move.
#[derive(Clone, Copy, Debug)]
pub struct Node {
    pub(super) mv: Move,
    pub(super) proof: Proof,
    pub(super) visits: u32,
    pub(super) mean: f32,
    pub(super) minimax: f32,
    pub(super) prior: f32,
    pub(super) first_child: u32,
    pub(super) child_count: u16,
    /// In fixed point, so that it fits in what would be padding.
    evaluation: u16,
}

/// The fixed point's 1. It is even, so that a half is exact.
const WHOLE: f32 = 65_534.0;
/// In place of the evaluation of a node that has only an estimate so far.
const ESTIMATED: u16 = u16::MAX;

impl Node {
    #[inline(always)]
    pub(super) fn new(mv: Move) -> Self {
        Self {
            mv,
            proof: Proof::Open,
            visits: 0,
            mean: 0.5,
            minimax: 0.5,
            prior: 0.0,
            first_child: 0,
            child_count: 0,
            evaluation: WHOLE as u16 / 2,
        }
    }

    /// The move. The root's has no meaning.
    #[inline(always)]
    pub fn mv(&self) -> Move {
        self.mv
    }

    /// The simulations that have gone through it.
    #[inline(always)]
    pub fn visits(&self) -> u32 {
        self.visits
    }

    /// Their mean result. Before any it is the first estimate, and once proven it is the proven result.
    #[inline(always)]
    pub fn q(&self) -> f32 {
        self.mean
    }

    /// Its prior, or 0 in a search without priors.
    #[inline(always)]
    pub fn prior(&self) -> f32 {
        self.prior
    }

    /// The evaluation after the move, as a result, or 0.5 in a search that makes none. Under
    /// `policy=true` it is the first estimate until the node is visited, and under `lazy_margin` it may be.
    #[inline(always)]
    pub fn static_q(&self) -> f32 {
        if self.is_estimated() { self.minimax } else { f32::from(self.evaluation) / WHOLE }
    }

    /// The evaluations below it, minimaxed.
    #[inline(always)]
    pub fn minimax_q(&self) -> f32 {
        self.minimax
    }

    /// Its result, if it ends the game or the solver has proven it.
    #[inline(always)]
    pub fn proven(&self) -> Option<f32> {
        self.proof.result()
    }

    #[inline(always)]
    pub(super) fn children(&self) -> Range<usize> {
        self.first_child as usize..self.first_child as usize + usize::from(self.child_count)
    }

    #[inline(always)]
    pub(super) fn is_expanded(&self) -> bool {
        self.child_count > 0
    }

    #[inline(always)]
    pub(super) fn is_lost(&self) -> bool {
        matches!(self.proof, Proof::Loss(_))
    }

    /// Records its evaluation, from which its minimax value starts.
    #[inline(always)]
    pub(super) fn set_evaluation(&mut self, result: f32) {
        (self.minimax, self.evaluation) = (result, (result * WHOLE + 0.5) as u16);
    }

    /// Gives a node that has no visits its first values.
    #[inline(always)]
    pub(super) fn start_from_evaluation(&mut self, result: f32) {
        self.set_evaluation(result);
        self.mean = result;
    }

    /// The same, with a guess that is to be replaced before its first visit.
    #[inline(always)]
    pub(super) fn start_from_estimate(&mut self, result: f32) {
        (self.mean, self.minimax, self.evaluation) = (result, result, ESTIMATED);
    }

    #[inline(always)]
    pub(super) fn is_estimated(&self) -> bool {
        self.evaluation == ESTIMATED
    }

    #[inline(always)]
    pub(super) fn prove(&mut self, proof: Proof) {
        if let Some(result) = proof.result() {
            (self.proof, self.mean) = (proof, result);
            self.set_evaluation(result);
        }
    }
}

/// The index of the robust child: the quickest win, else the most visited that is not lost.
pub(super) fn most_robust(children: &[Node]) -> Option<usize> {
    let merit = |&index: &usize| {
        let node = &children[index];
        let (class, order) = match node.proof {
            Proof::Win(plies) => (2, -i64::from(plies)),
            Proof::Open | Proof::Draw => (1, node.visits.into()),
            Proof::Loss(plies) => (0, plies.into()),
        };
        // The bits of floats from 0 to 1 order as the floats do.
        (class, order, node.mean.max(0.0).to_bits())
    };
    (0..children.len()).max_by_key(merit)
}

// Where `memory` binds, a node's size decides the games.
const _: () = assert!(size_of::<Node>() == 28);
