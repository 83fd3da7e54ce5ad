//! From a folder's games to its tables, charts and report, on disk and in the terminal.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use loa_plot::{Font, Report, Summary, Table};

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
    publish_csv(&dir.join("games.csv"), dir, options)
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

fn lay_out(cells: &Table) -> String {
    let header: Vec<_> = cells.header().iter().map(String::as_str).collect();
    table(&header, cells.text_columns(), cells.rows().iter().cloned())
}
