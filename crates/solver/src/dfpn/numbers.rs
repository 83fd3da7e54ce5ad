//! Proof and disproof numbers, and how a node gets them from its children.

use loa_core::Move;

/// Sums over transpositions grow without bound, and must not reach infinity, which means solved.
pub(super) const MOST: f32 = 1e30;
/// The height of a result that rests on a draw or a repetition, and so is no one's win.
pub(super) const HELD: u16 = u16::MAX;

/// What is known of a position, for its side to move.
///
/// The attacker aims to win, and the defender to prevent it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Numbers {
    /// φ: the work that it looks to take to show that the mover reaches its aim.
    pub(super) phi: f32,
    /// δ: the same, to show that it does not.
    pub(super) delta: f32,
    /// Once either is zero: the most plies to the winner's win, or `HELD`.
    pub(super) height: u16,
}

impl Numbers {
    pub(super) const UNBOUNDED: Self = Self::open(f32::INFINITY, f32::INFINITY);

    #[inline(always)]
    pub(super) const fn open(phi: f32, delta: f32) -> Self {
        Self { phi, delta, height: 0 }
    }

    #[inline(always)]
    pub(super) fn solved(mover_succeeds: bool, height: u16) -> Self {
        let (phi, delta) = if mover_succeeds { (0.0, f32::INFINITY) } else { (f32::INFINITY, 0.0) };
        Self { phi, delta, height }
    }

    #[inline(always)]
    pub(crate) fn is_solved(self) -> bool {
        self.phi == 0.0 || self.delta == 0.0
    }

    /// Whether the mover is known to reach its aim.
    #[inline(always)]
    pub(crate) fn succeeds(self) -> bool {
        self.phi == 0.0
    }

    /// Whether one side is known to win.
    #[inline(always)]
    pub(crate) fn is_decisive(self) -> bool {
        self.is_solved() && self.height != HELD
    }

    #[inline(always)]
    pub(super) fn reaches(self, thresholds: Self) -> bool {
        self.phi >= thresholds.phi || self.delta >= thresholds.delta
    }
}

#[derive(Clone, Copy)]
pub(super) struct Child {
    pub(super) key: u64,
    pub(super) numbers: Numbers,
    pub(super) mv: Move,
    /// How many of its moves do not lose at once, as far as they were counted.
    pub(super) replies: u16,
}

/// The child with the least δ, and the next least δ.
#[derive(Clone, Copy)]
pub(super) struct Ranking {
    pub(super) best: usize,
    pub(super) second: f32,
}

impl Ranking {
    #[inline(always)]
    pub(super) fn of(deltas: impl Iterator<Item = f32>) -> Self {
        let (mut best, mut least, mut second) = (0, f32::INFINITY, f32::INFINITY);
        for (index, delta) in deltas.enumerate() {
            let (lesser, greater) = if delta < least { (delta, least) } else { (least, delta) };
            best = if delta < least { index } else { best };
            (least, second) = (lesser, if greater < second { greater } else { second });
        }
        Self { best, second }
    }
}

/// φ is the least of the children's δ. δ is the sum of their φ, less the share `overlap` of all
/// but the greatest, for what their proofs have in common.
#[inline(always)]
pub(super) fn back_up(children: &[Child], overlap: f32) -> (Numbers, Ranking) {
    let numbers = || children.iter().map(|child| child.numbers);
    let (sum, most) = numbers().fold((0.0, 0.0), |(sum, most), Numbers { phi, .. }| {
        (sum + phi, if phi > most { phi } else { most })
    });
    if sum == f32::INFINITY {
        let lost = numbers().enumerate().filter(|(_, child)| child.delta == 0.0);
        let (height, best) =
            lost.map(|(index, child)| (child.height, index)).min().unwrap_or_default();
        return (Numbers::solved(true, height.saturating_add(1)), Ranking { best, second: 0.0 });
    } else if sum == 0.0 {
        let (height, best) = numbers().map(|child| child.height).zip(0..).max().unwrap_or_default();
        // Moves that were left out for not parrying a threat lose in one more ply.
        return (
            Numbers::solved(false, height.max(1).saturating_add(1)),
            Ranking { best, second: 0.0 },
        );
    }
    let ranking = Ranking::of(numbers().map(|child| child.delta));
    let delta = (most + (1.0 - overlap) * (sum - most)).min(MOST);
    (Numbers::open(children[ranking.best].numbers.delta, delta), ranking)
}
