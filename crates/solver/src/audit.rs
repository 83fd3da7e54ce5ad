//! Holding a solve's folder to its proofs. The checking itself is `loa_proof`'s.

use std::{fmt::Display, io::Read, path::Path};

use loa_files::{Contents, Error, Result, refuse};
use loa_proof::{Value, Verified};

use crate::{
    Row,
    folder::{Manifest, SOLUTIONS, proof_name, read_rows},
};

/// A proof's file, with what its folder says of it.
pub struct StoredProof {
    /// Where it is.
    pub path: std::path::PathBuf,
    row: Option<Row>,
}

impl StoredProof {
    /// The proofs of all that a solve's folder calls solved, or the one that `path` is.
    pub fn all_in(path: &Path) -> Result<Vec<Self>> {
        if path.is_file() {
            return Ok(vec![Self { path: path.to_owned(), row: None }]);
        }
        let manifest: Manifest = loa_files::read_manifest(path, &Contents::Solve)?;
        let rows =
            read_rows(path, manifest.solve.positions)?.all.into_iter().filter(Row::is_solved);
        let proofs = Vec::from_iter(
            rows.map(|row| Self { path: path.join(proof_name(row.position)), row: Some(row) }),
        );
        if proofs.is_empty() {
            refuse!("{} holds no proof: nothing there has been solved", path.display());
        }
        Ok(proofs)
    }

    /// Checks the proof, which it reads through `wrap`, and that it proves what its row says.
    pub fn verify<R: Read>(&self, wrap: impl FnOnce(std::fs::File) -> R) -> Result<Verified> {
        let flaw =
            |problem: &dyn Display| Error::failed(format!("{}: {problem}", self.path.display()));
        let open = || loa_files::open_file(&self.path, u64::MAX).map_err(|error| flaw(&error));
        let mut first_move = None;
        let verified = loa_proof::verify(wrap(open()?), |line, mv, _| {
            first_move = first_move.or((line.ply() == 0).then_some(mv));
        });
        let verified = verified.map_err(|error| flaw(&error))?;
        let Some(row) = &self.row else { return Ok(verified) };
        let (game, value) = (&verified.claim.game, verified.claim.value);
        let connecting = || {
            game.position()
                .winning_move(game.rules())
                .filter(|_| value == Value::Win && game.outcome().is_none())
        };
        let proved = [
            ("fen", Some(game.position().short_fen()), Some(row.fen.clone())),
            ("played", Some(game.moves().len().to_string()), Some(row.played.to_string())),
            ("rules", Some(game.rules().to_string()), Some(row.rules.clone())),
            ("value", Some(value.to_string()), Some(row.value.clone())),
            ("move", first_move.or_else(connecting).map(|mv| mv.to_string()), row.r#move.clone()),
            ("plies", verified.plies.map(|it| it.to_string()), row.plies.map(|it| it.to_string())),
            (
                "sha256",
                Some(loa_files::sha256(open()?).map_err(|error| flaw(&error))?),
                row.sha256.clone(),
            ),
        ];
        match proved.into_iter().find(|(_, proved, said)| proved != said) {
            Some((column, proved, said)) => {
                let [proved, said] =
                    [proved, said].map(|it| loa_files::excerpt(&it.unwrap_or_default()));
                Err(flaw(&format_args!("its `{column}` is {proved}, but {SOLUTIONS} says {said}")))
            }
            None => Ok(verified),
        }
    }
}
