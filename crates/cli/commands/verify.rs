//! `loa verify`.

use std::{
    io::{self, Read},
    path::PathBuf,
};

use anyhow::Result;
use loa_agents::Registry;
use loa_files::counted;
use loa_proof::{Value, Verified};
use loa_solver::StoredProof;

use crate::terminal::{
    output::outln,
    progress::{self, Meter},
};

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
    let size = |proof: &StoredProof| proof.path.metadata().map_or(0, |file| file.len());
    let meter = progress::bar(0, proofs.iter().map(size).sum(), "bytes");
    let mut bytes = 0;
    for (sound, proof) in proofs.iter().enumerate() {
        meter.set_message(format!("{sound} of {} verified", counted(proofs.len() as u64, "proof")));
        let verified = proof.verify(|file| Metered { file, bytes, meter: &meter })?;
        bytes += size(proof);
        meter.suspend(|| outln!("{}: {}", proof.path.display(), describe(&verified)))?;
    }
    drop(meter);
    Ok(outln!("Verified {}.", counted(proofs.len() as u64, "proof"))?)
}

/// A file that moves a meter as it is read.
struct Metered<'a, R> {
    file: R,
    bytes: u64,
    meter: &'a Meter,
}

impl<R: Read> Read for Metered<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.file.read(buffer)?;
        self.bytes += count as u64;
        self.meter.set_position(self.bytes);
        Ok(count)
    }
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
