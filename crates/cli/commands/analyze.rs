//! `loa analyze`.

mod solved;

use std::path::{Path, PathBuf};

use loa_agents::{Limits, Registry, Score};
use loa_core::{Bitboard, Color, Game};
use loa_records::move_number;
use loa_runner::{Analyst, Candidate, Feature, PlyAnalysis, PositionAnalysis};
use loa_solver::{Postmortem, Solver};
use serde::Serialize;

use super::selection::{Selection, heading, status};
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
    /// The agent that searches, or its .toml file. Its limits apply to each position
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
    let agent = args.agent.parse().and_then(|spec| registry.prepare(&spec, Path::new("")));
    let agent = agent.map_err(bad_input)?;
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
    let shown = |total: usize| {
        let bar = progress::bar(0, total as u64, "positions");
        move |done: usize| bar.set_position(done as u64)
    };
    let mut analysis = Analysis {
        agent: &args.agent,
        rules: game.rules().to_string(),
        fen: game.fen(),
        winner: record.verdict().map(|verdict| verdict.winner_name()),
        plies: is_game.then(|| analyst.game(game, shown(game.moves().len() + 1))).transpose()?,
        position: is_open
            .then(|| analyst.position(game, shown(game.legal_moves().len())))
            .transpose()?,
        solved: None,
    };
    if args.solve.is_some() {
        let mut limits = Limits::default();
        limits.nodes = args.solve;
        let solver = Solver::new("").map_err(bad_input)?;
        analysis.solved = Some(solver.postmortem(game, &limits, shown(game.moves().len() + 1)));
    }
    analysis.position.iter_mut().for_each(|position| position.moves.truncate(args.top.into()));
    if args.json {
        return Ok(outln!("{}", serde_json::to_string(&analysis)?)?);
    }
    if let Some(plies) = &analysis.plies {
        outln!("{}\nScores are for Black, by {}.\n", heading(&record), args.agent)?;
        outln!("{}\n", describe_game(game, plies, analysis.solved.as_ref()))?;
    }
    outln!("{}\n\nFEN: {}", board::draw(game, Bitboard::EMPTY), analysis.fen)?;
    match &analysis.position {
        Some(position) => outln!("{}", describe_position(position, game.turn(), &args.agent))?,
        None => outln!("{}.", status(&record))?,
    }
    if let Some(solved) = &analysis.solved {
        outln!("\n{}", solved::describe(game, solved))?;
    }
    Ok(())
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
            true => "<- lost here",
            false if ply.turning_point => "<- turning point",
            false => "",
        };
        let proved = solved.map(|it| solved::proved(game, it, ply.ply as u64).unwrap_or_default());
        let played = format!("{:<5} {}", number(ply), ply.r#move);
        let cells = [ply.ply.to_string(), played, words(ply.score), bar].into_iter();
        cells.chain(proved).chain([mark.to_owned()]).collect()
    });
    let turning_points = plies.iter().filter(|ply| ply.turning_point).map(|ply| {
        let (before, after, best) = (percent(ply.score_before), percent(ply.score), &ply.best);
        format!(
            "\n  {} {} took Black from {before} to {after}; {best} was better.",
            number(ply),
            ply.r#move
        )
    });
    let turning_points: String = turning_points.collect();
    let lead = if turning_points.is_empty() { "No turning points." } else { "Turning points:" };
    let header = ["ply", "move", "score", "expected"].into_iter().chain(solved.map(|_| "proved"));
    let header = Vec::from_iter(header.chain([""]));
    format!("{}\n\n{lead}{turning_points}", table(&header, header.len(), rows))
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
