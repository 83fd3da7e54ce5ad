//! The search of one node.

use arrayvec::ArrayVec;
use loa_core::{
    Bitboard, Move, Position, Repetition, Rules,
    fast::{self, Board, Cpu},
};

use super::{
    MAX_PLY,
    options::{Options, PolicyOptions},
    ordering::Context,
    table::{Bound, Entry, NodeResult, Table},
    thread::Heuristics,
};
use crate::{
    Evaluator,
    budget::Budget,
    value::{self, MOST_POINTS, PROVEN, WIN},
};

/// In place of an evaluation that no pruning will read.
const UNEVALUATED: i32 = i16::MIN as i32;

pub(super) struct Search<'a, C, E> {
    pub(super) cpu: C,
    pub(super) evaluator: &'a mut E,
    pub(super) options: &'a Options,
    pub(super) policy: Option<&'a PolicyOptions>,
    /// By depth and move number.
    pub(super) reductions: &'a [[i8; 64]; 64],
    pub(super) table: &'a Table,
    pub(super) heuristics: &'a mut Heuristics,
    /// Only the main thread reports its progress and keeps to the soft time limit.
    pub(super) is_main: bool,
    pub(super) budget: Budget<'a>,
    pub(super) rules: Rules,
    pub(super) plies_left: usize,
    /// The boards from the game's last capture down to the current node's parent.
    pub(super) boards: Vec<Board>,
    /// Threats extend the search no further than this.
    pub(super) extension_limit: usize,
    /// The root move under way when the budget ran out, if all before it were proven lost.
    pub(super) unrefuted_move: Option<Move>,
    /// The null moves on the way to the current node.
    pub(super) null_moves: u32,
    /// For each ply, the best line from there.
    pub(super) lines: Vec<ArrayVec<Move, MAX_PLY>>,
}

/// A position in which nobody is connected, and how the search came to it.
pub(super) struct Node {
    pub(super) position: Position,
    pub(super) previous: Move,
    pub(super) ply: usize,
    /// Where in `boards` those that this position could repeat begin.
    pub(super) repeatable_from: usize,
    /// The only squares on which the mover could connect.
    pub(super) connecting: Bitboard,
    /// The move that a test for singularity leaves out, or a pass.
    pub(super) excluded: Move,
}

/// What a search is asked: the value to this depth, as far as it lies between alpha and beta.
#[derive(Clone, Copy)]
pub(super) struct Window {
    pub(super) depth: i32,
    pub(super) alpha: i32,
    pub(super) beta: i32,
}

impl Window {
    /// Asks only whether the value reaches `beta`.
    #[inline(always)]
    pub(super) fn null(depth: i32, beta: i32) -> Self {
        Self { depth, alpha: beta - 1, beta }
    }
}

/// What is known about a node before its moves are tried.
#[derive(Clone, Copy)]
pub(super) struct NodeInfo {
    pub(super) static_eval: i32,
    pub(super) tt_move: Move,
    /// The only squares on which the opponent could connect.
    pub(super) enemy_connecting: Bitboard,
    pub(super) is_threatened: bool,
    /// Whether `tt_move` is so much better than the rest that it gets another ply.
    pub(super) is_singular: bool,
}

