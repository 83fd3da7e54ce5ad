//! `loa replay`.

mod arrays;
mod export;

use std::{io::Write, path::PathBuf};

use loa_agents::Registry;
use loa_core::{Bitboard, Color};
use loa_files::{counted, refuse};
use loa_records::{GamesWriter, ReadError, Record};
use serde::Serialize;

use self::export::{Export, Format};
use super::selection::{Remarks, Selection, heading, status};
use crate::terminal::{
    board,
    failure::bad_input,
    output::{note, outln},
};

/// Check and show game records, and convert them to PGN, SGF, CSV, numpy, a web page or a picture
#[derive(clap::Args)]
#[command(after_help = "Example:\n  loa replay results/demo/games.csv --game 3\n  \
    loa replay club.sgf --out club.html\n  loa replay club.sgf --game 2 --ply 20 --out figure.svg")]
pub(crate) struct Args {
    /// A games.csv or its run's folder, SGF, PGN or move lists; `-` for standard input; or a FEN or
    /// moves in quotes
    file: PathBuf,
    #[command(flatten)]
    selection: Selection,
    /// Print a line of JSON for each game
    #[arg(long)]
    json: bool,
    /// Write games (.pgn, .sgf, .csv), a viewer (.html), every position (.npz) or one (.svg, .png)
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Print the games in this format
    #[arg(long, value_name = "FORMAT", conflicts_with_all = ["json", "out"], ignore_case = true)]
    to: Option<Notation>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Notation {
    Pgn,
    Sgf,
    Csv,
}

#[derive(Serialize)]
struct Summary<'a> {
    plies: usize,
    winner: Option<&'static str>,
    fen: String,
    game: u64,
    termination: Option<&'static str>,
    black: Option<&'a str>,
    white: Option<&'a str>,
}

pub(crate) fn run(args: Args, _registry: &Registry) -> anyhow::Result<()> {
    let mut export = args.out.as_deref().map(|out| Export::new(out, &args.file)).transpose()?;
    let is_picture = export.as_ref().is_some_and(|e| matches!(e.format, Format::Svg | Format::Png));
    if args.selection.ply.is_some()
        && export.as_ref().is_some_and(|e| matches!(e.format, Format::Npz(_)))
    {
        refuse!(
            "an .npz file takes whole games, so leave out --ply; its array `ply` can choose rows"
        );
    }
    let Counts { good, bad, untold } = if is_picture || args.selection.ply.is_some() {
        let record = match export.as_mut().map(|export| &mut export.format) {
            Some(Format::Html(viewer, _)) => {
                viewer.open_at(args.selection.ply.unwrap_or(0));
                args.selection.whole(&args.file)?
            }
            _ => args.selection.single(Some(&args.file))?,
        };
        take_games(&args, [Ok(record)].into_iter(), &mut export)?
    } else {
        let mut records = args.selection.open(&args.file)?;
        let mut remarks = Remarks::default();
        let noted = records.by_ref().inspect(|read| read.iter().for_each(|it| remarks.add(it)));
        let counts = take_games(&args, noted, &mut export)?;
        remarks.tell(&args.file, &records);
        counts
    };
    if let Some(export) = export.filter(|_| good > 0) {
        export.finish(good)?;
    }
    if bad > 0 {
        let advice = match untold {
            0 => String::new(),
            _ => format!(
                ", so this may be another kind of file; --game N shows any of the {untold} left untold"
            ),
        };
        refuse!("{bad} of {} could not be read{advice}", counted(good + bad, "game"));
    }
    Ok(())
}

struct Counts {
    good: u64,
    bad: u64,
    /// The bad games whose errors were not shown.
    untold: u64,
}

/// Shows or exports each game, and counts the good and the bad.
fn take_games(
    args: &Args,
    records: impl Iterator<Item = Result<Record, ReadError>>,
    export: &mut Option<Export>,
) -> anyhow::Result<Counts> {
    // A file with few good games gets few errors, since it is most likely no record at all.
    const ERRORS_BEYOND_GOOD: u64 = 3;
    let (mut good, mut bad, mut untold) = (0, 0, 0);
    let (mut records, mut rows) = (records.peekable(), GamesWriter::default());
    while let Some(record) = records.next() {
        let is_alone = good + bad == 0 && records.peek().is_none();
        let record = match record {
            Ok(record) => record,
            Err(error) if is_alone || error.game().is_none() => return Err(bad_input(error)),
            Err(error) => {
                match bad - untold < good + ERRORS_BEYOND_GOOD {
                    true => note!("error: {error}"),
                    false => untold += 1,
                }
                bad += 1;
                continue;
            }
        };
        good += 1;
        for warning in record.warnings() {
            note!("warning: game {}: {warning}", record.number());
        }
        if let Some(export) = export {
            export.add(&record)?;
        }
        match args.to {
            Some(Notation::Pgn) => outln!("{}\n", record.to_pgn().trim_end())?,
            Some(Notation::Sgf) => outln!("{}", record.to_sgf().trim_end())?,
            Some(Notation::Csv) => std::io::stdout().write_all(&rows.text(&record))?,
            None if args.json => outln!("{}", serde_json::to_string(&summary(&record))?)?,
            None if export.is_some() => {}
            None if is_alone => show_in_full(&record)?,
            None => outln!("{}. {}", heading(&record), result(&record))?,
        }
    }
    Ok(Counts { good, bad, untold })
}

fn summary(record: &Record) -> Summary<'_> {
    Summary {
        plies: record.game().moves().len(),
        winner: record.verdict().map(|verdict| verdict.winner_name()),
        fen: record.game().fen(),
        game: record.number(),
        termination: record.verdict().map(|verdict| verdict.termination().name()),
        black: record.player(Color::Black),
        white: record.player(Color::White),
    }
}

fn result(record: &Record) -> String {
    format!("{} ({}).", status(record), counted(record.game().moves().len() as u64, "ply"))
}

fn show_in_full(record: &Record) -> std::io::Result<()> {
    let game = record.game();
    outln!("{}\n", heading(record))?;
    if !game.moves().is_empty() {
        outln!("{}\n", record.numbered_moves())?;
    }
    outln!("{}\n\n{}\nFEN: {}", board::draw(game, Bitboard::EMPTY), result(record), game.fen())
}
