//! Counting the move tree, to check and time the move generator.

use crate::{Bitboard, Game, Move, Position, Rules, cpu::Cpu};

/// The number of move sequences of length `depth`.
///
/// A connected position has no children, and a blocked side has one if the rules let it pass.
/// Repetition and the move limit are ignored. It recurses `depth` calls deep.
pub fn perft(position: &Position, rules: &Rules, depth: u32) -> u64 {
    match depth {
        0 => 1,
        _ if rules.judge_connection(position, true).is_some() => 0,
        _ => crate::with_cpu!(|cpu| count(cpu, position, rules, depth)),
    }
}

/// [`perft`] split by the first move. At depth 0 there is no first move, and the list is empty.
pub fn perft_divide(position: &Position, rules: &Rules, depth: u32) -> Vec<(Move, u64)> {
    let Some(below) = depth.checked_sub(1) else { return Vec::new() };
    let moves = Game::new(*position, *rules).legal_moves();
    moves.iter().map(|&mv| (mv, perft(&position.play_unchecked(mv), rules, below))).collect()
}

#[inline(always)]
fn count<C: Cpu>(cpu: C, position: &Position, rules: &Rules, depth: u32) -> u64 {
    let landings = position.landings(cpu);
    if landings.is_empty() {
        return count_blocked(position, rules, depth);
    }
    if depth == 1 {
        return landings.count().into();
    }
    // Only a capture or a move to one of these squares can end the game.
    let decisive = position.us().connecting_squares() | position.them();
    let mut leaves = 0;
    position.each_move_onto(
        &landings,
        !Bitboard::EMPTY,
        #[inline(always)]
        |mv| {
            let child = position.moved(cpu, mv);
            if decisive.contains(mv.target()) && rules.judge_connection(&child, true).is_some() {
                return;
            }
            leaves += match depth {
                2 => match child.landings(cpu).count() {
                    0 => u64::from(rules.judge_blocked(child.turn()).is_none()),
                    moves => moves.into(),
                },
                _ => descend(cpu, child, rules, depth - 1),
            };
        },
    );
    leaves
}

#[inline(never)]
fn descend<C: Cpu>(cpu: C, position: Position, rules: &Rules, depth: u32) -> u64 {
    cpu.enter(
        #[inline(always)]
        || count(cpu, &position, rules, depth),
    )
}

#[cold]
fn count_blocked(position: &Position, rules: &Rules, depth: u32) -> u64 {
    match rules.judge_blocked(position.turn()) {
        Some(_) => 0,
        None => perft(&position.passed(), rules, depth - 1),
    }
}
