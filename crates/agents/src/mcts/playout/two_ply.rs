//! Playouts by a selective two-ply alpha-beta search (Winands and Björnsson 2011).

use loa_core::{Move, Position};

use super::{
    cursor::Cursor,
    greedy::{Shortlist, winning_bound},
    interface::Playout,
};
use crate::{ConfigError, Settings, value::WIN};

#[derive(Clone)]
pub(in crate::mcts) struct TwoPly {
    shortlist: Shortlist,
    bound: i32,
}

impl TwoPly {
    pub(in crate::mcts) fn read(settings: &Settings) -> Result<Self, ConfigError> {
        Ok(Self { shortlist: Shortlist::read(settings)?, bound: winning_bound(settings)? })
    }

    /// The points of `mv` after the best reply. Once they cannot exceed `alpha`, a bound will do.
    fn search(&self, cursor: &mut Cursor, position: &Position, mv: Move, alpha: i32) -> i32 {
        let child = position.play_unchecked(mv);
        let mut replies = child.moves();
        if child.us().is_connected() || child.them().is_connected() || replies.is_empty() {
            return cursor.evaluate_move(position, mv);
        }
        // A win is seen whether or not it is on the shortlist.
        if child.winning_move(cursor.rules()).is_some() {
            return 2 - WIN;
        }
        let mut worst = i32::MAX;
        for &reply in self.shortlist.of(&child, &mut replies) {
            worst = worst.min(-cursor.evaluate_move(&child, reply));
            if worst <= alpha {
                break;
            }
        }
        worst
    }
}

impl Playout for TwoPly {
    fn choose(&mut self, cursor: &mut Cursor) -> Move {
        let (position, mut moves) = (*cursor.position(), cursor.legal_moves());
        if let Some(win) = position.winning_move(cursor.rules()) {
            return win;
        }
        let (mut best, mut alpha) = (Move::PASS, i32::MIN);
        for &mv in self.shortlist.of(&position, &mut moves) {
            let points = self.search(cursor, &position, mv, alpha);
            if points >= self.bound {
                return mv;
            }
            if points > alpha {
                (best, alpha) = (mv, points);
            }
        }
        best
    }
}
