//! From a folder's games to its tables, charts and report, on disk and in the terminal.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use loa_files::{Contents, MANIFEST};
use loa_plot::{
    Font, MatchedResults, Page, PaperStyle, Provenance, Recipes, Report, Summary, Table,
    caveat_sentence,
};
use loa_records::RecordReader;
use loa_runner::ComparisonReport;
use loa_tune::{SweepReport, Tuned};

use super::{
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
    /// Only `loa report` has the flag.
    #[arg(skip)]
    pub(crate) paper: Option<PaperStyle>,
}

impl PublishOptions {
    /// Call it before long work too, so that a bad font is refused at once.
    pub(crate) fn load_font(&self) -> Result<Font> {
        self.font.as_deref().map_or_else(|| Ok(Font::default()), Font::load).map_err(bad_input)
    }
}

/// Reports on the run in `dir`, finished or not, into `out`.
pub(crate) fn publish_run(dir: &Path, out: &Path, options: &PublishOptions) -> Result<()> {
    let font = options.load_font()?;
    write_and_print(&loa_runner::report(dir, options.anchor.as_deref())?, out, &font, options.paper)
}

/// Reports on a file of games of which nothing else is known.
pub(crate) fn publish_records(
    records: RecordReader,
    games: &Path,
    provenance: Provenance,
    out: &Path,
    options: &PublishOptions,
) -> Result<()> {
    let font = options.load_font()?;
    let summary = Summary::of_records(records).map_err(bad_input)?;
    if summary.games() == 0 {
        return Err(bad_input(anyhow!("{} holds no games", games.display())));
    }
    let title = games.file_name().unwrap_or_default().to_string_lossy();
    let mut report = Report::new(&title, summary, options.anchor.as_deref()).map_err(bad_input)?;
    report.set_provenance(provenance);
    write_and_print(&report, out, &font, options.paper)
}

/// Writes first, so that a closed pipe costs no files.
pub(crate) fn write_and_print(
    report: &Report,
    out: &Path,
    font: &Font,
    paper: Option<PaperStyle>,
) -> Result<()> {
    let font_warnings = report.write(out, font)?;
    if let Some(style) = paper {
        write_paper(&report.page(), out, font, style)?;
    }
    for warning in report.warnings().into_iter().chain(font_warnings) {
        note!("warning: {warning}");
    }
    if let Some(result) = report.self_play_result() {
        print_verdict(&result, &report.caveats())?;
    } else {
        print_ratings(report, out)?;
    }
    outln!("Charts  {}", out.join("charts").display())?;
    outln!("Report  {}", out.join("report.html").display())?;
    if paper.is_some() {
        outln!("Paper   {}", out.join("paper").display())?;
    }
    Ok(())
}

fn print_ratings(report: &Report, out: &Path) -> Result<()> {
    let mut paragraphs = vec![lay_out(&report.standings())];
    if report.matched().is_empty() {
        paragraphs.push(match report.crosstable() {
            Some(crosstable) => lay_out(&crosstable),
            None => "There are too many agents for a crosstable; see pairings.csv.".to_owned(),
        });
    }
    paragraphs.extend(report.matched().tables().iter().map(lay_out));
    paragraphs.extend(report.scaling_table().as_ref().map(lay_out));
    if let Some(recipes) = report.recipes() {
        paragraphs.extend([lay_out(&recipes.table()), recipes.verdict()]);
    }
    paragraphs.extend([report.match_result(), report.sprt_verdict()].into_iter().flatten());
    print_verdict(&paragraphs.join("\n\n"), &report.caveats())?;
    for note in report.notes() {
        outln!("{note}")?;
    }
    Ok(outln!(
        "\nTables  {}",
        table_files(out, ["standings.csv", "pairings.csv"], report.matched())
    )?)
}

fn table_files(out: &Path, names: [&str; 2], matched: &MatchedResults) -> String {
    let names = names.into_iter().chain((!matched.is_empty()).then_some(MatchedResults::FILE));
    Vec::from_iter(names.map(|name| out.join(name).display().to_string())).join(", ")
}

