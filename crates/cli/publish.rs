//! From a folder's games to its tables, charts and report, on disk and in the terminal.

use std::{
    collections::BTreeMap,
    io::ErrorKind,
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Result, anyhow};
use loa_plot::{Font, Report, Summary, Table};
use loa_runner::{
    Manifest,
    support::{Timing, Timings},
};

use crate::{
    failure::bad_input,
    output::{note, outln, table},
};

/// The flags of every command that ends in a report.
#[derive(Clone, Debug, Default, clap::Args)]
pub(crate) struct PublishOptions {
    /// A TrueType or OpenType font for the charts [default: DejaVu Sans, built in]
    #[arg(long, value_name = "FILE")]
    pub(crate) font: Option<PathBuf>,
    /// The agent whose rating is zero [default: the experiment's anchor, or else the mean]
    #[arg(long, value_name = "AGENT")]
    pub(crate) anchor: Option<String>,
}

impl PublishOptions {
    /// Call it before long work too, so that a bad font is refused at once.
    pub(crate) fn load_font(&self) -> Result<Font> {
        self.font.as_deref().map_or_else(|| Ok(Font::default()), Font::load).map_err(bad_input)
    }
}

/// Rebuilds the tables, charts and report of the run in `dir`, and prints its results.
pub(crate) fn publish(dir: &Path, options: &PublishOptions) -> Result<()> {
    publish_run(dir, dir, options)
}

/// Reports on the run in `dir`, finished or not, into `out`.
pub(crate) fn publish_run(dir: &Path, out: &Path, options: &PublishOptions) -> Result<()> {
    let font = options.load_font()?;
    let manifest = Manifest::read(dir).map_err(bad_input)?;
    let games = loa_records::games_file(dir);
    let summary = match games.metadata() {
        // A run that was killed at its very start.
        Ok(file) if file.len() == 0 => Summary::default(),
        Err(error) if error.kind() == ErrorKind::NotFound => Summary::default(),
        _ => Summary::read(&games).map_err(bad_input)?,
    };
    let has_played = |name: &&str| summary.agents().any(|agent| agent == *name);
    let anchor = options.anchor.as_deref().or(manifest.anchor().filter(has_played));
    let title = match manifest.shard() {
        Some(shard) => format!("{}, shard {shard}", manifest.name()),
        None => manifest.name().to_owned(),
    };
    let mut report = Report::new(&title, summary, anchor).map_err(bad_input)?;
    describe_experiment(&mut report, &manifest);
    if let Err(error) = add_move_times(&mut report, dir) {
        note!("warning: there is no chart of strength against time: {error}");
    }
    write_and_print(&report, out, &font)
}

fn describe_experiment(report: &mut Report, manifest: &Manifest) {
    report.set_scheduled_games(manifest.scheduled_games());
    report.set_settings(&manifest.settings_text());
    if let Some((test, first)) = manifest.sprt().zip(manifest.agents().first()) {
        report.set_sprt(test, first.name());
    }
    for agent in manifest.agents() {
        if let Some(point) = agent.sweep() {
            report.set_sweep_point(agent.name(), point.base(), point.coordinates());
        }
    }
    let outcome = if manifest.is_reproducible() {
        "this plays every game again and compares"
    } else {
        "this checks that the games are legal. They are not reproducible, \
         because an agent plays by the clock or is an outside program"
    };
    let (version, seed) = (manifest.program_version(), manifest.seed());
    let introduction =
        format!("Played by loa {version} with seed {seed}. In the run's folder, {outcome}:");
    report.set_reproduction(&introduction, "loa reproduce .");
}

fn add_move_times(report: &mut Report, dir: &Path) -> Result<()> {
    let mut totals = BTreeMap::<String, (f64, f64)>::new();
    for timing in Timings::open(dir)? {
        let Timing { agent, usage, .. } = timing?;
        let (seconds, moves) = totals.entry(agent).or_default();
        *seconds += usage.time.as_secs_f64();
        *moves += usage.moves as f64;
    }
    for (agent, (seconds, moves)) in totals {
        if let Ok(time) = Duration::try_from_secs_f64(seconds / moves) {
            report.set_move_time(&agent, time);
        }
    }
    Ok(())
}

/// Reports on a file of games of which nothing else is known.
pub(crate) fn publish_csv(games: &Path, out: &Path, options: &PublishOptions) -> Result<()> {
    let font = options.load_font()?;
    let summary = Summary::read(games).map_err(bad_input)?;
    if summary.games() == 0 {
        return Err(bad_input(anyhow!("{} holds no games", games.display())));
    }
    let title = games.file_name().unwrap_or_default().to_string_lossy();
    let report = Report::new(&title, summary, options.anchor.as_deref()).map_err(bad_input)?;
    write_and_print(&report, out, &font)
}

/// Writes first, so that a closed pipe costs no files.
fn write_and_print(report: &Report, out: &Path, font: &Font) -> Result<()> {
    let font_warnings = report.write(out, font)?;
    for warning in report.warnings().into_iter().chain(font_warnings) {
        note!("warning: {warning}");
    }
    outln!("{}\n", lay_out(&report.standings()))?;
    match report.crosstable() {
        Some(crosstable) => outln!("{}\n", lay_out(&crosstable))?,
        None => outln!("There are too many agents for a crosstable; see pairings.csv.\n")?,
    }
    for paragraph in [report.match_result(), report.sprt_verdict()].into_iter().flatten() {
        outln!("{paragraph}\n")?;
    }
    for note in report.notes() {
        outln!("{note}")?;
    }
    outln!(
        "\nTables  {}, {}",
        out.join("standings.csv").display(),
        out.join("pairings.csv").display()
    )?;
    outln!("Charts  {}", out.join("charts").display())?;
    outln!("Report  {}", out.join("report.html").display())?;
    Ok(())
}

pub(crate) fn lay_out(cells: &Table) -> String {
    let header: Vec<_> = cells.header().iter().map(String::as_str).collect();
    table(&header, cells.text_columns(), cells.rows().iter().cloned())
}
