//! Finding a move that connects, without trying them all.

use crate::{Bitboard, Move, Position, Rules, cpu::Cpu};

impl Bitboard {
    /// The squares on which one of these pieces might land to leave them all connected.
    ///
    /// The landing square must touch every group, but for one lone piece, which may be the mover.
    #[doc(hidden)]
    #[inline(always)]
    pub fn connecting_squares(self) -> Self {
        let lone = self.isolated();
        let (mut touch_all, mut touch_enough) = (!self, !self);
        for piece in lone {
            let around = Self::from(piece).grown();
            touch_enough = touch_enough & around | touch_all;
            touch_all = touch_all & around;
            if touch_enough.is_empty() {
                return touch_enough;
            }
        }
        for group in (self ^ lone).groups() {
            touch_enough = touch_enough & group.grown();
            if touch_enough.is_empty() {
                break;
            }
        }
        touch_enough
    }
}

impl Position {
    /// A move that wins at once by connecting, in a position where nobody is connected yet.
    ///
    /// For the opponent's threat, ask [`passed`](Self::passed).
    pub fn winning_move(&self, rules: &Rules) -> Option<Move> {
        crate::with_cpu!(|cpu| self.winning_move_onto(cpu, rules, self.us().connecting_squares()))
    }

    /// The same, given the mover's connecting squares.
    #[doc(hidden)]
    #[inline(always)]
    pub fn winning_move_onto<C: Cpu>(&self, cpu: C, rules: &Rules, area: Bitboard) -> Option<Move> {
        if area.is_empty() {
            return None;
        }
        // A piece that has company must land beside every lone one, and so beside the first.
        let (us, them, lone) = (self.us(), self.them(), self.us().isolated());
        let beside = lone.into_iter().next().map_or(area, |first| Bitboard::from(first).grown());
        let landings = self.landings(cpu).onto(beside).or(self.landings_of(cpu, lone, us, them));
        if (landings.squares() & area).is_empty() {
            return None;
        }
        for &mv in &self.moves_onto(&landings, area) {
            let outcome = rules.judge_connection(&self.moved(cpu, mv), mv.is_capture());
            if outcome.is_some_and(|outcome| outcome.winner() == Some(self.turn())) {
                return Some(mv);
            }
        }
        None
    }
}
