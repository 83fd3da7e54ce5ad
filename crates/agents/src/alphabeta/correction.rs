//! Correction history: how far searches have found the evaluation to be off in like positions.
//!
//! Positions are alike here when one side's pieces stand the same, whatever the other's do.

use loa_core::{Bitboard, Position};

const SLOT_BITS: u32 = 12;
/// The sixteenths of a point in which errors are averaged.
const GRAIN: i32 = 16;
const MOST_ERROR: i32 = 400;

pub(super) struct Corrections {
    /// For the mover's pieces and for the other side's. Empty when it is off.
    errors: Vec<[i16; 2]>,
    percentage: i32,
}

#[inline(always)]
fn slot(pieces: Bitboard) -> usize {
    (pieces.0.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - SLOT_BITS)) as usize
}

impl Corrections {
    pub(super) fn new(percentage: i32) -> Self {
        Self { errors: vec![[0; 2]; if percentage > 0 { 1 << SLOT_BITS } else { 0 }], percentage }
    }

    #[inline(always)]
    pub(super) fn is_on(&self) -> bool {
        self.percentage > 0
    }

    /// The points to add to this position's evaluation.
    #[inline(always)]
    pub(super) fn of(&self, position: &Position) -> i32 {
        if !self.is_on() {
            return 0;
        }
        let (own, enemy) =
            (self.errors[slot(position.us())][0], self.errors[slot(position.them())][1]);
        (i32::from(own) + i32::from(enemy)) * self.percentage / (2 * GRAIN * 100)
    }

    /// Notes that a search of this depth found the position `error` points above its evaluation.
    #[inline(always)]
    pub(super) fn learn(&mut self, position: &Position, error: i32, depth: i32) {
        let (error, weight) = (GRAIN * error.clamp(-MOST_ERROR, MOST_ERROR), depth.min(8));
        for (side, pieces) in [position.us(), position.them()].into_iter().enumerate() {
            let mean = &mut self.errors[slot(pieces)][side];
            *mean += ((error - i32::from(*mean)) * weight / 32) as i16;
        }
    }
}
