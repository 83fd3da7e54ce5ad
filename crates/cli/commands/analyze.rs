//! `loa analyze`.

mod solved;

use std::path::PathBuf;

use loa_agents::{Limits, Registry, Score};
use loa_analysis::{Analyst, Candidate, Feature, PlyAnalysis, PositionAnalysis};
use loa_core::{Bitboard, Color, Game};
use loa_records::{Record, move_number};
use loa_solver::{Postmortem, Solver};
use serde::Serialize;

use super::selection::{self, Selection, heading, status};
use crate::terminal::{
    board,
    failure::bad_input,
    output::{note, outln, table},
    progress,
};

/// Have an agent explain a position or a game
#[derive(clap::Args)]
#[command(alias = "analyse")]
#[command(after_help = "Example:\n  loa analyze \"1LL1/l2l/l2l/1LL1 w\"\n  \
    loa analyze \"b1-b3 h4-f2 b8-b6\"\n  loa analyze results/demo --game 3 --json")]
pub(crate) struct Args {
    /// A FEN or moves in quotes, or any record that `loa replay` reads [default: the start]
    input: Option<PathBuf>,
    #[command(flatten)]
    selection: Selection,
    /// The agent that searches, its .toml file, or its name in the run. Its limits apply to each position
    #[arg(long, default_value = "alphabeta:depth=8")]
    agent: String,
    /// How many of a position's best moves to give
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = clap::value_parser!(u16).range(1..))]
    top: u16,
    /// Seed for the agent
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Also solve the last positions, with this many nodes each, to find the move that lost the game
    #[arg(long, value_name = "NODES", num_args = 0..=1, require_equals = true, default_missing_value = "10000000")]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    solve: Option<u64>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Analysis<'a> {
    agent: &'a str,
    rules: String,
    fen: String,
    winner: Option<&'static str>,
    plies: Option<Vec<PlyAnalysis>>,
    position: Option<PositionAnalysis>,
    #[serde(skip_serializing_if = "Option::is_none")]
    solved: Option<Postmortem>,
}

pub(crate) fn run(args: Args, registry: &Registry) -> anyhow::Result<()> {
    let agent = selection::agent(&args.agent, args.input.as_deref(), registry)?;
    agent
        .check_start()
        .map_err(bad_input)?
        .iter()
        .for_each(|warning| note!("warning: {}: {warning}", args.agent));
    let analyst = Analyst::new(agent, args.seed);
    let record = args.selection.single(args.input.as_deref())?;
    let game = record.game();
    let is_game = args.selection.ply.is_none() && !game.moves().is_empty();
    let is_open = game.outcome().is_none() && (!is_game || record.verdict().is_none());
    let mut analysis = Analysis {
        agent: &args.agent,
        rules: game.rules().to_string(),
        fen: game.fen(),
        winner: record.verdict().map(|verdict| verdict.winner_name()),
        plies: is_game.then(|| analyse_game(&analyst, &record)).transpose()?,
        position: is_open.then(|| analyse_position(&analyst, game)).transpose()?,
        solved: None,
    };
    if args.solve.is_some() {
        let mut limits = Limits::default();
        limits.nodes = args.solve;
        let solver = Solver::new("").map_err(bad_input)?;
        let meter = progress::bar(0, game.moves().len() as u64 + 1, "positions");
        meter.set_stage("solving back from the end");
        meter.set_may_end_early(true);
        let report = |done: usize| meter.set_position(done as u64);
        analysis.solved = Some(solver.postmortem(game, &limits, report));
    }
    analysis.position.iter_mut().for_each(|position| position.moves.truncate(args.top.into()));
    if args.json {
        return Ok(outln!("{}", serde_json::to_string(&analysis)?)?);
    }
    if let Some(plies) = &analysis.plies {
        outln!("{}\nScores are for Black, by {}.", heading(&record), args.agent)?;
        if args.input.as_deref().and_then(selection::run_folder).is_some() {
            outln!(
                "Ply N is the Nth move. moves.csv counts the plies before a move, so it has N - 1."
            )?;
        }
        outln!()?;
        outln!("{}\n", describe_game(game, plies, analysis.solved.as_ref()))?;
    }
    outln!("{}\n\nFEN: {}", board::draw(game, Bitboard::EMPTY), analysis.fen)?;
    match &analysis.position {
        Some(position) => outln!("{}", describe_position(position, game.turn(), &args.agent))?,
        None => outln!("{}.", status(&record))?,
    }
    if let Some(solved) = &analysis.solved {
        outln!("\n{}", solved::describe(&record, solved))?;
    }
    Ok(())
}

fn analyse_game(analyst: &Analyst, record: &Record) -> loa_files::Result<Vec<PlyAnalysis>> {
    let meter = progress::bar(0, record.game().moves().len() as u64 + 1, "positions");
    analyst.record(record, |done, score| {
        meter.set_position(done as u64);
        meter.set_message(format!("Black has {} after ply {}", percent(score), done - 1));
    })
}

