//! Trying a node's moves in turn.

use arrayvec::ArrayVec;
use loa_core::{Bitboard, Move, fast::Cpu};

use super::{
    ordering::MovePicker,
    search::{Node, NodeInfo, Search, Window},
};
use crate::{
    Evaluator,
    logits::deficits,
    value::{PROVEN, WIN},
};

impl<C: Cpu, E: Evaluator> Search<'_, C, E> {
    #[inline(always)]
    pub(super) fn score_moves(
        &self,
        picker: &mut MovePicker,
        node: &Node,
        area: Bitboard,
        skip: Move,
    ) {
        let (position, moves) = (&node.position, (&node.position.landings(self.cpu), area));
        let bonuses = [self.options.approach_bonus, self.options.capture_bonus];
        self.heuristics.move_history.score_moves(
            picker,
            bonuses,
            node.context(),
            position,
            moves,
            skip,
        );
    }

    /// Gives the picker every move but `skip`. Where the depth is worth the network's policy, that
    /// takes the place of the bonuses for a move's looks, and sets further `reductions` by move.
    #[inline(always)]
    pub(super) fn score_all_moves(
        &mut self,
        picker: &mut MovePicker,
        (node, depth): (&Node, i32),
        skip: Move,
        reductions: &mut ArrayVec<u8, 256>,
    ) {
        let Some(policy) = self.policy.filter(|it| E::HAS_POLICY && depth >= it.policy_depth)
        else {
            return self.score_moves(picker, node, !Bitboard::EMPTY, skip);
        };
        let (position, at) = (&node.position, node.context());
        let moves = (&position.landings(self.cpu), !Bitboard::EMPTY);
        self.heuristics.move_history.score_moves(picker, [0, 0], at, position, moves, skip);
        let mut logits = [0.0; 256];
        let logits = &mut logits[..picker.moves().len()];
        self.evaluator.logits_on(self.cpu, position, picker.moves(), logits);
        let mut deficits = deficits(logits);
        picker.boost(
            #[inline(always)]
            |_| {
                let deficit = deficits.next().unwrap_or(0.0);
                reductions.push((deficit * policy.policy_reduction) as u8);
                -(deficit * policy.policy_bonus) as i32
            },
        );
    }

    /// Past the horizon: the mover may stand, or make a capture that changes who touches whom.
    #[inline(always)]
    pub(super) fn quiesce(&mut self, node: &Node, info: &NodeInfo, mut window: Window) -> i32 {
        let mut best = info.static_eval;
        if best >= window.beta || best + 2 * self.options.futility_margin < window.alpha {
            return best;
        }
        let (us, them) = (node.position.us(), node.position.them());
        let mut picker = MovePicker::default();
        self.score_moves(&mut picker, node, them & (us | them).neighbours(), Move::PASS);
        window.depth -= 1;
        while let Some(mv) = picker.pop().filter(|_| best < window.beta) {
            window.alpha = window.alpha.max(best);
            best = best.max(self.try_move(node, info, mv, window));
        }
        best
    }

    #[inline(always)]
    pub(super) fn search_moves(
        &mut self,
        node: &Node,
        info: &NodeInfo,
        mut window: Window,
    ) -> (Move, i32) {
        let (options, position, depth) = (self.options, &node.position, window.depth);
        // The table's move is tried before any move is generated, since it often cuts off.
        let tt_move = info.tt_move;
        let mut pending = (position.find_move(tt_move.origin(), tt_move.target()) == Ok(tt_move))
            .then_some(tt_move)
            .filter(|_| node.excluded.is_pass());
        let (mut picker, mut is_generated) = (MovePicker::default(), false);
        let mut reductions = ArrayVec::new();
        let mut tried = ArrayVec::<Move, 256>::new();
        let (mut best, mut best_value) = (Move::PASS, -WIN);
        let is_futile = options.futility
            && depth <= 4
            && info.static_eval + options.futility_margin * depth <= window.alpha;
        let quota = match options.late_pruning && depth <= 4 {
            true => (options.late_moves + 2 * depth * depth) as usize,
            false => usize::MAX,
        };
        loop {
            if pending.is_none() && !is_generated {
                is_generated = true;
                self.score_all_moves(&mut picker, (node, depth), tt_move, &mut reductions);
                pending = picker
                    .pop()
                    .or((tried.is_empty() && node.excluded.is_pass()).then_some(Move::PASS));
            }
            let Some(mv) = pending.take().or_else(
                #[inline(always)]
                || picker.pop(),
            ) else {
                break;
            };
            // Moves are skipped only once one is known not to lose, so a proven loss is real.
            if best_value > -PROVEN && !info.is_threatened {
                if tried.len() >= quota {
                    break;
                }
                if is_futile && !mv.is_capture() && tried.len() >= 2 {
                    break;
                }
            }
            let further = reductions.get(picker.last_place()).map_or(0, |&plies| plies.into());
            let value = self.search_move(node, info, mv, (tried.len(), further), window);
            if self.budget.is_exhausted() {
                break;
            }
            if value > best_value {
                (best, best_value) = (mv, value);
            }
            if value >= window.beta {
                self.heuristics.move_history.update(options, node.context(), mv, &tried, depth);
                break;
            }
            if value > window.alpha {
                window.alpha = value;
                self.extend_line(node.ply, mv);
            }
            tried.push(mv);
        }
        (best, best_value)
    }

    /// Searches a node's move, cheaply at first if `earlier` others came before it, and then by
    /// `further` plies more than their number calls for.
    #[inline(always)]
    pub(super) fn search_move(
        &mut self,
        node: &Node,
        info: &NodeInfo,
        mv: Move,
        (earlier, further): (usize, i32),
        window: Window,
    ) -> i32 {
        let extension = i32::from(info.is_singular && mv == info.tt_move);
        let full = Window { depth: window.depth - 1 + extension, ..window };
        let scouts = self.options.pvs && earlier > 0;
        let mut attempt = if scouts { Window::null(full.depth, window.alpha + 1) } else { full };
        if self.options.reductions && window.depth >= 3 && earlier >= 2 && !info.is_threatened {
            let reduction =
                i32::from(self.reductions[window.depth.min(63) as usize][earlier.min(63)])
                    + further
                    - i32::from(window.beta - window.alpha > 1)
                    - self.heuristics.move_history.history(node.position.turn(), mv) / 8192;
            attempt.depth -= reduction.clamp(0, full.depth - 1);
        }
        loop {
            let value = self.try_move(node, info, mv, attempt);
            if value <= window.alpha {
                return value;
            } else if attempt.depth < full.depth {
                attempt.depth = full.depth;
            } else if attempt.beta < full.beta && value < full.beta {
                attempt = full;
            } else {
                return value;
            }
        }
    }

    pub(super) fn extend_line(&mut self, ply: usize, mv: Move) {
        if let [line, rest, ..] = &mut self.lines[ply..] {
            line.clear();
            line.push(mv);
            line.extend(rest.iter().copied());
        }
    }
}
