//! `loa solve`.

mod watch;

use std::{
    path::PathBuf,
    time::{Duration, Instant},
};

use anyhow::Result;
use loa_agents::{Limits, Registry};
use loa_core::Game;
use loa_files::{counted, grouped};
use loa_solver::{Finding, Row, SolveFolder, Solver};
use serde::Serialize;

use self::watch::Watch;
use super::{selection::Selection, tournament::how_to_resume};
use crate::terminal::{
    failure::bad_input,
    output::{note, outln},
    progress::Threads,
    results::note_moved,
    signals::stop_flag,
};

/// Prove who wins a position, or each position of a file
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  loa solve --layout 5x5 --out results/5x5 && loa verify results/5x5\n  \
    loa solve \"b6-b4 f2-d2\" --layout 6x6 --rules tournament\n  loa solve positions.txt --seconds 10 --json"
)]
pub(crate) struct Args {
    /// A FEN or moves in quotes, or a file of them or of records [default: the start]
    input: Option<PathBuf>,
    #[command(flatten)]
    selection: Selection,
    /// Give up on a position after this long
    #[arg(long, value_name = "N", value_parser = parse_seconds)]
    seconds: Option<Duration>,
    /// Give up on a position after this many nodes
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// The most memory for the table and the proof. It is taken only as it is needed
    #[arg(long, value_name = "MB", default_value_t = 2048, value_parser = clap::value_parser!(u32).range(1..=1 << 24))]
    memory: u32,
    /// The solver's switches, such as threats=false,network=none; see `loa agents solver`
    #[arg(long, value_name = "KEY=VALUE,...")]
    set: Vec<String>,
    /// Write the proofs to this folder, and keep checkpoints there to resume from
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Move earlier results aside and start over, instead of resuming
    #[arg(long, requires = "out")]
    fresh: bool,
    #[command(flatten)]
    threads: Threads,
    /// Print a line of JSON for each position
    #[arg(long)]
    json: bool,
}

fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.trim().parse().ok().filter(|seconds| (0.001..=1e9).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("write a number from 0.001 to 1000000000")
}

#[derive(Serialize)]
struct Timed<'a> {
    #[serde(flatten)]
    row: &'a Row,
    seconds: f64,
}

pub(crate) fn run(args: Args, _: &Registry) -> Result<()> {
    let mut solver = Solver::new(&args.set.join(",")).map_err(bad_input)?;
    solver.memory = (args.memory as usize).saturating_mul(1 << 20);
    solver.threads = args.threads.workers().threads();
    let mut limits = Limits::default().with_stop(stop_flag());
    (limits.nodes, limits.movetime) = (args.nodes, args.seconds);
    let games = args.selection.games(args.input.as_deref())?;
    let open = |dir: &PathBuf| SolveFolder::open(dir, args.fresh, &solver, &games);
    let mut folder = args.out.as_ref().map(open).transpose()?;
    note_moved(folder.as_ref().and_then(SolveFolder::moved_aside));
    let mut solved = 0;
    let mut watch = Watch::new(games.len() as u64, &limits);
    let printed = (1..).zip(&games).try_for_each(|(number, game)| {
        let began = Instant::now();
        let row = match &mut folder {
            Some(folder) => folder.solve(number, game, &limits, &watch)?,
            None => Row::new(number, game, &solver.solve(game, &limits, &watch)),
        };
        watch.count(&row);
        if limits.is_stopped() {
            return Err(loa_runner::Error::interrupted().into());
        }
        solved += u64::from(row.is_solved());
        let seconds = began.elapsed().as_micros() as f64 / 1e6;
        let answer = match args.json {
            true => serde_json::to_string(&Timed { row: &row, seconds })?,
            false if games.len() == 1 => format!("{}  {}", row.fen, describe(game, &row, seconds)),
            false => format!("{number}. {}  {}", row.fen, describe(game, &row, seconds)),
        };
        anyhow::Ok(watch.meter.suspend(|| outln!("{answer}"))?)
    });
    drop(watch);
    if let Some((folder, dir)) = folder.zip(args.out) {
        for correction in folder.corrections() {
            note!("warning: {correction}; the row has been corrected");
        }
        folder.finish()?;
        if solved > 0 {
            note!("{} in {}, for `loa verify`", counted(solved, "proof"), dir.display());
        }
        if solved < games.len() as u64 {
            // Nodes count on from the checkpoint, so the same limit would end it at once.
            let more = if args.nodes.is_some() { ", given more --nodes" } else { "" };
            note!(
                "The search so far is kept in {}; {} it{more}",
                dir.display(),
                how_to_resume(args.fresh)
            );
        }
    }
    printed
}

fn describe(game: &Game, row: &Row, seconds: f64) -> String {
    let cost = format!("{} nodes, {seconds:.2} s", grouped(row.nodes));
    format!("{} ({cost})", verdict(game.turn(), row))
}

/// Such as `win: Black wins by b6-b4, in at most 41 plies`.
pub(super) fn verdict(turn: loa_core::Color, row: &Row) -> String {
    let by = row.r#move.as_ref().map_or(String::new(), |mv| format!(" by {mv}"));
    let within = match row.plies {
        Some(0) => ", and the game is over".to_owned(),
        plies => {
            plies.map_or(String::new(), |it| format!(", in at most {}", counted(it.into(), "ply")))
        }
    };
    match row.value {
        Finding::Win => format!("win: {turn} wins{by}{within}"),
        Finding::Loss => format!("loss: {turn} loses{within}"),
        Finding::Draw if by.is_empty() => "draw: the game is over".to_owned(),
        Finding::Draw => format!("draw: {turn} holds{by}, and cannot force a win"),
        Finding::Unknown => format!("unknown: {}", row.reason.as_deref().unwrap_or_default()),
    }
}
