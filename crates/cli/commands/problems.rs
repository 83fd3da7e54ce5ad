//! `loa problems`.

use std::{
    path::{Path, PathBuf},
    sync::OnceLock,
};

use anyhow::Result;
use loa_agents::Registry;
use loa_core::Rules;
use loa_problems::{Answers, Progress, TestSuite};

use super::tournament::how_to_resume;
use crate::terminal::{
    output::{note, outln},
    progress::{self, Threads},
    results::{PublishOptions, lay_out, note_moved, write_paper},
};

/// Score agents on solved positions: their share of right moves, and how true their values are
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  loa problems experiments/problems.epd alphabeta mcts solver --nodes 100,1000,10000"
)]
pub(crate) struct Args {
    /// The problems, as lines of EPD such as `FEN bm b1-b3;`
    file: PathBuf,
    /// Each as KIND[:key=value,...] or a .toml file, with no limit on nodes or time
    #[arg(required = true, value_name = "AGENT")]
    agents: Vec<String>,
    /// The nodes or simulations that each agent gets in turn
    #[arg(
        long,
        value_name = "N,...",
        value_delimiter = ',',
        default_value = "100,1000,10000,100000"
    )]
    nodes: Vec<u64>,
    /// For problems that name none: standard, tournament or openspiel, with any overrides
    #[arg(long, value_name = "R", default_value = "standard")]
    rules: Rules,
    /// The folder to write to [default: results/<file>-by-<agents>]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Seed for the agents
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    threads: Threads,
    /// Move earlier results aside and start over, instead of resuming
    #[arg(long)]
    fresh: bool,
    /// A TrueType or OpenType font for the charts [default: DejaVu Sans, built in]
    #[arg(long, value_name = "FILE")]
    font: Option<PathBuf>,
}

pub(crate) fn run(args: Args, registry: &Registry) -> Result<()> {
    let options = PublishOptions { font: args.font, ..PublishOptions::default() };
    options.load_font()?;
    let suite =
        TestSuite::new(&args.file, args.rules, &args.agents, &args.nodes, args.seed, registry)?;
    suite.warnings().iter().for_each(|warning| note!("warning: {warning}"));
    let dir = args.out.unwrap_or_else(|| suite.default_folder());
    let (folder, bar) = (suite.open(&dir, registry, args.fresh)?, OnceLock::new());
    note_moved(folder.moved_aside());
    let answers = folder.run(&args.threads.workers(), |Progress { done, due, scored, solved }| {
        let bar = bar.get_or_init(|| progress::bar(done, due, "answers"));
        bar.set_position(done);
        bar.set_message(format!("{:.1}% are right", 100.0 * solved as f64 / scored.max(1) as f64));
    });
    if bar.into_inner().is_some() && answers.is_err() {
        note!("The answers so far are kept in {}; {}", dir.display(), how_to_resume(args.fresh));
    }
    publish(&answers?, &dir, &options)?;
    Ok(outln!("Answers  {}", dir.join("answers.csv").display())?)
}

pub(super) fn publish(answers: &Answers, out: &Path, options: &PublishOptions) -> Result<()> {
    let (page, font) = (answers.page(), options.load_font()?);
    for warning in answers.warnings().into_iter().chain(page.write(out, &font)?) {
        note!("warning: {warning}");
    }
    options.paper.map(|width| write_paper(&page, out, &font, width)).transpose()?;
    answers.write_tables(out)?;
    outln!("{}\n", lay_out(&answers.table()))?;
    if let Some(headline) = answers.headline() {
        outln!("{headline}\n")?;
    }
    outln!("Charts   {}", out.join("charts").display())?;
    Ok(outln!("Report   {}", out.join("report.html").display())?)
}
