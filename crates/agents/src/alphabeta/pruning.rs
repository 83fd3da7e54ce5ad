//! Cutting a node off before its moves are searched in full.

use loa_core::{Bitboard, Move, fast::Cpu};

use super::{
    ordering::MovePicker,
    search::{Node, NodeInfo, Search, Window},
    table::{Bound, Entry},
};
use crate::{Evaluator, value::PROVEN};

impl<C: Cpu, E: Evaluator> Search<'_, C, E> {
    /// Forward pruning. It returns estimates only, so that every proof is sound.
    #[inline(always)]
    pub(super) fn prune(&mut self, node: &Node, info: &NodeInfo, window: Window) -> Option<i32> {
        let (options, Window { depth, beta, .. }) = (self.options, window);
        let margin = info.static_eval - beta;
        if options.reverse_futility && depth <= 6 && margin >= options.reverse_margin * depth {
            return Some(beta + margin / 2);
        }
        if options.null_move && depth >= 2 && margin >= 0 && !node.previous.is_pass() {
            let reduction = options.null_reduction + depth / 4 + (margin / 150).min(2);
            // No position after a null move can count as a repetition of one before it.
            let passing = Node { repeatable_from: self.boards.len() + 1, ..*node };
            let shallower = Window::null((depth - 1 - reduction).max(0), beta);
            self.null_moves += 1;
            let value = self.try_move(&passing, info, Move::PASS, shallower);
            self.null_moves -= 1;
            if value >= beta {
                return Some(if value >= PROVEN { beta } else { value });
            }
        }
        (options.multi_cut && depth >= 4 && margin >= 0 && self.multi_cut(node, info, window))
            .then_some(beta)
    }

    /// A bar somewhat below the table move's value, and whether another move reaches it in a
    /// shallower search. `None` where that is not worth asking.
    #[inline(always)]
    pub(super) fn test_singularity(
        &mut self,
        node: &Node,
        entry: &Entry,
        depth: i32,
    ) -> Option<(i32, bool)> {
        let is_worth_it = (1..=depth).contains(&self.options.singular_depth)
            && entry.bound != Bound::Upper
            && i32::from(entry.depth) >= depth - 3
            && !entry.best.is_pass()
            && node.ply < self.extension_limit;
        let value = is_worth_it.then(|| self.table.value(entry, node.ply, self.plies_left))?;
        let bar =
            value.filter(|value| value.abs() < PROVEN)? - self.options.singular_margin * depth;
        let others = self
            .search(&Node { excluded: entry.best, ..*node }, Window::null((depth - 1) / 2, bar));
        self.lines[node.ply].clear();
        Some((bar, others >= bar))
    }

    #[inline(always)]
    fn multi_cut(&mut self, node: &Node, info: &NodeInfo, window: Window) -> bool {
        let mut picker = MovePicker::default();
        self.score_moves(&mut picker, node, !Bitboard::EMPTY, Move::PASS);
        let shallower = Window::null(window.depth - 3 - i32::from(window.depth > 6), window.beta);
        let mut cutoffs = 0;
        for _ in 0..10 {
            let Some(mv) = picker.pop().filter(|_| cutoffs < 3) else { break };
            cutoffs += u32::from(self.try_move(node, info, mv, shallower) >= window.beta);
        }
        cutoffs == 3
    }
}
