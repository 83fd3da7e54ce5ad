//! Holding a solve's folder to its proofs. The checking itself is `loa_proof`'s.

use std::{
    fmt::Display,
    fs::File,
    io::Read,
    path::{Path, PathBuf},
};

use loa_files::{Error, Result, excerpt, refuse};
use loa_proof::{Value, Verified};

use crate::{
    manifest::Manifest,
    solutions::{Row, SOLUTIONS, proof_name, read_rows},
};

/// A proof's file, with what its folder says of it.
pub struct StoredProof {
    /// Where it is.
    pub path: PathBuf,
    row: Option<Row>,
}

impl StoredProof {
    /// The proofs of all that a solve's folder calls solved, which may be nothing.
    pub fn all_in_folder(dir: &Path) -> Result<Vec<Self>> {
        let manifest: Manifest = loa_folders::read(dir)?;
        let rows = read_rows(dir, manifest.solve.positions)?.all;
        let solved = rows.into_iter().filter(Row::is_solved);
        Ok(solved
            .map(|row| Self { path: dir.join(proof_name(row.position)), row: Some(row) })
            .collect())
    }

    /// The proofs of a solve's folder, which must have some, or the one that `path` is.
    pub fn all_in(path: &Path) -> Result<Vec<Self>> {
        if path.is_file() {
            return Ok(vec![Self { path: path.to_owned(), row: None }]);
        }
        let proofs = Self::all_in_folder(path)?;
        if proofs.is_empty() {
            refuse!("{} holds no proof: nothing there has been solved", path.display());
        }
        Ok(proofs)
    }

    /// Checks the proof, which it reads through `wrap`, and that it proves what its row says.
    pub fn verify<R: Read>(&self, wrap: impl FnOnce(File) -> R) -> Result<Verified> {
        let CheckedProof { verified, row: proved } = check_proof(&self.path, wrap)?;
        match self.row.as_ref().and_then(|stored| disagreement(&proved, stored)) {
            Some(problem) => Err(flaw(&self.path, problem)),
            None => Ok(verified),
        }
    }
}

/// A proof that holds.
pub(crate) struct CheckedProof {
    pub(crate) verified: Verified,
    /// What solutions.csv should say of it, but for `position` and `nodes`.
    pub(crate) row: Row,
}

pub(crate) fn check_proof<R: Read>(
    path: &Path,
    wrap: impl FnOnce(File) -> R,
) -> Result<CheckedProof> {
    let open = || loa_files::open_file(path, u64::MAX).map_err(|error| flaw(path, error));
    let mut first_move = None;
    let verified = loa_proof::verify(wrap(open()?), |line, mv, _| {
        if line.ply() == 0 {
            first_move.get_or_insert(mv);
        }
    });
    let verified = verified.map_err(|error| flaw(path, error))?;
    let (game, value) = (&verified.claim.game, verified.claim.value);
    // A position in which the mover connects at once is a leaf, so its proof lists no move.
    if first_move.is_none() && value == Value::Win && game.outcome().is_none() {
        first_move = game.position().winning_move(game.rules());
    }
    let row = Row {
        value: value.into(),
        r#move: first_move.map(|mv| mv.to_string()),
        plies: verified.plies,
        sha256: Some(loa_files::sha256(open()?).map_err(|error| flaw(path, error))?),
        ..Row::unsolved(0, game)
    };
    Ok(CheckedProof { verified, row })
}

/// Names the first column in which the `stored` row says other than its proof.
pub(crate) fn disagreement(proved: &Row, stored: &Row) -> Option<String> {
    let cells = |row: &Row| {
        [
            ("fen", row.fen.clone()),
            ("played", row.played.to_string()),
            ("rules", row.rules.clone()),
            ("value", row.value.to_string()),
            ("move", row.r#move.clone().unwrap_or_default()),
            ("plies", row.plies.map(|plies| plies.to_string()).unwrap_or_default()),
            ("sha256", row.sha256.clone().unwrap_or_default()),
        ]
    };
    for ((column, proved), (_, stored)) in cells(proved).into_iter().zip(cells(stored)) {
        if proved != stored {
            let (proved, stored) = (excerpt(&proved), excerpt(&stored));
            return Some(format!("its `{column}` is {proved}, but {SOLUTIONS} says {stored}"));
        }
    }
    None
}

fn flaw(path: &Path, problem: impl Display) -> Error {
    Error::failed(problem).within(path.display())
}
