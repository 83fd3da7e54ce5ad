//! `loa report`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use loa_agents::Registry;
use loa_files::{Contents, MANIFEST, refuse};
use loa_plot::{PaperStyle, Provenance, obstacle_to_report};
use loa_problems::Answers;
use loa_records::games_file;
use loa_runner::Manifest;
use loa_tune::{SweepReport, Tuned};

use super::selection::Setup;
use crate::terminal::{
    failure::bad_input,
    output::outln,
    results::{
        PublishOptions, publish_comparison, publish_records, publish_run, publish_sweep,
        publish_tune, write_and_print, write_paper,
    },
};

/// Rebuild tables, charts and the HTML report from a run's folder or a file of games
#[derive(clap::Args)]
#[command(after_help = "Example:\n  loa report results/demo --anchor random\n  \
                        loa report results/first results/second --out results/both\n  \
                        loa report club-games.pgn --out club-report\n  \
                        loa report results/demo --paper --width 3.5\n  \
                        loa report results/demo --paper --outline --font-size 9")]
pub(crate) struct Args {
    /// A run's folder, finished or not; a CSV file with black, white and winner columns; PGN, SGF
    /// or move lists; or `-` for standard input. Several runs' folders are rated together, and several
    /// trainings or tunes are compared over their seeds
    #[arg(value_name = "DIR|FILE", required = true)]
    sources: Vec<PathBuf>,
    /// The folder to write to, which a file or several runs need [default: the run's folder]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Also write paper/: each chart as a PDF and each table as LaTeX
    #[arg(long)]
    paper: bool,
    /// The width of the paper's column, from 2 to 20
    #[arg(long, value_name = "INCHES", default_value = "3.25", requires = "paper")]
    #[arg(value_parser = |text: &str| measure(text, "in", "inches"))]
    width: f64,
    /// The least size of the paper's text, from 5 to 24 [default: 7.2 in charts, 8 in tables]
    #[arg(long, value_name = "PT", requires = "paper")]
    #[arg(value_parser = |text: &str| measure(text, "pt", "points"))]
    font_size: Option<f64>,
    /// Draw the text of the paper's charts as outlines, so that they hold no fonts
    #[arg(long, requires = "paper")]
    outline: bool,
    #[command(flatten)]
    options: PublishOptions,
    #[command(flatten)]
    setup: Setup,
}

/// A number, with or without its unit's symbol.
fn measure(text: &str, symbol: &str, unit: &str) -> Result<f64, String> {
    let number = text.trim().trim_end_matches(symbol).trim_end();
    number.parse().map_err(|_| format!("write a number of {unit}"))
}

pub(crate) fn run(args: Args, registry: &Registry) -> Result<()> {
    let Args { sources, out, paper, width, font_size, outline, options, setup } = args;
    let style = PaperStyle::new(width, font_size, outline).map_err(bad_input)?;
    let options = PublishOptions { paper: paper.then_some(style), ..options };
    let [source] = &sources[..] else {
        return report_together(&sources, out, &options, &setup, registry);
    };
    let (source, shown) = (source.clone(), source.display());
    if source.is_dir() {
        return report_folder(
            &source,
            out.as_deref().unwrap_or(&source),
            &options,
            &setup,
            registry,
        );
    }
    if !source.exists() && source != Path::new("-") {
        refuse!("there is no folder or file {shown}");
    }
    if source.extension().is_some_and(|extension| extension == "toml") {
        refuse!("{shown} holds no games; name its run's folder, such as results/NAME");
    }
    let Some(out) = out else {
        refuse!("{shown} is a file; name a folder for its report with --out");
    };
    let run =
        source.parent().filter(|dir| games_file(dir) == source).map(|dir| Path::new(".").join(dir));
    match run.filter(|dir| Manifest::read(dir).is_ok()) {
        Some(dir) => report_folder(&dir, &out, &options, &setup, registry),
        None => report_file(&source, &out, &options, &setup),
    }
}

