//! A solve's folder: solutions.csv, the proofs, and the checkpoints of what is not yet solved.

use std::{
    collections::BTreeMap,
    fs::{self, File},
    io::{BufReader, Read},
    path::{Path, PathBuf},
    sync::OnceLock,
};

use loa_agents::{AgentFiles, AgentSpec, Limits, Registry, StoredAgent};
use loa_core::Game;
use loa_files::{Contents, Differences, Draft, Error, Folder, Result, Rows, Versions, refuse};
use loa_folders::{FolderKind, NamedAgent, OpenOptions, Request};
use serde::{Deserialize, Serialize};

use crate::{Checkpoint, Observer, Progress, Proof, Solution, Solver, solver::NAME, with_kinds};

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

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Manifest {
    #[serde(flatten)]
    versions: Versions,
    pub(crate) solve: Question,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Question {
    pub(crate) positions: usize,
    /// Of each game's rules, start and moves.
    positions_sha256: String,
    solver: BTreeMap<String, loa_agents::Value>,
}

fn keys_of(spec: &AgentSpec) -> BTreeMap<String, loa_agents::Value> {
    spec.settings().map(|(key, value)| (key.to_owned(), value.clone())).collect()
}

impl FolderKind for Manifest {
    const CONTENTS: Contents = Contents::Solve;

    fn noun(&self) -> &'static str {
        "solve"
    }

    fn versions(&self) -> &Versions {
        &self.versions
    }

    /// The solver's settings are those of the agent `solver`. Its revision is of no account here,
    /// since every answer rests on its proof.
    fn stored_agents(&self) -> Vec<NamedAgent> {
        let mut spec = AgentSpec::new(NAME);
        for (key, value) in &self.solve.solver {
            spec = spec.with(key, value.clone());
        }
        let stored = StoredAgent::from_parts(&spec, 0, AgentFiles::default());
        vec![NamedAgent { name: NAME.to_owned(), stored }]
    }

    fn set_stored_agents(&mut self, agents: Vec<StoredAgent>) {
        self.solve.solver = keys_of(&agents[0].spec());
    }

    fn obstacles_to(&self, new: &Self, _: &Path) -> Result<Differences> {
        Ok(Differences::between(&self.solve, &new.solve, &[]))
    }
}

/// A folder that positions are being solved into.
pub struct SolveFolder {
    folder: Folder,
    solver: Solver,
    rows: Rows<Row>,
}

impl SolveFolder {
    /// Claims `dir` for these games. With `fresh`, earlier results move aside.
    pub fn open(dir: &Path, fresh: bool, solver: &Solver, games: &[Game]) -> Result<Self> {
        let line = |game: &Game| format!("{} {} {:?}\n", game.rules(), game.start(), game.moves());
        let digest = loa_files::sha256(String::from_iter(games.iter().map(line)).as_bytes());
        let solve = Question {
            positions: games.len(),
            positions_sha256: digest.map_err(Error::failed)?,
            solver: keys_of(&solver.spec),
        };
        let registry = with_kinds(Registry::builtin());
        let agent = registry.prepare(&solver.spec, Path::new("")).map_err(Error::bad_input)?;
        let manifest = Manifest { versions: Versions::default(), solve };
        let request = Request { manifest, agents: vec![agent] };
        let options = OpenOptions { fresh, ..OpenOptions::default() };
        let opened = loa_folders::open(dir, request, &registry, options)?;
        let rows = read_rows(dir, games.len())?;
        opened.record()?;
        for name in [PROOFS, CHECKPOINTS] {
            loa_files::remove_drafts(&dir.join(name))?;
        }
        let mut stored = Solver::read(opened.agents[0].settings()).map_err(Error::bad_input)?;
        (stored.memory, stored.threads) = (solver.memory, solver.threads);
        Ok(Self { folder: opened.folder, solver: stored, rows })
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
        let solution = self.solver.solve(game, limits, &keeper);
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
