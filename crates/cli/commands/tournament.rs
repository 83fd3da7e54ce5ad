//! What `loa run`, `match` and `selfplay` share: play an experiment into its folder, or list its games.

mod watch;

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use loa_agents::Registry;
use loa_core::{Move, Position, Rules};
use loa_files::counted;
use loa_runner::{Comparison, DryRun, Experiment, Format, Run, RunOptions};

use self::watch::{Place, play_watched};
use crate::terminal::{
    output::{note, outln, table},
    progress::Threads,
    results::{PublishOptions, note_moved, publish_comparison, publish_run},
};

const GAMES_LISTED: usize = 24;

/// The flags of every command that plays into a folder and resumes there.
#[derive(clap::Args)]
pub(crate) struct WorkFlags {
    /// The folder to write to [default: results/<name>]
    #[arg(long, value_name = "DIR")]
    pub(crate) out: Option<PathBuf>,
    /// The master seed [default: the file's, or else 0]
    #[arg(long, value_name = "N")]
    pub(crate) seed: Option<u64>,
    #[command(flatten)]
    pub(crate) threads: Threads,
    /// Move earlier results aside and start over, instead of resuming
    #[arg(long)]
    pub(crate) fresh: bool,
    /// Resume although an agent's files have changed; the report will say so
    #[arg(long)]
    pub(crate) allow_changed_files: bool,
}

/// What a command with no experiment file says of its games.
#[derive(clap::Args)]
pub(crate) struct GameFlags {
    /// standard, tournament or openspiel, with any overrides: standard:max_plies=200
    #[arg(long, value_name = "R", default_value = "standard")]
    rules: Rules,
    /// standard, scrambled-eggs, a size such as 6x6, or a FEN
    #[arg(long, default_value = "standard", value_parser = Position::from_layout)]
    layout: Position,
    /// Random plies in each opening [default: 4, or 8 in self-play]; with --book, the plies to take of each entry
    #[arg(long, value_name = "N")]
    plies: Option<u32>,
    /// Take the openings from a file of move lists, FENs or game records
    #[arg(long, value_name = "FILE")]
    book: Option<PathBuf>,
    /// Play the book in an order that the seed decides
    #[arg(long, requires = "book")]
    shuffle: bool,
    /// Milliseconds by which a side may overdraw its game clock, in the whole game
    #[arg(long, value_name = "MS", default_value_t = 0)]
    time_margin: u64,
}

impl GameFlags {
    pub(crate) fn apply_to(&self, experiment: Experiment) -> Result<Experiment> {
        let experiment = experiment
            .with_rules(self.rules)
            .with_layout(self.layout)
            .with_time_margin(Duration::from_millis(self.time_margin))
            .with_shuffled_book(self.shuffle);
        Ok(match (&self.book, self.plies) {
            (Some(book), plies) => experiment.with_book(book, plies)?,
            (None, Some(plies)) => experiment.with_random_openings(plies),
            (None, None) => experiment,
        })
    }
}

/// The flags of all three commands.
#[derive(clap::Args)]
pub(crate) struct Flags {
    #[command(flatten)]
    work: WorkFlags,
    /// Record each move's score, depth, nodes and time in moves.csv
    #[arg(long)]
    record_moves: bool,
    /// Print the schedule, and play and write nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    report: PublishOptions,
}

/// Plays one experiment, or each of a file's variants.
pub(crate) fn play(
    mut experiments: Vec<Experiment>,
    flags: Flags,
    registry: &Registry,
) -> Result<()> {
    if let Some(seed) = flags.work.seed {
        experiments = experiments.into_iter().map(|one| one.with_seed(seed)).collect();
    }
    if flags.record_moves {
        experiments = experiments.into_iter().map(|one| one.with_recorded_moves(true)).collect();
    }
    let Some(first) = experiments.first() else { return Ok(()) };
    let dir = flags.work.out.clone().unwrap_or_else(|| first.default_folder());
    let folder_of =
        |one: &Experiment| one.variant().map_or_else(|| dir.clone(), |name| dir.join(name));
    if flags.dry_run {
        return experiments.iter().try_for_each(|one| print_schedule(one, &folder_of(one)));
    }
    flags.report.load_font()?;
    // Refused before the games, and not by the report after them.
    first.manifest()?.check_anchor(flags.report.anchor.as_deref())?;
    let mut options = RunOptions::default();
    options.workers = flags.work.threads.workers();
    (options.fresh, options.allow_changed_files) =
        (flags.work.fresh, flags.work.allow_changed_files);
    if first.variant().is_none() {
        let run = Run::open(first, &dir, registry, &options)?;
        return finish(&mut [run], &[dir], &options, &flags.report);
    }

    let (comparison, mut runs) = Comparison::open(&experiments, &dir, registry, &options)?;
    note_moved(comparison.moved_aside());
    let dirs = Vec::from_iter(experiments.iter().map(folder_of));
    finish(&mut runs, &dirs, &options, &flags.report)?;
    match first.manifest()?.shard() {
        None => publish_comparison(&dir, &dir, &flags.report),
        Some(_) => Ok(()),
    }
}

