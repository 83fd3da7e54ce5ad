//! Iterative deepening at the root.

use loa_core::{Game, Move, fast::Cpu};
use rand::Rng as _;

use super::{
    ordering::MovePicker,
    search::{Node, NodeInfo, Search, Window},
};
use crate::{
    Choice, Evaluator, Limits, Rng, Score,
    value::{self, PROVEN, WIN},
};

const MAX_DEPTH: u32 = 64;
/// What scales the soft time limit, by how many iterations in a row have kept the best move.
const INSTABILITY: [f64; 7] = [1.5, 1.1, 0.9, 0.75, 0.65, 0.55, 0.45];
/// Random bonuses below this swamp the other ordering scores.
const SHUFFLE: i32 = 1 << 22;
/// Puts a move behind a winning one, whatever their other scores.
const NOT_WINNING: i32 = -SHUFFLE - SHUFFLE / 4;

impl<C: Cpu, E: Evaluator> Search<'_, C, E> {
    pub(super) fn deepen(&mut self, game: &Game, limits: &Limits, rng: &mut Rng) -> Choice {
        let position = *game.position();
        let previous = game.moves().last().copied().unwrap_or(Move::PASS);
        let connecting = position.us().connecting_squares();
        let root = Node {
            position,
            previous,
            ply: 0,
            repeatable_from: 0,
            connecting,
            excluded: Move::PASS,
        };
        let mut moves = self.root_moves(&root, rng);
        let mut choice = Choice::from(moves[0]);
        let (mut last_value, mut last_move, mut stability) = (0, Move::PASS, 0);
        for depth in 1..=limits.depth.unwrap_or(MAX_DEPTH).clamp(1, MAX_DEPTH) {
            self.extension_limit = 2 * depth as usize + 4;
            let value = self.aspiration_search(&root, &mut moves, depth as i32, last_value);
            // An unfinished iteration still counts for the moves that it did finish.
            if let Some(value) = value.filter(|&v| v > -PROVEN || !self.budget.is_exhausted()) {
                last_value = value;
                choice.mv = moves[0];
                choice.score = Some(value::to_score(value));
                choice.line = self.lines[0].to_vec();
            }
            if let Some(mv) = self.unrefuted_move.take() {
                choice = Choice { mv, is_score_stale: true, line: Vec::new(), ..choice };
            }
            if choice.score.is_none() {
                choice.score = Some(Score::Points(self.evaluate(&position)));
                choice.is_score_stale = true;
            }
            choice.nodes = Some(self.budget.spent_by_all());
            if self.budget.is_exhausted() {
                break;
            }
            choice.depth = Some(depth);
            if self.is_main {
                limits.report(|| choice.clone());
            }
            stability = if choice.mv == last_move { stability + 1 } else { 0 };
            last_move = choice.mv;
            let instability = match moves.len() {
                1 => 0.0,
                _ => INSTABILITY[stability.min(INSTABILITY.len() - 1)],
            };
            let expected = || value::to_score(last_value).expected();
            if WIN - last_value.abs() <= depth as i32
                || self.is_main && self.budget.is_past_soft_limit(instability, expected)
            {
                break;
            }
        }
        choice
    }

    /// The legal moves, the most promising first.
    fn root_moves(&mut self, root: &Node, rng: &mut Rng) -> Vec<Move> {
        let mut picker = MovePicker::default();
        self.score_all_moves(&mut picker, (root, i32::MAX), Move::PASS, &mut Default::default());
        if self.options.random_ties {
            picker.boost(|_| rng.random_range(0..SHUFFLE));
        }
        if self.options.win_detection {
            let win = root.position.winning_move(&self.rules);
            picker.boost(|mv| if Some(mv) == win { 0 } else { NOT_WINNING });
        }
        let moves: Vec<Move> = std::iter::from_fn(|| picker.pop()).collect();
        if moves.is_empty() { vec![Move::PASS] } else { moves }
    }

    /// One iteration, in a window around `guess` that widens until the value falls inside.
    fn aspiration_search(
        &mut self,
        root: &Node,
        moves: &mut [Move],
        depth: i32,
        guess: i32,
    ) -> Option<i32> {
        let mut window = Window { depth, alpha: -WIN, beta: WIN };
        let mut width = self.options.aspiration;
        if width > 0 && depth >= 4 && guess.abs() < PROVEN {
            (window.alpha, window.beta) = (guess - width, guess + width);
        }
        let mut at_least = None;
        loop {
            let value = self.search_root(root, moves, window);
            width = (3 * width).min(2 * WIN);
            match value {
                _ if self.budget.is_exhausted() => return value.or(at_least),
                None => window.alpha = (window.alpha - width).max(-WIN),
                Some(value) if value >= window.beta => {
                    at_least = Some(value);
                    window.beta = (value + width).min(WIN);
                }
                Some(_) => return value,
            }
        }
    }

    /// The best value above alpha, if there is one. Its move goes to the front.
    fn search_root(&mut self, root: &Node, moves: &mut [Move], mut window: Window) -> Option<i32> {
        let enemy_connecting = root.position.them().connecting_squares();
        let is_threatened = self.options.threat_extension
            && root.position.passed().winning_move(&self.rules).is_some();
        let info = NodeInfo {
            static_eval: 0,
            tt_move: Move::PASS,
            enemy_connecting,
            is_threatened,
            is_singular: false,
        };
        let (mut best, mut all_lose) = (None, true);
        for index in 0..moves.len() {
            let value = self.cpu.enter(
                #[inline(always)]
                || self.search_move(root, &info, moves[index], (index, 0), window),
            );
            if self.budget.is_exhausted() {
                self.unrefuted_move = (all_lose && index > 0).then_some(moves[index]);
                break;
            }
            all_lose &= value <= -PROVEN;
            if value > window.alpha {
                (window.alpha, best) = (value, Some(value));
                self.extend_line(0, moves[index]);
                moves[..=index].rotate_right(1);
                if value >= window.beta {
                    break;
                }
            }
        }
        best
    }
}
