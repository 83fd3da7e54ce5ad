//! The `go` command, and the share of a clock that one move gets.

use std::time::Duration;

use loa_agents::{Clock, Limits};
use loa_core::Color;

const DAY_MS: u64 = 86_400_000;
/// Never spent, since a busy machine can delay a move by several of its time slices.
const OVERHEAD_MS: u64 = 100;
/// What even an instant move can cost on a busy machine.
const LAG_MS: u64 = 10;
/// A game between strong players lasts about 22 moves.
const MOVES_TO_PLAN_FOR: u64 = 16;

#[derive(Debug, Default)]
pub(super) struct Go {
    pub(super) limits: Limits,
    pub(super) is_infinite: bool,
    /// The only moves that it may answer with, as the host wrote them. If none, any.
    pub(super) search_moves: Vec<String>,
    /// Words that made no sense. The search runs all the same, since a move is awaited.
    pub(super) ignored: Vec<String>,
}

impl Go {
    pub(super) fn parse(words: &[&str], turn: Color) -> Self {
        let mut go = Self::default();
        let (mut clock, mut increment) = ([None; 2], [0; 2]);
        let (mut movetime, mut moves_left) = (None, MOVES_TO_PLAN_FOR);
        let mut words = words.iter().copied().peekable();
        while let Some(word) = words.next() {
            if word == "searchmoves" {
                // A move ends in a digit, and no keyword does.
                let is_move =
                    |it: &&str| it.ends_with(|c: char| c.is_ascii_digit()) || *it == "pass";
                go.search_moves
                    .extend(std::iter::from_fn(|| words.next_if(is_move)).map(str::to_owned));
                continue;
            }
            // A clock that has run out is sent as a negative time.
            let number = words.peek().and_then(|next| next.parse::<i128>().ok());
            let number = number.map(|n| n.clamp(0, i64::MAX.into()) as u64);
            words.next_if(|_| number.is_some());
            match (word, number) {
                ("infinite", _) => go.is_infinite = true,
                ("depth", Some(plies)) => go.limits.depth = Some(plies.clamp(1, 64) as u32),
                ("nodes", Some(nodes)) => go.limits.nodes = Some(nodes.max(1)),
                ("movetime", Some(ms)) => movetime = Some(ms),
                ("movestogo", Some(moves)) => moves_left = moves.clamp(1, MOVES_TO_PLAN_FOR),
                // UGI counts the players and UCI names their colours. Black moves first.
                ("p1time" | "btime", Some(ms)) => clock[0] = Some(ms),
                ("p2time" | "wtime", Some(ms)) => clock[1] = Some(ms),
                ("p1inc" | "binc", Some(ms)) => increment[0] = ms,
                ("p2inc" | "winc", Some(ms)) => increment[1] = ms,
                _ => go.ignored.push(word.to_owned()),
            }
        }
        let share =
            clock[turn.index()].map(|left| share(left, increment[turn.index()], moves_left));
        let ms = movetime.into_iter().chain(share).min();
        go.limits.movetime = ms.map(|ms| Duration::from_millis(ms.min(DAY_MS)));
        // An agent that manages its own time takes this in place of the share.
        let manages_time =
            movetime.is_none() && moves_left == MOVES_TO_PLAN_FOR && go.search_moves.is_empty();
        let own = clock[turn.index()].filter(|_| manages_time);
        go.limits.clock = own.map(|left| {
            let increment = increment[turn.index()].min(DAY_MS);
            let [left, increment] =
                [usable(left, increment, moves_left).min(DAY_MS), increment / 4 * 3];
            Clock::new(Duration::from_millis(left), Duration::from_millis(increment))
        });
        go
    }
}

fn usable(left: u64, increment: u64, moves: u64) -> u64 {
    left.saturating_sub(OVERHEAD_MS + moves * LAG_MS.saturating_sub(increment))
}

fn share(left: u64, increment: u64, moves: u64) -> u64 {
    let usable = usable(left, increment, moves);
    // The increment comes only after the move, so it cannot be borrowed against.
    (usable / moves + increment / 4 * 3).min(usable / 2)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn milliseconds(line: &str, turn: Color) -> Option<u128> {
        let words: Vec<_> = line.split(' ').collect();
        Go::parse(&words, turn).limits.movetime.map(|time| time.as_millis())
    }

    #[test]
    fn each_side_spends_its_own_clock() {
        for line in
            ["p1time 16260 p2time 1700 p1inc 0 p2inc 100", "wtime 1700 btime 16260 winc 100 binc 0"]
        {
            assert_eq!(milliseconds(line, Color::Black), Some(1000));
            assert_eq!(milliseconds(line, Color::White), Some(175));
        }
        assert_eq!(milliseconds("wtime 20000 btime 500", Color::Black), Some(15));
        assert_eq!(milliseconds("p1time 16010 movetime 7", Color::Black), Some(7));
        assert_eq!(milliseconds("p1time -5 p1inc 1000", Color::Black), Some(0));
        assert_eq!(milliseconds("movetime 99999999999999999999", Color::Black), Some(86_400_000));
    }

    #[test]
    fn half_a_second_lasts_a_long_game_on_a_busy_machine() {
        let spend = |left: u64, _| left.checked_sub(share(left, 0, MOVES_TO_PLAN_FOR) + LAG_MS);
        assert!((0..35).try_fold(500, spend).is_some());
    }

    #[test]
    fn no_clock_runs_out() {
        for (mut left, increment, moves) in [(60_000, 0, 16), (150, 5000, 16), (500, 10, 1)] {
            for _ in 0..500 {
                let spent = share(left, increment, moves);
                assert!(spent + OVERHEAD_MS <= left);
                left = left - spent + increment;
            }
        }
    }
}
