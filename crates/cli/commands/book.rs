//! `loa book`.

use std::{
    fs::File,
    io::Read,
    path::{Path, PathBuf},
    sync::OnceLock,
};

use anyhow::Result;
use loa_agents::Registry;
use loa_core::{Move, Position, Rules};
use loa_files::{Draft, counted, refuse};
use loa_runner::{Book, BookOptions};

use crate::terminal::{
    failure::bad_input,
    output::{note, outln},
    progress::{self, Threads},
};

/// The default judge is written out, so that a command gives the same book in every release.
const JUDGE: &str = "alphabeta:nodes=10000,network=default,singular_depth=5,reverse_margin=52,\
    futility_margin=56,reduction_base=0.94,reduction_scale=0.65,aspiration=15,capture_bonus=12030,\
    approach_bonus=3323";
/// How the headings of release 2's books name that same judge.
const JUDGE_IN_RELEASE_2: &str = "alphabeta:preset=strongest,nodes=10000";

/// Make a book of even openings, which tell agents apart in fewer games
#[derive(clap::Args)]
#[command(after_help = "Example:\n  loa book --count 500 --layout 6x6 --out even.txt\n  \
    loa match alphabeta:depth=4 alphabeta:depth=3 --layout 6x6 --book even.txt --sprt 0,20")]
pub(crate) struct Args {
    /// The openings to make
    #[arg(long, value_name = "N")]
    count: u64,
    /// The file to write, with a line of moves for each opening
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// The agent that judges them [default: alphabeta with the default network, at 10,000 nodes]
    #[arg(long)]
    agent: Option<String>,
    /// Random openings to search for each one kept
    #[arg(long, value_name = "N", default_value_t = BookOptions::default().candidates)]
    candidates: u64,
    /// Plies in each opening
    #[arg(long, value_name = "N", default_value_t = BookOptions::default().plies)]
    plies: u32,
    /// standard, tournament or openspiel, with any overrides: standard:max_plies=200
    #[arg(long, value_name = "R", default_value = "standard")]
    rules: Rules,
    /// standard, scrambled-eggs, a size such as 6x6, or a FEN
    #[arg(long, default_value = "standard", value_parser = Position::from_layout)]
    layout: Position,
    /// The seed of the candidates
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Replace the file, whatever it holds
    #[arg(long)]
    fresh: bool,
    #[command(flatten)]
    threads: Threads,
}

pub(crate) fn run(args: Args, registry: &Registry) -> Result<()> {
    let Args { count, candidates, plies, rules, layout, seed, .. } = args;
    let judge = args.agent.as_deref().unwrap_or(JUDGE);
    let agent =
        judge.parse().and_then(|spec| registry.prepare(&spec, Path::new(""))).map_err(bad_input)?;
    agent.warning_on(&layout).iter().for_each(|warning| note!("warning: the agent: {warning}"));
    let heading_for = |judge: &str| {
        format!(
            "# loa book: count {count}, candidates {candidates}, plies {plies}, rules {rules}, seed {seed}, layout {}, agent {}\n",
            loa_runner::layout_name(&layout),
            judge.replace(char::is_control, " ")
        )
    };
    let mut heading = heading_for(judge);
    if args.agent.is_none() && begins_with(&args.out, &heading_for(JUDGE_IN_RELEASE_2)) {
        heading = heading_for(JUDGE_IN_RELEASE_2);
    }
    let line = |moves: &[Move]| match moves {
        [] => layout.short_fen(),
        _ => Vec::from_iter(moves.iter().map(Move::to_string)).join(" "),
    };
    if args.out.is_file() && !args.fresh && !begins_with(&args.out, &heading) {
        refuse!(
            "{} exists, and is not this book; choose another name, or replace it with --fresh",
            args.out.display()
        );
    }
    let mut draft = Draft::of(&args.out)?;
    let mut options = BookOptions::default();
    (options.count, options.candidates, options.plies) = (count, candidates, plies);
    (options.rules, options.layout, options.seed) = (rules, layout, seed);
    options.workers = args.threads.workers();
    let bar = OnceLock::new();
    let book = Book::search(&agent, &options, |done, due, largest_lead| {
        let bar = bar.get_or_init(|| progress::bar(0, due, "openings"));
        bar.set_position(done);
        let lead = counted(largest_lead.into(), "point");
        bar.set_message(format!("the best are within {lead}"));
    })?;
    drop(bar);
    draft.add(|file| {
        file.write_all(heading.as_bytes())?;
        (0..count)
            .try_for_each(|number| writeln!(file, "{}", line(book.openings.game(number).moves())))
    })?;
    draft.finish()?;
    Ok(outln!(
        "Wrote {}: the most even {} of {}. None gives a side more than {}.",
        args.out.display(),
        counted(count, "opening"),
        book.searched,
        counted(book.largest_lead.into(), "point")
    )?)
}

fn begins_with(path: &Path, text: &str) -> bool {
    let mut head = String::new();
    let read = |file: File| file.take(text.len() as u64).read_to_string(&mut head);
    path.is_file() && File::open(path).and_then(read).is_ok() && head == text
}
