//! Results kept by move, wherever it was played.

use std::ops::{Index, IndexMut};

use loa_core::{Color, Move};

use super::descent::Simulation;

pub(super) const CODES: usize = 2 * 64 * 64;

/// A number below [`CODES`] for a side's move. A capture is the same move as a step to that square.
#[inline(always)]
pub(super) fn code(mover: Color, mv: Move) -> usize {
    let squares = mv.squares().map_or(0, |(from, to)| 64 * from.index() + to.index());
    64 * 64 * mover.index() + squares
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Mean {
    /// A draw's until there is a result.
    pub(super) value: f32,
    pub(super) count: u32,
}

impl Default for Mean {
    fn default() -> Self {
        Self { value: 0.5, count: 0 }
    }
}

impl Mean {
    #[inline(always)]
    pub(super) fn add(&mut self, result: f32) {
        self.count = self.count.saturating_add(1);
        self.value += (result - self.value) / self.count as f32;
    }

    /// The count for a name that ends in `_n`, and else the mean.
    #[inline(always)]
    pub(super) fn reader(name: &str) -> impl Fn(&Self) -> f32 + use<> {
        let is_count = name.ends_with("_n");
        move |mean| if is_count { mean.count as f32 } else { mean.value }
    }
}

/// A mean for each [`code`].
#[derive(Clone)]
pub(super) struct MoveTable(Vec<Mean>);

impl Default for MoveTable {
    fn default() -> Self {
        Self(vec![Mean::default(); CODES])
    }
}

impl MoveTable {
    /// Adds the result of one game to each of these distinct moves.
    pub(super) fn add_game(&mut self, codes: &[u16], blacks_result: f32) {
        for &code in codes {
            let is_blacks = usize::from(code) < CODES / 2;
            self[code.into()].add(if is_blacks { blacks_result } else { 1.0 - blacks_result });
        }
    }
}

impl Index<usize> for MoveTable {
    type Output = Mean;

    #[inline(always)]
    fn index(&self, code: usize) -> &Mean {
        &self.0[code]
    }
}

impl IndexMut<usize> for MoveTable {
    #[inline(always)]
    fn index_mut(&mut self, code: usize) -> &mut Mean {
        &mut self.0[code]
    }
}

/// The distinct moves of a simulation from some ply on. It grows backward, from the last ply.
pub(super) struct MovesSince<'a> {
    simulation: &'a Simulation<'a>,
    ply: usize,
    seen: [u64; CODES / 64],
    /// In the order in which they were found.
    pub(super) codes: Vec<u16>,
}

impl<'a> MovesSince<'a> {
    pub(super) fn end_of(simulation: &'a Simulation<'a>) -> Self {
        let ply = simulation.moves().len();
        Self { simulation, ply, seen: [0; CODES / 64], codes: Vec::with_capacity(ply) }
    }

    pub(super) fn extend_back_to(&mut self, ply: usize) {
        while self.ply > ply {
            self.ply -= 1;
            let code = code(self.simulation.mover(self.ply), self.simulation.moves()[self.ply]);
            if !self.contains(code) {
                self.seen[code / 64] |= 1 << (code % 64);
                self.codes.push(code as u16);
            }
        }
    }

    #[inline(always)]
    pub(super) fn contains(&self, code: usize) -> bool {
        self.seen[code / 64] >> (code % 64) & 1 == 1
    }

    pub(super) fn blacks_result(&self) -> f32 {
        self.simulation.result(usize::from(self.simulation.mover(0) != Color::Black))
    }
}