impl<C: Cpu, E: Evaluator> Search<'_, C, E> {
    #[inline(never)]
    pub(super) fn search(&mut self, node: &Node, window: Window) -> i32 {
        self.cpu.enter(
            #[inline(always)]
            || self.visit(node, window),
        )
    }

    /// The value, to the side that plays it, of a move searched to `window.depth` further plies.
    #[inline(always)]
    pub(super) fn try_move(
        &mut self,
        node: &Node,
        info: &NodeInfo,
        mv: Move,
        window: Window,
    ) -> i32 {
        if !self.budget.spend() {
            return 0;
        }
        let (position, ply) = (node.position.after(self.cpu, mv), node.ply + 1);
        self.prefetch(position.key(), window.depth);
        self.lines[ply].clear();
        if (mv.is_capture() || node.connecting.contains(mv.target()))
            && let Some(outcome) = self.rules.judge_connection(&position, mv.is_capture())
        {
            return value::of_outcome(outcome, node.position.turn(), ply);
        }
        self.boards.push(node.position.board());
        let (repeatable_from, connecting) = match mv.is_capture() {
            true => (self.boards.len(), position.us().connecting_squares()),
            false => (node.repeatable_from, info.enemy_connecting),
        };
        self.evaluator.push(&node.position, mv);
        let child =
            Node { position, previous: mv, ply, repeatable_from, connecting, excluded: Move::PASS };
        let value =
            -self.search(&child, Window { alpha: -window.beta, beta: -window.alpha, ..window });
        self.evaluator.pop();
        self.boards.pop();
        value
    }

    #[inline(always)]
    fn visit(&mut self, node: &Node, mut window: Window) -> i32 {
        let (cpu, options, position, ply) = (self.cpu, self.options, &node.position, node.ply);

        // Has the game ended, or will it with the next move?
        let earlier = &self.boards[node.repeatable_from..];
        let repeats = self.rules.is_repetition(position.board(), earlier, options.early_repetition);
        let plies_left = (self.plies_left - ply) as u32;
        if let Some(outcome) = self.rules.judge_unconnected(cpu, position, repeats, plies_left) {
            return value::of_outcome(outcome, position.turn(), ply);
        }
        if options.win_detection
            && let Some(win) = position.winning_move_onto(cpu, &self.rules, node.connecting)
        {
            self.lines[ply].push(win);
            return WIN - ply as i32 - 1;
        }
        if window.alpha >= WIN - ply as i32 - 1 {
            return window.alpha;
        }

        // Is the opponent about to connect? Then the position is too sharp to evaluate.
        let watches_threats = options.threat_extension && ply < self.extension_limit;
        let is_leaf = window.depth <= -options.quiescence;
        if ply + 2 >= MAX_PLY || is_leaf && !watches_threats {
            return self.corrected(position);
        }
        let enemy_connecting = position.them().connecting_squares();
        let is_threatened = watches_threats
            && position.passed().winning_move_onto(cpu, &self.rules, enemy_connecting).is_some();
        if is_threatened {
            window.depth = window.depth.max(0) + 1;
        } else if is_leaf {
            return self.corrected(position);
        } else if window.depth <= 0 {
            let static_eval = self.corrected(position);
            let info = NodeInfo {
                static_eval,
                tt_move: Move::PASS,
                enemy_connecting,
                is_threatened,
                is_singular: false,
            };
            return self.quiesce(node, &info, window);
        }

        // Has this position been searched before?
        let key = position.key();
        let entry = if options.table { self.table.probe(key) } else { None };
        let is_pv = options.pvs && window.beta - window.alpha > 1;
        if let Some(entry) = &entry
            && let Some(value) = self.tt_cutoff(entry, ply, window)
            && !is_pv
            && node.excluded.is_pass()
        {
            return value;
        }
        let raw_eval = match entry {
            Some(entry) if i32::from(entry.static_eval) != UNEVALUATED => entry.static_eval.into(),
            _ if is_threatened || !self.prunes_by_evaluation() => UNEVALUATED,
            _ => self.evaluate(position),
        };
        let mut info = NodeInfo {
            is_singular: false,
            static_eval: raw_eval + self.heuristics.corrections.of(position),
            tt_move: entry.map_or(Move::PASS, |entry| entry.best),
            enemy_connecting,
            is_threatened,
        };

        if !node.excluded.is_pass() {
            info.tt_move = node.excluded;
        } else if !is_threatened {
            // Is it so good that its moves need no full search?
            if !is_pv
                && window.beta.abs() < PROVEN
                && let Some(value) = self.prune(node, &info, window)
            {
                return value;
            }

            if let Some(entry) = entry
                && let Some((bar, is_reached)) = self.test_singularity(node, &entry, window.depth)
            {
                // Two moves then reach beta, so one of them surely does.
                if is_reached && bar >= window.beta && !is_pv {
                    return bar;
                }
                info.is_singular = !is_reached;
            }
        }

        let (best, value) = self.search_moves(node, &info, window);
        if !node.excluded.is_pass() {
            return value;
        }
        // A bound tells of an error only if the evaluation lies beyond it.
        if self.heuristics.corrections.is_on()
            && raw_eval != UNEVALUATED
            && value.abs() < PROVEN
            && !self.budget.is_exhausted()
            && if value > info.static_eval { value > window.alpha } else { value < window.beta }
        {
            self.heuristics.corrections.learn(position, value - raw_eval, window.depth);
        }
        if options.table
            && !self.budget.is_exhausted()
            && (value.abs() < PROVEN || self.proofs_travel())
        {
            let bound = match value {
                _ if value >= window.beta => Bound::Lower,
                _ if value <= window.alpha => Bound::Upper,
                _ => Bound::Exact,
            };
            let found =
                NodeResult { best, value, static_eval: raw_eval, depth: window.depth, bound };
            self.table.store(key, found, ply);
        }
        value
    }

    /// Asks for what a node will look up, so that its checks for an ending hide the wait.
    #[inline(always)]
    fn prefetch(&self, key: u64, depth: i32) {
        if self.options.table && depth > 0 {
            self.table.prefetch(key);
        }
        if self.options.evaluation_cache {
            fast::prefetch(&self.heuristics.evaluations[self.evaluation_slot(key)]);
        }
    }

    /// Whether a proof found here holds by any other way to this position. Below a null move it
    /// ignores the game's history, and where any repeated board draws it depends on the path.
    #[inline(always)]
    fn proofs_travel(&self) -> bool {
        self.null_moves == 0 && self.rules.repetition() != Repetition::SecondBoard
    }

    #[inline(always)]
    fn prunes_by_evaluation(&self) -> bool {
        self.options.null_move
            | self.options.reverse_futility
            | self.options.futility
            | self.options.multi_cut
    }

    #[inline(always)]
    fn tt_cutoff(&self, entry: &Entry, ply: usize, window: Window) -> Option<i32> {
        let depth = i32::from(entry.depth);
        if depth < window.depth || depth > window.depth && !self.options.deeper_entries {
            return None;
        }
        self.table.value(entry, ply, self.plies_left).filter(|&value| match entry.bound {
            Bound::Lower => value >= window.beta,
            Bound::Upper => value <= window.alpha,
            Bound::Exact => true,
        })
    }

    #[inline(always)]
    fn corrected(&mut self, position: &Position) -> i32 {
        self.evaluate(position) + self.heuristics.corrections.of(position)
    }

    #[inline(always)]
    pub(super) fn evaluate(&mut self, position: &Position) -> i32 {
        let fresh = |evaluator: &mut E| {
            evaluator.evaluate_on(self.cpu, position).clamp(-MOST_POINTS, MOST_POINTS)
        };
        if !self.options.evaluation_cache {
            return fresh(self.evaluator);
        }
        let key = position.key();
        let slot = self.evaluation_slot(key);
        let cached = &mut self.heuristics.evaluations[slot];
        if (*cached ^ key) >> 16 != 0 {
            *cached = key & !0xffff | u64::from(fresh(self.evaluator) as u16);
        }
        (*cached as i16).into()
    }

    #[inline(always)]
    fn evaluation_slot(&self, key: u64) -> usize {
        key as usize & (self.heuristics.evaluations.len() - 1)
    }
}

impl Node {
    #[inline(always)]
    pub(super) fn context(&self) -> Context {
        Context { side: self.position.turn(), ply: self.ply, previous: self.previous }
    }
}
