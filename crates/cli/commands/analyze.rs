//! `loa analyze`.

mod analyst;
mod game;
mod position;

use std::path::PathBuf;

use loa_agents::Registry;
use loa_core::Bitboard;
use serde::Serialize;

use self::{analyst::Analyst, game::Ply, position::PositionAnalysis};
use crate::{
    board,
    output::outln,
    records::{Selection, heading, status},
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
    /// The agent that searches. Its limits apply to each position
    #[arg(long, default_value = "alphabeta:depth=8")]
    agent: String,
    /// How many of a position's best moves to give
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = clap::value_parser!(u16).range(1..))]
    top: u16,
    /// Seed for the agent
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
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
    plies: Option<Vec<Ply>>,
    position: Option<PositionAnalysis>,
}

pub(crate) fn run(args: Args, registry: &Registry) -> anyhow::Result<()> {
    let analyst = Analyst::new(registry, &args.agent, args.seed)?;
    let record = args.selection.single(args.input.as_deref())?;
    let game = record.game();
    let is_game = args.selection.ply.is_none() && !game.moves().is_empty();
    let is_open = game.outcome().is_none() && (!is_game || record.verdict().is_none());
    let analysis = Analysis {
        agent: &args.agent,
        rules: game.rules().to_string(),
        fen: game.fen(),
        winner: record.verdict().map(|verdict| verdict.winner_name()),
        plies: is_game.then(|| game::analyze(&analyst, game)).transpose()?,
        position: is_open
            .then(|| position::analyze(&analyst, game, args.top.into()))
            .transpose()?,
    };
    if args.json {
        return Ok(outln!("{}", serde_json::to_string(&analysis)?)?);
    }
    if let Some(plies) = &analysis.plies {
        outln!("{}\nScores are for Black, by {}.\n", heading(&record), args.agent)?;
        outln!("{}\n", game::describe(plies))?;
    }
    outln!("{}\n\nFEN: {}", board::draw(game, Bitboard::EMPTY), analysis.fen)?;
    match &analysis.position {
        Some(position) => outln!("{}", position.describe(game.turn(), &args.agent))?,
        None => outln!("{}.", status(&record))?,
    }
    Ok(())
}
