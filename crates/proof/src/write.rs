//! Writing a strategy out as a proof.

use std::io::{self, BufWriter, Write};

use flate2::{Compression, write::GzEncoder};
use loa_core::Move;

use crate::{Claim, Line};

/// Writes the proof of `claim`, in which `strategy` gives each prover's moves. It checks nothing.
pub fn write(
    claim: &Claim,
    strategy: impl Fn(&Line) -> Option<Move>,
    sink: impl Write,
) -> io::Result<()> {
    let mut sink = BufWriter::new(GzEncoder::new(sink, Compression::default()));
    sink.write_all(claim.header().as_bytes())?;
    let gap = |line: &Line| io::Error::other(format!("the strategy has no move {}", line.place()));
    for goal in claim.goals() {
        Line::new(&claim.game, goal, claim.identity).each_word(
            |line| strategy(line).ok_or_else(|| gap(line)),
            |word, _| sink.write_all(&word.to_bytes()),
        )?;
    }
    sink.into_inner()?.finish()?.flush()
}
