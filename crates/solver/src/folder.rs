//! A solve's folder: solutions.csv, the proofs, and the checkpoints of what is not yet solved.

use std::{
    collections::BTreeMap,
    fs::{self, File},
    io::{BufReader, Read},
    path::{Path, PathBuf},
    sync::OnceLock,
};

use loa_agents::Limits;
use loa_core::Game;
use loa_files::{
    Contents, Differences, Draft, Error, Folder, MANIFEST, Result, Rows, Versions, refuse,
};
use serde::{Deserialize, Serialize};

use crate::{Checkpoint, Observer, Progress, Proof, Solution, Solver};

pub(crate) const SOLUTIONS: &str = "solutions.csv";
const PROOFS: &str = "proofs";
const CHECKPOINTS: &str = "checkpoints";

pub(crate) fn proof_name(position: u64) -> String {
    format!("{PROOFS}/{position}.proof.gz")
}

/// A row of solutions.csv.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Row {
    /// Its place in the input, from 1.
    pub position: u64,
    /// The position that was solved.
    pub fen: String,
    /// The plies that led to it, which count toward repetitions and the move limit.
    pub played: u64,
    /// The rules.
    pub rules: String,
    /// `win`, `loss`, `draw` or `unknown`, for the side to move.
    pub value: String,
    /// A move that secures a win or a draw.
    pub r#move: Option<String>,
    /// The most plies that the proof's winner needs.
    pub plies: Option<u32>,
    /// The nodes that it took.
    pub nodes: u64,
    /// Why the value is unknown.
    pub reason: Option<String>,
    /// Of the proof's file.
    pub sha256: Option<String>,
}

impl Row {
    /// Describes a solution.
    pub fn new(position: u64, game: &Game, solution: &Solution) -> Self {
        let proof = solution.proof.as_ref();
        Self {
            position,
            fen: game.position().short_fen(),
            played: game.moves().len() as u64,
            rules: game.rules().to_string(),
            value: proof.map_or("unknown".to_owned(), |proof| proof.value().to_string()),
            r#move: proof.ok().and_then(|proof| proof.move_in(game)).map(|mv| mv.to_string()),
            plies: proof.ok().and_then(Proof::plies),
            nodes: solution.nodes,
            reason: proof.err().map(ToString::to_string),
            sha256: None,
        }
    }

    /// Whether it has a value.
    pub fn is_solved(&self) -> bool {
        self.value != "unknown"
    }
}