fn report_together(
    dirs: &[PathBuf],
    out: Option<PathBuf>,
    options: &PublishOptions,
    setup: &Setup,
    registry: &Registry,
) -> Result<()> {
    let Some(out) = out else { refuse!("name a folder for the runs' joint report with --out") };
    if setup.is_given() {
        refuse!("--rules and --layout are for records; a run has its own");
    }
    if let Some(file) = dirs.iter().find(|path| path.is_file()) {
        refuse!("{} is a file, and only runs' folders can be rated together", file.display());
    }
    check_out(&out, None, options)?;
    if matches!(Contents::of(&dirs[0])?, Contents::Tune | Contents::Sweep(_)) {
        return report_recipes(dirs, &out, options, registry);
    }
    let font = options.load_font()?;
    let report = loa_runner::joint_report(dirs, options.anchor.as_deref(), registry)?;
    write_and_print(&report, &out, &font, options.paper)
}

fn report_file(file: &Path, out: &Path, options: &PublishOptions, setup: &Setup) -> Result<()> {
    check_out(out, None, options)?;
    let provenance = provenance_of_file(file, options, setup);
    publish_records(setup.open(file, None)?, file, provenance, out, options)
}

/// A file's games were played elsewhere, so it is only their report that can be made again.
fn provenance_of_file(file: &Path, options: &PublishOptions, setup: &Setup) -> Provenance {
    let file = file.display().to_string();
    let mut settings = format!("file = {file:?}\n");
    let mut arguments = vec!["report".to_owned(), file];
    for (key, value) in [
        ("anchor", options.anchor.clone()),
        ("rules", setup.rules.map(|rules| rules.to_string())),
        ("layout", setup.layout.map(|layout| layout.short_fen())),
    ] {
        let Some(value) = value else { continue };
        settings += &format!("{key} = {value:?}\n");
        arguments.push(format!("--{key}={value}"));
    }
    arguments.extend(["--out", "report"].map(String::from));
    let introduction = "These games come from a file, which does not say how to play them again. \
                        From where this report was asked for, this rates them again:";
    Provenance::new(introduction, &settings).command(arguments)
}

fn report_folder(
    dir: &Path,
    out: &Path,
    options: &PublishOptions,
    setup: &Setup,
    registry: &Registry,
) -> Result<()> {
    if !dir.join(MANIFEST).exists() && games_file(dir).exists() {
        return report_file(&games_file(dir), out, options, setup);
    }
    if setup.is_given() {
        refuse!("--rules and --layout are for records; a run has its own");
    }
    let contents = Contents::of(dir)?;
    check_out(out, Some(dir), options)?;
    let variants = match contents {
        Contents::Run => return publish_run(dir, out, options),
        Contents::Tune => return report_tune(dir, out, options),
        Contents::Sweep(_) => return report_recipes(&[dir.to_owned()], out, options, registry),
        Contents::Problems => return super::problems::publish(&Answers::read(dir)?, out, options),
        Contents::Solve => {
            refuse!("{} holds a solve, whose results are in solutions.csv", dir.display())
        }
        Contents::Variants(variants) => variants,
    };
    // A comparison that was interrupted has not started them all.
    let variants: Vec<_> = variants.into_iter().filter(|dir| dir.join(MANIFEST).exists()).collect();
    for variant in &variants {
        let name = variant.file_name().unwrap_or_default();
        let out = out.join(name);
        check_out(&out, Some(variant), options)?;
        outln!("{}\n", name.display())?;
        publish_run(variant, &out, options)?;
        outln!()?;
    }
    publish_comparison(dir, out, options)
}

fn report_tune(dir: &Path, out: &Path, options: &PublishOptions) -> Result<()> {
    let (tuned, font) = (Tuned::read(dir)?, options.load_font()?);
    publish_tune(&tuned, dir, out, &font)?;
    let Some(style) = options.paper else { return Ok(()) };
    write_paper(&tuned.page(), out, &font, style)?;
    Ok(outln!("Paper    {}", out.join("paper").display())?)
}

fn report_recipes(
    dirs: &[PathBuf],
    out: &Path,
    options: &PublishOptions,
    registry: &Registry,
) -> Result<()> {
    publish_sweep(&SweepReport::read(dirs, registry)?, out, &options.load_font()?, options.paper)
}

/// Refuses a folder in which a report would replace what is not `run`'s or an earlier report's.
fn check_out(out: &Path, run: Option<&Path>, options: &PublishOptions) -> Result<()> {
    match obstacle_to_report(out, run, options.paper.is_some()) {
        Some(obstacle) => Err(bad_input(format!("{obstacle}; choose another folder with --out"))),
        None => Ok(()),
    }
}
