//! `loa play`.

mod advice;
mod console;
mod files;
mod session;

use std::{
    hash::{BuildHasher, RandomState},
    path::{Path, PathBuf},
};

use clap::ValueEnum;
use loa_agents::{PreparedAgent, Registry};
use loa_core::{Color, Game, Position, Rules};

use self::session::{Opponent, Session};
use crate::terminal::failure::bad_input;

pub(super) const HINT_AGENT: &str = "alphabeta:preset=strongest,nodes=300000";

/// Play a game in the terminal, against the computer or another person
#[derive(clap::Args)]
#[command(after_help = "Example:\n  loa play --level beginner\n  \
    loa play mcts:nodes=5000 --side white --layout 6x6\n  loa play --two-players")]
pub(crate) struct Args {
    /// The opponent: any agent, such as `mcts:nodes=5000` or an agent's .toml file, or a level's name
    #[arg(conflicts_with = "level")]
    agent: Option<String>,
    /// The opponent's strength
    #[arg(long, default_value = "easy", ignore_case = true)]
    level: Level,
    /// Your side. Black moves first
    #[arg(long, default_value = "black", ignore_case = true)]
    side: Side,
    /// Let two people play each other
    #[arg(long, conflicts_with_all = ["agent", "level", "side"])]
    two_players: bool,
    /// standard, tournament or openspiel, with any changes: `standard:blocked=draw`
    #[arg(long, value_name = "R", default_value = "standard")]
    rules: Rules,
    /// standard, scrambled-eggs, 4x4 to 8x8, or a FEN
    #[arg(long, default_value = "standard", value_parser = Position::from_layout)]
    layout: Position,
    /// Go on with a saved game
    #[arg(long, value_name = "FILE", conflicts_with_all = ["rules", "layout", "side"])]
    load: Option<PathBuf>,
    /// Seed for the opponent [default: a new one each time]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum Level {
    /// Only draws its pieces together, and ignores your threats
    Beginner,
    /// Looks 2 plies ahead
    Easy,
    /// Looks 4 plies ahead
    Medium,
    /// Looks 6 plies ahead
    Hard,
    /// Full strength, at a second a move
    Full,
}

impl Level {
    /// Its name and its agent.
    pub(super) fn opponent(self) -> (&'static str, &'static str) {
        match self {
            Self::Beginner => ("loa (beginner)", "greedy:weights=concentration"),
            Self::Easy => ("loa (easy)", "alphabeta:depth=2"),
            Self::Medium => ("loa (medium)", "alphabeta:depth=4"),
            Self::Hard => ("loa (hard)", "alphabeta:depth=6"),
            Self::Full => ("loa (full strength)", "alphabeta:preset=strongest,movetime=1000"),
        }
    }
}

#[derive(Clone, Copy, ValueEnum)]
enum Side {
    Black,
    White,
    Random,
}

pub(crate) fn run(args: Args, registry: &Registry) -> anyhow::Result<()> {
    let prepare = |spec: &str| -> anyhow::Result<PreparedAgent> {
        spec.parse().and_then(|spec| registry.prepare(&spec, Path::new(""))).map_err(bad_input)
    };
    let seed = args.seed.unwrap_or_else(|| RandomState::new().hash_one(0));
    let (name, spec) = match &args.agent {
        Some(agent) => Level::from_str(agent, true).map_or((&**agent, &**agent), |l| l.opponent()),
        None => args.level.opponent(),
    };
    let color = match args.side {
        Side::Black => Color::White,
        Side::White => Color::Black,
        Side::Random => Color::ALL[(seed % 2) as usize],
    };
    let opponent = match args.two_players {
        true => None,
        false => Some(Opponent::new(name, prepare(spec)?, color, seed)?),
    };
    let adviser = prepare(HINT_AGENT)?;
    let mut session = Session::new(Game::new(args.layout, args.rules), opponent, adviser);
    if let Some(path) = &args.load {
        session.resume(files::load(path, None).map_err(bad_input)?);
    }
    session.run()
}