/// Plays a run, or each variant of a comparison, to its end in its folder, and publishes it.
pub(super) fn finish(
    runs: &mut [Run],
    dirs: &[PathBuf],
    options: &RunOptions,
    report: &PublishOptions,
) -> Result<()> {
    for (index, dir) in dirs.iter().enumerate() {
        let place = Place::among(runs, index);
        finish_one(&mut runs[index], dir, &place, options, report)?;
    }
    Ok(())
}

fn finish_one(
    run: &mut Run,
    dir: &Path,
    place: &Place,
    options: &RunOptions,
    report: &PublishOptions,
) -> Result<()> {
    note_moved(run.moved_aside());
    run.warnings().iter().for_each(|warning| note!("warning: {warning}"));
    let (before, sprt) = (run.progress(), run.manifest().sprt());
    let (name, threads) = (run.manifest().name(), options.workers.threads());
    let cap = if sprt.is_some() { "at most " } else { "" };
    note!("{name}: {cap}{} games on {}", before.scheduled, counted(threads as u64, "thread"));
    sprt.iter().for_each(|sprt| note!("{sprt}"));
    if before.games > 0 {
        note!("Resuming: {} holds {} of them", dir.display(), before.games);
    }

    let is_self_play = run.manifest().format() == Format::SelfPlay;
    let ending = play_watched(run, place);
    run.first_forfeits().iter().for_each(|forfeit| note!("warning: {forfeit}"));
    let after = ending.inspect_err(|_| {
        note!(
            "The finished games are kept in {}; {} the run",
            dir.display(),
            how_to_resume(options.fresh)
        );
    })?;
    note!("Played {} new games", after.played);
    if is_self_play {
        let [positions, games] = [(after.positions, "position"), (after.games, "game")]
            .map(|(count, noun)| counted(count, noun));
        outln!("{positions} from {games} are in {}", dir.join(loa_records::POSITIONS).display())?;
    }
    match run.manifest().shard() {
        Some(shard) => Ok(outln!(
            "Shard {shard} is finished: {} games in {}. `loa merge` joins the shards.",
            after.games,
            dir.display()
        )?),
        None => publish_run(dir, dir, report),
    }
}

pub(crate) fn how_to_resume(fresh: bool) -> &'static str {
    if fresh { "the same command without --fresh resumes" } else { "the same command resumes" }
}

fn print_schedule(experiment: &Experiment, dir: &Path) -> Result<()> {
    let plan = DryRun::new(experiment)?;
    plan.warnings().iter().for_each(|warning| note!("warning: {warning}"));
    let manifest = plan.manifest();
    let (pairings, total) = (manifest.pairings(), manifest.scheduled_games());
    let what = match manifest.format() {
        Format::SelfPlay => "self-play".to_owned(),
        Format::Adaptive => format!("an adaptive schedule of {} agents", manifest.agents().len()),
        format if manifest.is_matched() => {
            format!("a matched {format} of {} agents", manifest.agents().len())
        }
        format => format!("a {format} of {} agents", manifest.agents().len()),
    };
    outln!(
        "{}: {what}, {total} games, seed {}, rules {}, into {}",
        manifest.name(),
        manifest.seed(),
        manifest.rules(),
        dir.display()
    )?;
    if let Some(sprt) = manifest.sprt() {
        outln!("It stops early when decided: {sprt}")?;
    }
    let each = (total / pairings.len() as u64).to_string();
    let each =
        if manifest.format() == Format::Adaptive { format!("{each} on average") } else { each };
    let rows =
        pairings.iter().map(|&[first, second]| vec![first.into(), second.into(), each.clone()]);
    outln!("\n{}", table(&["Agent", "Opponent", "Games"], 2, rows))?;
    let rows = plan.games().take(GAMES_LISTED).map(|game| {
        let opening: Vec<_> = game.opening.moves().iter().map(Move::to_string).collect();
        let opening = if opening.is_empty() { game.opening.fen() } else { opening.join(" ") };
        vec![game.number.to_string(), game.black.into(), game.white.into(), opening]
    });
    outln!("\n{}", table(&["Game", "Black", "White", "Opening"], 4, rows))?;
    if manifest.format() == Format::Adaptive {
        outln!("After a pair for each pairing, the results decide who plays")?;
    } else if total > GAMES_LISTED as u64 {
        outln!("and {} more, by opening, then pairing, then colour", total - GAMES_LISTED as u64)?;
    }
    Ok(())
}
