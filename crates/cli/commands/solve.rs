//! `loa solve`.

mod all_moves;
mod answer;
mod sample;
mod watch;

use std::{
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use anyhow::Result;
use loa_agents::{Limits, Registry};
use loa_core::Game;
use loa_files::{Error, counted, refuse};
use loa_solver::{Row, SolveFolder, Solver};

pub(super) use self::answer::verdict;
use self::{
    all_moves::{EpdFile, Settler, summary},
    answer::{Answer, tally},
    sample::sample,
    watch::Watch,
};
use super::{
    selection::{MOST_GAMES, Selection},
    tournament::how_to_resume,
};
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
    loa solve \"b6-b4 f2-d2\" --layout 6x6 --rules tournament\n  loa solve positions.txt --seconds 10 --json\n  \
    loa solve results/games --sample 1000 --all-moves --epd truth.epd"
)]
pub(crate) struct Args {
    /// A FEN or moves in quotes, or a file of them or of records [default: the start]
    input: Option<PathBuf>,
    #[command(flatten)]
    selection: Selection,
    /// Draw this many distinct positions from all through the games, or from their --ply
    #[arg(long, value_name = "N", requires = "input", value_parser = clap::value_parser!(u32).range(1..=MOST_GAMES as i64))]
    sample: Option<u32>,
    /// Seed for the sample
    #[arg(long, value_name = "N", default_value_t = 0, requires = "sample")]
    seed: u64,
    /// Also find out which moves keep each position's value. The limits then hold for each move
    #[arg(long)]
    all_moves: bool,
    /// Write the positions as a problem set, for `loa problems`; it implies --all-moves
    #[arg(long, value_name = "FILE")]
    epd: Option<PathBuf>,
    /// Give up on a position after this long
    #[arg(long, value_name = "N", value_parser = parse_seconds)]
    seconds: Option<Duration>,
    /// Give up on a position after this many nodes
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// The most memory for the table and the proof. It is taken only as it is needed
    #[arg(long, value_name = "MB", default_value_t = 2048, value_parser = clap::value_parser!(u32).range(Solver::MEGABYTES))]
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

pub(crate) fn run(args: Args, _: &Registry) -> Result<()> {
    let workers = args.threads.workers();
    let mut solver = Solver::new(&args.set.join(",")).map_err(bad_input)?;
    solver.memory = (args.memory as usize).saturating_mul(1 << 20);
    solver.threads = workers.threads();
    let mut limits = Limits::default().with_stop(stop_flag());
    limits.nodes = args.nodes;
    limits.movetime = args.seconds;
    let games = args.games()?;
    let open = |dir: &PathBuf| SolveFolder::open(dir, args.fresh, &solver, &games);
    let folder = args.out.as_ref().map(open).transpose()?;
    note_moved(folder.as_ref().and_then(SolveFolder::moved_aside));
    if !args.settles_moves() {
        return args.solve_each(&games, &solver, &limits, folder).map(drop);
    }

    let epd = args.epd.as_deref().map(EpdFile::begin).transpose()?;
    // A folder keeps the proofs of the positions themselves, so those are solved first.
    let rows = match folder {
        Some(_) => args.solve_each(&games, &solver, &limits, folder)?,
        None => Vec::new(),
    };
    let settler =
        Settler { solver: &solver, limits: &limits, workers: &workers, as_json: args.json };
    let settled = settler.settle(&games, &rows)?;
    note!("{}", summary(&settled));
    epd.map_or(Ok(()), |file| file.write(&settled))
}

impl Args {
    fn settles_moves(&self) -> bool {
        self.all_moves || self.epd.is_some()
    }

    /// The games whose last positions are to be solved.
    fn games(&self) -> Result<Vec<Game>> {
        let input = self.input.as_deref();
        if let Some((input, epd)) = input.zip(self.epd.as_deref()) {
            refuse_to_replace(input, epd)?;
        }
        if let Some((input, size)) = input.zip(self.sample) {
            return sample(input, &self.selection, size as usize, self.seed);
        }
        let mut games = self.selection.games(input)?;
        if self.epd.is_some() {
            // A problem has no history, so its answers must not rest on one.
            for game in games.iter_mut().filter(|game| game.outcome().is_none()) {
                *game = Game::new(*game.position(), *game.rules());
            }
        }
        Ok(games)
    }

    /// Solves one position after another on all threads, and prints each answer unless its moves
    /// are yet to be settled.
    fn solve_each(
        &self,
        games: &[Game],
        solver: &Solver,
        limits: &Limits,
        mut folder: Option<SolveFolder>,
    ) -> Result<Vec<Row>> {
        let mut rows = Vec::new();
        let mut watch = Watch::new(games.len() as u64, limits);
        let ending = (1..).zip(games).try_for_each(|(number, game)| {
            let began = Instant::now();
            let row = match &mut folder {
                Some(folder) => folder.solve(number, game, limits, &watch)?,
                None => Row::new(number, game, &solver.solve(game, limits, &watch)),
            };
            watch.count(&row);
            if limits.is_stopped() {
                return Err(Error::interrupted().into());
            }
            let answer = Answer { game, row: &row, moves: None, time: began.elapsed() };
            let line = answer.line(self.json, games.len() > 1);
            rows.push(row);
            if !self.settles_moves() {
                watch.meter.suspend(|| outln!("{line}"))?;
            }
            anyhow::Ok(())
        });
        drop(watch);
        let solved = rows.iter().filter(|row| row.is_solved()).count();
        if let Some((folder, dir)) = folder.zip(self.out.as_ref()) {
            self.close(folder, dir, solved, games.len())?;
        }
        ending?;
        if self.sample.is_some() && !self.settles_moves() {
            note!("{}.", tally(rows.iter()));
        }
        Ok(rows)
    }

    /// Saves the folder, and says what it now holds.
    fn close(&self, folder: SolveFolder, dir: &Path, solved: usize, asked: usize) -> Result<()> {
        for correction in folder.corrections() {
            note!("warning: {correction}; the row has been corrected");
        }
        folder.finish()?;
        let dir = dir.display();
        if solved > 0 {
            note!("{} in {dir}, for `loa verify`", counted(solved as u64, "proof"));
        }
        if solved < asked {
            // Nodes count on from the checkpoint, so the same limit would end it at once.
            let more = if self.nodes.is_some() { ", given more --nodes" } else { "" };
            note!("The search so far is kept in {dir}; {} it{more}", how_to_resume(self.fresh));
        }
        Ok(())
    }
}

/// Refuses a problem set that would take the place of the games that it is made from.
fn refuse_to_replace(input: &Path, epd: &Path) -> Result<()> {
    let source = if input.is_dir() { loa_records::games_file(input) } else { input.to_owned() };
    if epd.exists() && epd.canonicalize().ok() == source.canonicalize().ok() {
        refuse!("{} is the input; give --epd another file", epd.display());
    }
    Ok(())
}