pub(crate) fn write_paper(page: &Page, out: &Path, font: &Font, style: PaperStyle) -> Result<()> {
    page.write_paper(out, font, style)?.iter().for_each(|warning| note!("warning: {warning}"));
    Ok(())
}

/// Reports on the tune in `dir`, finished or not, into `out`.
pub(crate) fn publish_tune(tuned: &Tuned, dir: &Path, out: &Path, font: &Font) -> Result<()> {
    let font_warnings = tuned.write_report(out, font)?;
    for warning in tuned.warnings().into_iter().chain(font_warnings) {
        note!("warning: {warning}");
    }
    tuned.tables().iter().try_for_each(|table| outln!("{}\n", lay_out(table)))?;
    print_verdict(&tuned.verdict(), &tuned.warnings())?;
    if !tuned.matches().is_empty() {
        outln!("Result   {}", dir.join(tuned.file_name()).display())?;
        outln!("History  {}", dir.join("history.csv").display())?;
    }
    outln!("Charts   {}", out.join("charts").display())?;
    Ok(outln!("Report   {}", out.join("report.html").display())?)
}

/// Reports on a sweep, or on tunes that were made apart, into `out`.
pub(crate) fn publish_sweep(
    report: &SweepReport,
    out: &Path,
    font: &Font,
    paper: Option<PaperStyle>,
) -> Result<()> {
    let of_writing = report.write(out, font)?;
    if let Some(style) = paper {
        write_paper(&report.page(), out, font, style)?;
    }
    for warning in report.warnings().iter().chain(&of_writing) {
        note!("warning: {warning}");
    }
    print_verdict(
        &format!("{}\n\n{}", lay_out(&report.table()), report.verdict()),
        report.caveats(),
    )?;
    outln!(
        "Tables  {}",
        Recipes::FILES.map(|name| out.join(name).display().to_string()).join(", ")
    )?;
    outln!("Charts  {}", out.join("charts").display())?;
    outln!("Report  {}", out.join("report.html").display())?;
    if paper.is_some() {
        outln!("Paper   {}", out.join("paper").display())?;
    }
    Ok(())
}

/// Reports on the comparison in `dir`, as far as its variants have begun, into `out`.
pub(crate) fn publish_comparison(dir: &Path, out: &Path, options: &PublishOptions) -> Result<()> {
    let Contents::Variants(mut runs) = Contents::of(dir)? else { return Ok(()) };
    runs.retain(|run| run.join(MANIFEST).exists());
    let (report, font) = (ComparisonReport::read(&runs)?, options.load_font()?);
    report.write(out, &font)?.iter().for_each(|warning| note!("warning: {warning}"));
    if let Some(style) = options.paper {
        write_paper(&report.page(), out, &font, style)?;
    }
    let tables = report.tables().into_iter().filter(|table| !table.rows().is_empty());
    let mut paragraphs = Vec::from_iter(tables.map(|table| lay_out(&table)));
    paragraphs.push(report.verdict());
    paragraphs.extend(report.matched().tables().iter().map(lay_out));
    print_verdict(&format!("\n{}", paragraphs.join("\n\n")), &report.caveats())?;
    outln!(
        "Tables  {}",
        table_files(out, ["comparison.csv", "differences.csv"], report.matched())
    )?;
    Ok(outln!("Report  {}", out.join("report.html").display())?)
}

/// The caveats are warnings too, but results are often kept without stderr.
fn print_verdict(verdict: &str, caveats: &[String]) -> Result<()> {
    let caveat = caveat_sentence(caveats).map_or(String::new(), |caveat| caveat + "\n");
    Ok(outln!("{verdict}\n{caveat}")?)
}

pub(crate) fn note_moved(aside: Option<&Path>) {
    aside.iter().for_each(|aside| note!("Moved the earlier results to {}", aside.display()));
}

pub(crate) fn lay_out(cells: &Table) -> String {
    let header: Vec<_> = cells.header().iter().map(String::as_str).collect();
    let rows = table(&header, cells.text_columns(), cells.rows().iter().cloned());
    match cells.note() {
        Some(note) => format!("{rows}\n{note}"),
        None => rows,
    }
}
