//! What every long command has: threads, and a meter of its progress.

mod meter;
mod status;

use std::{
    env,
    num::NonZeroUsize,
    sync::{Mutex, PoisonError},
    time::Instant,
};

use loa_runner::Workers;

pub(crate) use self::meter::Meter;
use self::status::Status;

/// The `--threads` flag.
#[derive(clap::Args)]
pub(crate) struct Threads {
    /// Threads to play on [default: the CPUs that Slurm grants, or else every core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=loa_runner::MOST_THREADS as i64))]
    threads: Option<u16>,
}

impl Threads {
    /// Workers that stop at Ctrl-C or SIGTERM.
    pub(crate) fn workers(&self) -> Workers {
        let granted =
            || env::var("SLURM_CPUS_PER_TASK").ok()?.trim().parse().ok().map(NonZeroUsize::get);
        let threads = self.threads.map(usize::from).or_else(granted);
        threads
            .map_or_else(Workers::default, Workers::new)
            .with_stop_flag(super::signals::stop_flag())
    }
}

/// A meter that counts `unit`s from `done`, which an earlier process may have done, to `total`.
pub(crate) fn bar(done: u64, total: u64, unit: &'static str) -> Meter {
    Meter::start(Status::new(done, total, unit, Instant::now()))
}

/// A function that shows a tune's progress on a meter, which lasts as long as the function does.
///
/// A log gets a line as each round ends, and so does each closing match.
pub(crate) fn of_tune() -> impl Fn(loa_tune::Progress<'_>) + Sync {
    let shown = Mutex::new(None::<RoundMeter>);
    move |progress| {
        // A stage such as `round 2 of 5: learning` is a part of its round.
        let round = progress.stage.split(':').next().unwrap_or_default();
        let mut shown = shown.lock().unwrap_or_else(PoisonError::into_inner);
        let RoundMeter { meter, current } = shown.get_or_insert_with(|| {
            let meter = bar(progress.games, progress.total, "games");
            meter.set_share(progress.done);
            meter.restart_pace();
            RoundMeter { meter, current: round.to_owned() }
        });
        if current != round {
            // A round's result arrives with the next stage, unless that begins another member.
            if !progress.result.is_empty() {
                meter.set_message(progress.result.to_owned());
            }
            meter.set_stage(current);
            meter.log_now();
            round.clone_into(current);
        }
        meter.set_message(progress.result.to_owned());
        meter.set_stage(progress.stage);
        meter.set_position(progress.games);
        meter.set_share(progress.done);
    }
}

/// A meter, and the round that it has yet to log.
struct RoundMeter {
    meter: Meter,
    current: String,
}

impl Drop for RoundMeter {
    fn drop(&mut self) {
        self.meter.log_now();
    }
}