fn analyse_position(analyst: &Analyst, game: &Game) -> loa_files::Result<PositionAnalysis> {
    let meter = progress::bar(0, game.legal_moves().len() as u64, "moves");
    analyst.position_observed(game, |done, best, score| {
        meter.set_position(done as u64);
        meter.set_message(format!("{best} is the best so far, at {}", words(score)));
    })
}

fn words(score: Score) -> String {
    match score {
        Score::WinIn(0) => "won".to_owned(),
        Score::LossIn(0) => "lost".to_owned(),
        score => score.to_string(),
    }
}

fn percent(score: Score) -> String {
    format!("{:.0}%", 100.0 * score.expected())
}

fn describe_game(game: &Game, plies: &[PlyAnalysis], solved: Option<&Postmortem>) -> String {
    const BAR_WIDTH: usize = 20;
    let number = |ply: &PlyAnalysis| move_number(game, ply.ply - 1);
    let rows = plies.iter().map(|ply| {
        let filled = (ply.score.expected() * BAR_WIDTH as f64).round() as usize;
        let bar = format!("{:-<BAR_WIDTH$} {:>4}", "#".repeat(filled), percent(ply.score));
        let is_losing = |it: &Postmortem| it.exact && it.lost_at == Some(ply.ply as u64);
        let mark = match solved.is_some_and(is_losing) {
            _ if ply.opening => "opening",
            true => "<- lost here",
            false if ply.turning_point => "<- turning point",
            false if ply.largest_drop => "<- largest drop",
            false => "",
        };
        let proved = solved.map(|it| solved::proved(game, it, ply.ply as u64).unwrap_or_default());
        let played = format!("{:<5} {}", number(ply), ply.r#move);
        let cells = [ply.ply.to_string(), played, words(ply.score), bar].into_iter();
        cells.chain(proved).chain([mark.to_owned()]).collect()
    });
    let fall = |ply: &PlyAnalysis| {
        let (before, after) = (percent(ply.score_before), percent(ply.score));
        let advice = match ply.best == ply.r#move {
            true => "it was the agent's choice too".to_owned(),
            false => format!("{} was better", ply.best),
        };
        format!("{} {} took Black from {before} to {after}; {advice}.", number(ply), ply.r#move)
    };
    let turning_points = plies.iter().filter(|ply| ply.turning_point);
    let turning_points: String = turning_points.map(|ply| format!("\n  {}", fall(ply))).collect();
    let largest_drop = |ply: &PlyAnalysis| {
        let side = solved::turn_after(game, ply.ply as u64 - 1);
        match ply.turning_point {
            true => format!("\n{side}'s largest drop was {} {}.", number(ply), ply.r#move),
            false => format!("\n{side}'s largest drop: {}", fall(ply)),
        }
    };
    let largest_drops: String =
        plies.iter().filter(|ply| ply.largest_drop).map(largest_drop).collect();
    let lead = if turning_points.is_empty() { "No turning points." } else { "Turning points:" };
    let header = ["ply", "move", "score", "expected"].into_iter().chain(solved.map(|_| "proved"));
    let header = Vec::from_iter(header.chain([""]));
    format!("{}\n\n{lead}{turning_points}{largest_drops}", table(&header, header.len(), rows))
}

fn describe_position(position: &PositionAnalysis, turn: Color, agent: &str) -> String {
    const SHOWN_PLIES: usize = 8;
    let moves = position.moves.iter().map(|Candidate { score, line, policy, .. }| {
        let policy = policy.map(|odds| format!("{:.0}%", 100.0 * odds));
        let lead = [line[0].clone(), words(*score), percent(*score)].into_iter().chain(policy);
        lead.chain([line[1..line.len().min(SHOWN_PLIES)].join(" ")]).collect()
    });
    if position.moves.iter().any(|candidate| candidate.policy.is_some()) {
        return format!(
            "\nBest moves for {turn}, by {agent}:\n\n{}\n\n\
             Evaluation for {turn} with no search, by the network: {:+}",
            table(&["move", "score", "expected", "policy", "then"], 5, moves),
            position.evaluation
        );
    }
    let features =
        position.features.iter().map(|Feature { name, black, white, points, .. }| {
            // Adding zero turns a negative zero positive.
            let points = format!("{:+}", points.round() + 0.0);
            vec![(*name).to_owned(), format!("{black:.2}"), format!("{white:.2}"), points]
        });
    let total =
        ["total", "", "", &format!("{:+}", position.evaluation)].map(str::to_owned).to_vec();
    format!(
        "\nBest moves for {turn}, by {agent}:\n\n{}\n\n\
         Evaluation for {turn} with no search, by the {} weights:\n\n{}",
        table(&["move", "score", "expected", "then"], 4, moves),
        position.weights.replace("agent", "agent's"),
        table(&["feature", "Black", "White", "points"], 1, features.chain([total])),
    )
}
