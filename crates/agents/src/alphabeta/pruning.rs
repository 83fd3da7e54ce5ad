//! Cutting a node off before its moves are searched in full.

use loa_core::{Bitboard, Move, fast::Cpu};

use super::{
    ordering::Queue,
    search::{Node, Outlook, Search, Window},
};
use crate::{Evaluator, value::PROVEN};

impl<C: Cpu, E: Evaluator> Search<'_, C, E> {
    /// Forward pruning. It returns estimates only, so that every proof is sound.
    #[inline(always)]
    pub(super) fn prune(&mut self, node: &Node, outlook: &Outlook, window: Window) -> Option<i32> {
        let (options, Window { depth, beta, .. }) = (self.options, window);
        let surplus = outlook.standing - beta;
        if options.reverse_futility && depth <= 6 && surplus >= options.reverse_margin * depth {
            return Some(beta + surplus / 2);
        }
        if options.null_move && depth >= 2 && surplus >= 0 && !node.previous.is_pass() {
            let reduction = options.null_reduction + depth / 4 + (surplus / 150).min(2);
            // No position after a null move can count as a repetition of one before it.
            let passing = Node { repeatable_from: self.boards.len() + 1, ..*node };
            let shallower = Window::null((depth - 1 - reduction).max(0), beta);
            self.null_moves += 1;
            let value = self.try_move(&passing, outlook, Move::PASS, shallower);
            self.null_moves -= 1;
            if value >= beta {
                return Some(if value >= PROVEN { beta } else { value });
            }
        }
        (options.multi_cut
            && depth >= 4
            && surplus >= 0
            && self.holds_thrice(node, outlook, window))
        .then_some(beta)
    }

    #[inline(always)]
    fn holds_thrice(&mut self, node: &Node, outlook: &Outlook, window: Window) -> bool {
        let mut queue = Queue::default();
        self.enqueue(&mut queue, node, !Bitboard::EMPTY, Move::PASS);
        let shallower = Window::null(window.depth - 3 - i32::from(window.depth > 6), window.beta);
        let mut cutoffs = 0;
        for _ in 0..10 {
            let Some(mv) = queue.pop().filter(|_| cutoffs < 3) else { break };
            cutoffs += u32::from(self.try_move(node, outlook, mv, shallower) >= window.beta);
        }
        cutoffs == 3
    }
}
