//! A game clock, and the time limits that it gives one move.

use std::{fmt, str::FromStr, time::Duration};

use crate::ConfigError;

const DAY: f64 = 86_400.0;
/// Never spent, since a busy machine can hold a thread up for several time slices.
const MOVE_OVERHEAD: Duration = Duration::from_millis(40);
/// Strong players think about a dozen moves before one of them has a proof.
const MOVES_TO_GO: u32 = 11;

/// One side's clock. As text it is seconds, or minutes and seconds, plus seconds a move:
/// `10+0.1` or `1:30+1`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Clock {
    /// The time left.
    pub left: Duration,
    /// What each move adds to it, once the move is made.
    pub increment: Duration,
    /// How far it may still be overdrawn, in the whole game, without losing.
    pub margin: Duration,
}

/// How long one move may take.
#[derive(Clone, Copy)]
pub(crate) struct TimeLimits {
    /// The time for an ordinary move, which a search scales by how stable its best move is.
    pub(crate) soft: Duration,
    /// The most for any move.
    pub(crate) hard: Duration,
}

impl Clock {
    /// A clock with no margin.
    pub fn new(left: Duration, increment: Duration) -> Self {
        Self { left, increment, margin: Duration::ZERO }
    }

    /// The clock after a move that took this long, or `None` if it has lost on time.
    pub fn after(self, spent: Duration) -> Option<Self> {
        let margin = self.margin.checked_sub(spent.saturating_sub(self.left))?;
        Some(Self { left: self.left.saturating_sub(spent) + self.increment, margin, ..self })
    }

    pub(crate) fn time_limits(self) -> TimeLimits {
        let usable = self.left.saturating_sub(MOVE_OVERHEAD);
        // The increment comes only after the move, so it cannot be borrowed against.
        let soft = (usable / MOVES_TO_GO + self.increment).min(usable / 2);
        TimeLimits { soft, hard: (3 * soft).min(usable / 2) }
    }
}

impl FromStr for Clock {
    type Err = ConfigError;

    fn from_str(text: &str) -> Result<Self, ConfigError> {
        let (left, increment) = text.split_once('+').unwrap_or((text, "0"));
        let (minutes, seconds) = left.split_once(':').unwrap_or(("0", left));
        let number = |text: &str| text.trim().parse().ok().filter(|it| (0.0..=DAY).contains(it));
        let read = || {
            let (left, increment) =
                (60.0 * number(minutes)? + number(seconds)?, number(increment)?);
            // With no time of its own, a clock starts with its first increment, as fastchess's does.
            let left = if left == 0.0 { increment } else { left };
            let is_in_range = (0.001..=DAY).contains(&left);
            is_in_range.then(|| [left, increment].map(Duration::from_secs_f64))
        };
        match read() {
            Some([left, increment]) => Ok(Self::new(left, increment)),
            None if text.contains('/') => Err(ConfigError::new(format!(
                "tc is one clock for the whole game, as in 10+0.1, and takes no count of moves; not {text:?}"
            ))),
            None => Err(ConfigError::new(format!(
                "tc must be from 0.001 to {DAY} seconds, plus seconds a move, as in 10+0.1 or 1:30+1; not {text:?}"
            ))),
        }
    }
}

impl fmt::Display for Clock {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [left, increment] =
            [self.left, self.increment].map(|time| time.as_nanos() as f64 / 1e9);
        write!(f, "{left}+{increment}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_has_one_spelling() {
        for (text, spelt) in [
            ("10+0.1", "10+0.1"),
            (" 1.10 + 0.010", "1.1+0.01"),
            ("60", "60+0"),
            ("1:30+1", "90+1"),
            ("0:00.5", "0.5+0"),
            ("0+0.05", "0.05+0.05"),
        ] {
            assert_eq!(text.parse::<Clock>().unwrap().to_string(), spelt);
        }
        for text in
            ["", "0", "0+0", "1+-1", "nan", "1:-30", "1:1:1", "1441:00", "40/60", "1e9", "1+1+1"]
        {
            assert!(text.parse::<Clock>().is_err(), "{text}");
        }
    }

    #[test]
    fn the_margin_is_for_the_whole_game() {
        let ms = Duration::from_millis;
        let clock = Clock { margin: ms(30), ..Clock::new(ms(100), ms(5)) }.after(ms(120)).unwrap();
        assert_eq!((clock.left, clock.margin), (ms(5), ms(10)));
        assert!(clock.after(ms(15)).is_some() && clock.after(ms(16)).is_none());
    }

    #[test]
    fn taking_the_hard_limit_every_time_keeps_the_move_overhead() {
        for text in ["1+0.01", "60", "0.05+5"] {
            let mut clock: Clock = text.parse().unwrap();
            for _ in 0..500 {
                let TimeLimits { soft, hard } = clock.time_limits();
                assert!(soft <= hard && hard + MOVE_OVERHEAD <= clock.left);
                clock = clock.after(hard).unwrap();
            }
        }
    }
}
