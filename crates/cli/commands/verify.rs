//! `loa verify`.

use std::path::PathBuf;

use anyhow::Result;
use loa_agents::Registry;
use loa_files::counted;
use loa_proof::{Value, Verified};
use loa_solver::StoredProof;

use crate::terminal::{output::outln, progress};

/// Check proofs against the rules alone, and exit 1 at the first flaw
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  loa solve --layout 5x5 --out results/5x5\n  loa verify results/5x5"
)]
pub(crate) struct Args {
    /// A folder that `loa solve` wrote, or one proof's file
    dir: PathBuf,
}

pub(crate) fn run(args: Args, _: &Registry) -> Result<()> {
    let proofs = StoredProof::all_in(&args.dir)?;
    for proof in &proofs {
        let bar = progress::bar(0, proof.path.metadata().map_or(0, |it| it.len()), "bytes");
        let verified = proof.verify(|file| bar.wrap_read(file))?;
        drop(bar);
        outln!("{}: {}", proof.path.display(), describe(&verified))?;
    }
    Ok(outln!("Verified {}.", counted(proofs.len() as u64, "proof"))?)
}

fn describe(Verified { claim, moves, plies }: &Verified) -> String {
    let (game, plies) = (&claim.game, counted(plies.unwrap_or_default().into(), "ply"));
    let result = match claim.value {
        Value::Win => format!("{} wins in at most {plies}", game.turn()),
        Value::Loss => format!("{} wins in at most {plies}", !game.turn()),
        Value::Draw => "neither side can force a win".to_owned(),
    };
    let result = game.outcome().map_or(result, |outcome| outcome.to_string());
    let history = match game.moves().len() {
        0 => String::new(),
        played => format!(", after {}", counted(played as u64, "ply")),
    };
    let (fen, rules, moves) = (game.position().short_fen(), game.rules(), counted(*moves, "move"));
    format!("{fen}{history}, under {rules}: {result} ({moves} checked)")
}
