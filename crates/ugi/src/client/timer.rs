//! An engine's time allowance, which stands still while this process does.

use std::time::{Duration, Instant};

/// The longest that a waiter sleeps between looks at the timer.
const TICK: Duration = Duration::from_millis(20);
/// A longer gap between two looks means that this process was suspended, as by Ctrl-Z.
const PAUSE: Duration = Duration::from_millis(120);

pub(super) struct Timer {
    allowed: Duration,
    left: Duration,
    last_look: Instant,
}

impl Timer {
    pub(super) fn start(allowed: Duration) -> Self {
        Self { allowed, left: allowed, last_look: Instant::now() }
    }

    pub(super) fn allowed(&self) -> Duration {
        self.allowed
    }

    /// Starts again with `allowed`, if that runs out sooner.
    pub(super) fn shorten(&mut self, allowed: Duration) {
        if allowed < self.left {
            *self = Self::start(allowed);
        }
    }

    /// How long to sleep before the next look, or `None` if the time is up.
    pub(super) fn tick(&mut self, now: Instant) -> Option<Duration> {
        let gap = now.saturating_duration_since(self.last_look);
        self.last_look = now;
        if gap < PAUSE {
            self.left = self.left.saturating_sub(gap);
        }
        (!self.left.is_zero()).then(|| self.left.min(TICK))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_time_spent_awake_counts() {
        let ms = Duration::from_millis;
        let mut timer = Timer::start(ms(50));
        let began = timer.last_look;
        let waits = [20, 2020, 2040, 2050].map(|now| timer.tick(began + ms(now)));
        assert_eq!(waits, [Some(TICK), Some(TICK), Some(ms(10)), None]);
    }
}
