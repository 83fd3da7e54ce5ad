//! The manifest of a solve's folder.

use std::{collections::BTreeMap, path::Path};

use loa_agents::{AgentFiles, AgentSpec, StoredAgent};
use loa_core::Game;
use loa_files::{Contents, Differences, Error, Result, Versions};
use loa_folders::{FolderKind, NamedAgent};
use serde::{Deserialize, Serialize};

use crate::solver::{NAME, Solver};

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

impl Manifest {
    pub(crate) fn new(solver: &Solver, games: &[Game]) -> Result<Self> {
        let line = |game: &Game| format!("{} {} {:?}\n", game.rules(), game.start(), game.moves());
        let lines: String = games.iter().map(line).collect();
        let solve = Question {
            positions: games.len(),
            positions_sha256: loa_files::sha256(lines.as_bytes()).map_err(Error::failed)?,
            solver: keys_of(&solver.spec),
        };
        Ok(Self { versions: Versions::default(), solve })
    }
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
