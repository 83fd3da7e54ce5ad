//! Uniformly random games, as fast as they go.

use crate::{Color, Move, Position, Rules, cpu::Cpu};

/// Maps 32 random bits to `0..count`. The bias is under `count` in 2³².
#[inline(always)]
pub fn scale_draw(draw: u32, count: u32) -> u32 {
    ((u64::from(draw) * u64::from(count)) >> 32) as u32
}

/// Plays random moves from an unfinished position, and returns the winner and the plies played.
///
/// Repetition is ignored, and the game is drawn after `max_plies`. `record` is shown each move.
#[inline(always)]
pub fn playout<C: Cpu>(
    cpu: C,
    start: &Position,
    rules: &Rules,
    max_plies: u32,
    mut draw: impl FnMut() -> u32,
    mut record: impl FnMut(Move),
) -> (Option<Color>, u32) {
    let mut position = *start;
    for ply in 0..max_plies {
        let bits = draw();
        let landings = position.landings(cpu);
        let count = landings.count();
        if count == 0 {
            if let Some(outcome) = rules.judge_blocked(position.turn()) {
                return (outcome.winner(), ply);
            }
            record(Move::PASS);
            position = position.passed();
            continue;
        }
        let mv = position.nth_move(cpu, &landings, scale_draw(bits, count));
        record(mv);
        position = position.moved(cpu, mv);
        // Testing both sides every time costs less than a mispredicted branch on captures.
        if let Some(outcome) = rules.judge_connection(&position, true) {
            return (outcome.winner(), ply + 1);
        }
    }
    (None, max_plies)
}