/// The rows of a folder that was asked so many `positions`, in order, however they were saved.
pub(crate) fn read_rows(dir: &Path, positions: usize) -> Result<Rows<Row>> {
    let path = dir.join(SOLUTIONS);
    let mut rows = Rows::<Row>::read(&path)?;
    rows.all.sort_by_key(|row| row.position);
    let mut last = 0;
    for &Row { position, .. } in &rows.all {
        if position == last || position > positions as u64 {
            refuse!(
                "{} has a row too many for position {position}: there is one for each from 1 to {positions}",
                path.display()
            );
        }
        last = position;
    }
    Ok(rows)
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Manifest {
    #[serde(flatten)]
    versions: Versions,
    pub(crate) solve: Question,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Question {
    pub(crate) positions: usize,
    /// Of each game's rules, start and moves.
    positions_sha256: String,
    solver: BTreeMap<String, loa_agents::Value>,
}

/// A folder that positions are being solved into.
pub struct SolveFolder {
    folder: Folder,
    rows: Rows<Row>,
}

impl SolveFolder {
    /// Claims `dir` for these games. With `fresh`, earlier results move aside.
    pub fn open(dir: &Path, fresh: bool, solver: &Solver, games: &[Game]) -> Result<Self> {
        let line = |game: &Game| format!("{} {} {:?}\n", game.rules(), game.start(), game.moves());
        let digest = loa_files::sha256(String::from_iter(games.iter().map(line)).as_bytes());
        let keys = solver.spec.settings().map(|(key, value)| (key.to_owned(), value.clone()));
        let solve = Question {
            positions: games.len(),
            positions_sha256: digest.map_err(Error::failed)?,
            solver: keys.collect(),
        };
        let folder = Folder::claim(dir, fresh)?;
        if dir.join(MANIFEST).exists() {
            let mut old: Manifest = loa_files::read_manifest(dir, &Contents::Solve)
                .map_err(|error| error.with_remedy(loa_files::Remedy::StartOver))?;
            // A key that the solver has gained since only guides it, so the folder can go on.
            for (key, value) in &solve.solver {
                old.solve.solver.entry(key.clone()).or_insert_with(|| value.clone());
            }
            Differences::between(&old.solve, &solve, &[]).refuse_to_resume(
                dir,
                "solve",
                &Differences::default(),
                false,
            )?;
        } else {
            folder.write(
                MANIFEST,
                loa_files::to_toml(&Manifest { versions: Versions::default(), solve }),
            )?;
        }
        [PROOFS, CHECKPOINTS]
            .into_iter()
            .try_for_each(|name| loa_files::remove_drafts(&dir.join(name)))?;
        Ok(Self { rows: read_rows(dir, games.len())?, folder })
    }

    /// Where `fresh` put the earlier results.
    pub fn moved_aside(&self) -> Option<&Path> {
        self.folder.moved_aside()
    }

    fn place(&self, position: u64) -> Result<usize, usize> {
        self.rows.all.binary_search_by_key(&position, |row| row.position)
    }

    /// Gives a position's stored solution, or else solves it from its checkpoint and stores that.
    pub fn solve(
        &mut self,
        (position, game): (u64, &Game),
        solver: &Solver,
        limits: &Limits,
        progress: &dyn Observer,
    ) -> Result<Row> {
        let proof_path = self.folder.path().join(proof_name(position));
        let stored = self.place(position).ok().map(|index| &self.rows.all[index]);
        let digest = || File::open(&proof_path).and_then(loa_files::sha256);
        let solved = stored.filter(|row| row.is_solved());
        if let Some(row) = solved.filter(|row| row.sha256.is_some() && row.sha256 == digest().ok())
        {
            return Ok(row.clone());
        }
        let was_solved = solved.is_some();
        let path = self.folder.path().join(format!("{CHECKPOINTS}/{position}.bin"));
        let keeper = Keeper { path, progress, failure: OnceLock::new() };
        let solution = solver.solve(game, limits, &keeper);
        let mut row = Row::new(position, game, &solution);
        if let Ok(proof) = &solution.proof {
            // Its checkpoint is about to go, so a proof that took long must survive a power cut.
            write(&proof_path, keeper.path.exists(), |file| proof.write(file))?;
            row.sha256 = Some(digest().map_err(|error| Error::unreadable(&proof_path, error))?);
        }
        match self.place(position) {
            // What is left of a lost proof is worth more than no value.
            Ok(_) if was_solved && !row.is_solved() => {}
            Ok(index) => self.rows.all[index] = row.clone(),
            Err(index) => self.rows.all.insert(index, row.clone()),
        }
        if row.is_solved() && keeper.path.exists() {
            self.rows.save()?;
            // A checkpoint that stays does no harm, and the folder goes only once it is empty.
            let _ = fs::remove_file(&keeper.path)
                .and_then(|()| fs::remove_dir(self.folder.path().join(CHECKPOINTS)));
        }
        self.rows.save_if_due()?;
        keeper.failure.into_inner().filter(|_| !row.is_solved()).map_or(Ok(row), Err)
    }

    /// Saves the rows that are not yet saved.
    pub fn finish(mut self) -> Result<()> {
        self.rows.save()
    }
}

fn write(
    path: &Path,
    is_synced: bool,
    fill: impl FnOnce(&mut dyn std::io::Write) -> std::io::Result<()>,
) -> Result<()> {
    path.parent()
        .map_or(Ok(()), fs::create_dir_all)
        .map_err(|error| Error::unwritable(path, error))?;
    let mut draft = Draft::of(path)?;
    draft.add(fill)?;
    if is_synced {
        draft.sync()?;
    }
    draft.finish()
}

/// Keeps one position's checkpoint.
struct Keeper<'a> {
    path: PathBuf,
    progress: &'a dyn Observer,
    failure: OnceLock<Error>,
}

impl Observer for Keeper<'_> {
    fn progress(&self, progress: Progress) {
        self.progress.progress(progress);
    }

    fn checkpoint(&self, checkpoint: &Checkpoint) {
        if let Err(error) = write(&self.path, false, |file| checkpoint.write(file)) {
            self.failure.get_or_init(|| error);
        }
    }

    fn saved(&self) -> Option<Box<dyn Read>> {
        Some(Box::new(BufReader::new(File::open(&self.path).ok()?)))
    }
}
