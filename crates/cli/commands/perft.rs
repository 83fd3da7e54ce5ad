//! `loa perft`.

use std::time::Instant;

use loa_agents::Registry;
use loa_core::{Position, Rules, perft, perft_divide};

use crate::terminal::output::{note, outln};

/// Count the move sequences of a given length, to check and time the move generator
#[derive(clap::Args)]
#[command(after_help = "Example:\n  loa perft 6\n  loa perft 3 --fen 5x5 --divide")]
pub(crate) struct Args {
    /// The length of the sequences, in plies
    #[arg(value_parser = clap::value_parser!(u32).range(0..=20))]
    depth: u32,
    /// The position: a FEN, or a layout such as scrambled-eggs or 6x6
    #[arg(long, value_parser = Position::from_layout, default_value = "standard")]
    fen: Position,
    /// The rules: standard, tournament or openspiel, with any overrides
    #[arg(long, value_name = "R", default_value = "standard")]
    rules: Rules,
    /// Also give the count after each first move
    #[arg(long)]
    divide: bool,
}

pub(crate) fn run(args: Args, _: &Registry) -> anyhow::Result<()> {
    let clock = Instant::now();
    let leaves = if args.divide && args.depth > 0 {
        let mut counts = perft_divide(&args.fen, &args.rules, args.depth);
        counts.sort_by_key(|(mv, _)| mv.to_string());
        for (mv, count) in &counts {
            outln!("{mv} {count}")?;
        }
        counts.iter().map(|(_, count)| count).sum()
    } else {
        perft(&args.fen, &args.rules, args.depth)
    };
    note!("{:.3} s", clock.elapsed().as_secs_f64());
    Ok(outln!("{leaves}")?)
}
