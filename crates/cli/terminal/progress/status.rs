//! How far a job has come and how long it has left, in words.

use std::time::{Duration, Instant};

use loa_files::grouped;

pub(super) struct Status {
    /// What is going on, such as `round 2 of 5`.
    pub(super) stage: String,
    pub(super) done: u64,
    total: u64,
    unit: &'static str,
    /// The share of the whole time that has passed, where the units differ in cost.
    pub(super) share: Option<f64>,
    /// Whether the job may end before its total, as an SPRT does.
    pub(super) may_end_early: bool,
    /// The result so far.
    pub(super) message: String,
    began: Instant,
    /// When this process began its own work, and the share that was done by then.
    pace_from: (Instant, f64),
}

impl Status {
    pub(super) fn new(done: u64, total: u64, unit: &'static str, now: Instant) -> Self {
        let mut status = Self {
            stage: String::new(),
            done,
            total,
            unit,
            share: None,
            may_end_early: false,
            message: String::new(),
            began: now,
            pace_from: (now, 0.0),
        };
        status.restart_pace(now);
        status
    }

    /// Takes all that is done by now for an earlier process's work, which says nothing of the pace.
    pub(super) fn restart_pace(&mut self, now: Instant) {
        self.pace_from = (now, self.share_done());
    }

    pub(super) fn share_done(&self) -> f64 {
        self.share.unwrap_or(self.done as f64 / self.total.max(1) as f64).clamp(0.0, 1.0)
    }

    fn time_left(&self, now: Instant) -> Option<Duration> {
        let (since, share_before) = self.pace_from;
        let (fresh, left) = (self.share_done() - share_before, 1.0 - self.share_done());
        if fresh <= 0.0 {
            return None;
        }
        Duration::try_from_secs_f64((now - since).as_secs_f64() * left / fresh).ok()
    }

    /// Such as `round 2 of 5: 300/900 games, 1m 00s gone, 2m 00s left; +35 Elo`.
    pub(super) fn line(&self, now: Instant) -> String {
        let left = match self.time_left(now).map(hours_and_minutes) {
            Some(time) if self.may_end_early => format!("at most {time} left"),
            Some(time) => format!("{time} left"),
            None => "time left unknown".to_owned(),
        };
        let (done, total, gone) =
            (grouped(self.done), grouped(self.total), hours_and_minutes(now - self.began));
        let mut line = format!("{done}/{total} {}, {gone} gone, {left}", self.unit);
        if !self.stage.is_empty() {
            line = format!("{}: {line}", self.stage);
        }
        if !self.message.is_empty() {
            line = format!("{line}; {}", self.message);
        }
        line
    }
}

/// A time in its two largest units, such as `2h 05m` or `1m 30s`.
fn hours_and_minutes(time: Duration) -> String {
    match time.as_secs_f64().round() as u64 {
        seconds @ 0..60 => format!("{seconds}s"),
        seconds @ 60..3600 => format!("{}m {:02}s", seconds / 60, seconds % 60),
        seconds => format!("{}h {:02}m", seconds / 3600, seconds / 60 % 60),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn resumed_work_does_not_count_toward_the_pace() {
        let start = Instant::now();
        let after = |seconds| start + Duration::from_secs(seconds);
        let mut status = Status::new(8000, 10_000, "games", start);
        assert_eq!(status.line(after(1)), "8,000/10,000 games, 1s gone, time left unknown");
        status.done = 8010;
        assert_eq!(status.line(after(5)), "8,010/10,000 games, 5s gone, 16m 35s left");

        // Games that were only read back from the folder.
        status.done = 9000;
        status.restart_pace(after(10));
        (status.done, status.may_end_early) = (9010, true);
        (status.stage, status.message) = ("round 2".to_owned(), "+5 =0 -5".to_owned());
        assert_eq!(
            status.line(after(70)),
            "round 2: 9,010/10,000 games, 1m 10s gone, at most 1h 39m left; +5 =0 -5"
        );
    }

    #[test]
    fn a_share_of_the_time_outranks_the_count() {
        let start = Instant::now();
        let mut status = Status::new(10, 100, "games", start);
        status.share = Some(0.5);
        status.restart_pace(start);
        status.share = Some(0.75);
        assert!(status.line(start + Duration::from_secs(30)).ends_with("30s gone, 30s left"));
    }
}
