//! What every long command has: threads and a progress bar.

use std::{env, num::NonZeroUsize};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use loa_runner::Workers;

/// The `--threads` flag.
#[derive(clap::Args)]
pub(crate) struct Threads {
    /// Threads to play on [default: the CPUs that Slurm grants, or else every core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=4096))]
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

/// A bar on stderr that counts `unit`s from `done` to `total`, with an ETA and a message.
///
/// It shows only on a terminal, and clears itself when dropped.
pub(crate) fn bar(done: u64, total: u64, unit: &str) -> ProgressBar {
    bar_with(done, total, &format!("{{pos}}/{{len}} {unit}"))
}

/// A line on stderr that counts `unit`s, for work whose end cannot be foreseen.
pub(crate) fn counter(what: &str, unit: &str) -> ProgressBar {
    let template = format!("{what}  {{human_pos}} {unit}  {{elapsed}}  {{msg}}");
    let style = ProgressStyle::with_template(&template)
        .unwrap_or_else(|_| ProgressStyle::default_spinner());
    ProgressBar::no_length().with_style(style).with_finish(ProgressFinish::AndClear)
}

fn bar_with(done: u64, total: u64, counter: &str) -> ProgressBar {
    let template = format!("{{wide_bar}} {counter}  {{elapsed}}  ETA {{eta}}  {{msg}}");
    let style =
        ProgressStyle::with_template(&template).unwrap_or_else(|_| ProgressStyle::default_bar());
    let bar = ProgressBar::new(total)
        .with_style(style)
        .with_position(done)
        .with_finish(ProgressFinish::AndClear);
    // What an earlier process did says nothing about the speed of this one.
    bar.reset_eta();
    bar
}

/// A function that shows a tune's progress on a bar, which lasts as long as the function does.
pub(crate) fn of_tune() -> impl Fn(loa_tune::Progress<'_>) + Sync {
    const PARTS: u64 = 1_000_000;
    let shown = std::sync::OnceLock::new();
    move |progress| {
        let place = (progress.done * PARTS as f64) as u64;
        let bar = shown.get_or_init(|| bar_with(place, PARTS, "{prefix} games"));
        bar.set_position(place);
        bar.set_prefix(format!("{}/{}", progress.games, progress.total));
        bar.set_message(progress.stage.to_owned());
    }
}
