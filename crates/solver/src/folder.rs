//! A solve's folder: solutions.csv, the proofs, and the checkpoints of what is not yet solved.

use std::{
    fs::{self, File},
    io::{self, BufReader, Read, Write},
    path::{Path, PathBuf},
    sync::OnceLock,
};

use loa_agents::{Limits, Registry};
use loa_core::Game;
use loa_files::{Draft, Error, Folder, Result, Rows};
use loa_folders::{OpenOptions, Request};

use crate::{
    audit::{check_proof, disagreement},
    checkpoint::Checkpoint,
    kinds::with_kinds,
    manifest::Manifest,
    observer::{Observer, Progress},
    solutions::{PROOFS, Row, proof_name, read_rows},
    solver::Solver,
};

const CHECKPOINTS: &str = "checkpoints";

/// A folder that positions are being solved into.
pub struct SolveFolder {
    folder: Folder,
    solver: Solver,
    rows: Rows<Row>,
    corrections: Vec<String>,
}

impl SolveFolder {
    /// Claims `dir` for these games. With `fresh`, earlier results move aside.
    pub fn open(dir: &Path, fresh: bool, solver: &Solver, games: &[Game]) -> Result<Self> {
        let registry = with_kinds(Registry::builtin());
        let agent = registry.prepare(&solver.spec, Path::new("")).map_err(Error::bad_input)?;
        let request = Request { manifest: Manifest::new(solver, games)?, agents: vec![agent] };
        let options = OpenOptions { fresh, ..OpenOptions::default() };
        let opened = loa_folders::open(dir, request, &registry, options)?;
        let rows = read_rows(dir, games.len()).map_err(Error::in_earlier_results)?;
        opened.record()?;
        for name in [PROOFS, CHECKPOINTS] {
            loa_files::remove_drafts(&dir.join(name))?;
        }
        let mut continued = Solver::read(opened.agents[0].settings()).map_err(Error::bad_input)?;
        continued.memory = solver.memory;
        continued.threads = solver.threads;
        Ok(Self { folder: opened.folder, solver: continued, rows, corrections: Vec::new() })
    }

    /// Where `fresh` put the earlier results.
    pub fn moved_aside(&self) -> Option<&Path> {
        self.folder.moved_aside()
    }

    /// What solutions.csv has said against its proofs, in the rows that have been asked for.
    pub fn corrections(&self) -> &[String] {
        &self.corrections
    }

    /// Gives what a position's stored proof says, or else solves it from its checkpoint and stores
    /// that.
    pub fn solve(
        &mut self,
        position: u64,
        game: &Game,
        limits: &Limits,
        progress: &dyn Observer,
    ) -> Result<Row> {
        let row = match self.stored_solution(position, game) {
            Some(row) => row,
            None => self.search(position, game, limits, progress)?,
        };
        self.rows.save_if_due()?;
        Ok(row)
    }

    /// Saves the rows that are not yet saved.
    pub fn finish(mut self) -> Result<()> {
        self.rows.save()
    }

    fn index_of(&self, position: u64) -> Result<usize, usize> {
        self.rows.all.binary_search_by_key(&position, |row| row.position)
    }

    fn proof_path(&self, position: u64) -> PathBuf {
        self.folder.path().join(proof_name(position))
    }

    /// The row of a position whose proof is there and holds. Anyone may have edited the table, so
    /// only its count of nodes is believed.
    fn stored_solution(&mut self, position: u64, game: &Game) -> Option<Row> {
        let index = self.index_of(position).ok()?;
        let path = self.proof_path(position);
        let checked = check_proof(&path, |file| file).ok()?;
        let proved = &checked.verified.claim.game;
        if (proved.start(), proved.moves(), proved.rules())
            != (game.start(), game.moves(), game.rules())
        {
            return None;
        }
        let stored = &mut self.rows.all[index];
        if stored.is_solved()
            && let Some(problem) = disagreement(&checked.row, stored)
        {
            self.corrections.push(format!("{}: {problem}", path.display()));
        }
        *stored = Row { position, nodes: stored.nodes, ..checked.row };
        Some(stored.clone())
    }

    fn search(
        &mut self,
        position: u64,
        game: &Game,
        limits: &Limits,
        progress: &dyn Observer,
    ) -> Result<Row> {
        let checkpoints = self.folder.path().join(CHECKPOINTS);
        let checkpoint = CheckpointFile {
            path: checkpoints.join(format!("{position}.bin")),
            progress,
            failure: OnceLock::new(),
        };
        let solution = self.solver.solve(game, limits, &checkpoint);
        let mut row = Row::new(position, game, &solution);
        let Ok(proof) = &solution.proof else {
            self.keep(row.clone());
            return checkpoint.failure.into_inner().map_or(Ok(row), Err);
        };

        let path = self.proof_path(position);
        let has_checkpoint = checkpoint.path.exists();
        let mut draft = filled_draft(&path, |file| proof.write(file))?;
        if has_checkpoint {
            // The checkpoint is about to go, so a proof that took long must survive a power cut.
            draft.sync()?;
        }
        draft.finish()?;
        let digest = File::open(&path).and_then(loa_files::sha256);
        row.sha256 = Some(digest.map_err(|error| Error::unreadable(&path, error))?);
        self.keep(row.clone());
        if has_checkpoint {
            self.rows.save()?;
            // A checkpoint that stays does no harm, and the folder goes only once it is empty.
            let _ = fs::remove_file(&checkpoint.path).and_then(|()| fs::remove_dir(checkpoints));
        }
        Ok(row)
    }

    fn keep(&mut self, row: Row) {
        match self.index_of(row.position) {
            // The row of a proof that has been lost says more than a search that has run out.
            Ok(index) if self.rows.all[index].is_solved() && !row.is_solved() => {}
            Ok(index) => self.rows.all[index] = row,
            Err(index) => self.rows.all.insert(index, row),
        }
    }
}

/// A new version of `path` that holds what `fill` writes. Its folder is made if need be.
fn filled_draft(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<Draft> {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder).map_err(|error| Error::unwritable(path, error))?;
    }
    let mut draft = Draft::of(path)?;
    draft.add(fill)?;
    Ok(draft)
}

/// Saves and restores one position's checkpoint, and passes its progress on.
struct CheckpointFile<'a> {
    path: PathBuf,
    progress: &'a dyn Observer,
    /// The first write that failed. The search goes on, since it may still finish.
    failure: OnceLock<Error>,
}

impl Observer for CheckpointFile<'_> {
    fn progress(&self, progress: Progress) {
        self.progress.progress(progress);
    }

    fn checkpoint(&self, checkpoint: &Checkpoint) {
        let draft = filled_draft(&self.path, |file| checkpoint.write(file));
        if let Err(error) = draft.and_then(Draft::finish) {
            self.failure.get_or_init(|| error);
        }
    }

    fn saved(&self) -> Option<Box<dyn Read>> {
        Some(Box::new(BufReader::new(File::open(&self.path).ok()?)))
    }
}
