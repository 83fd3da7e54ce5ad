//! The manifest of a folder of answers.

use std::path::Path;

use loa_agents::{Param, ParamType, StoredAgent};
use loa_core::Rules;
use loa_files::{Contents, Differences, Result, Versions, refuse, stored_forms};
use loa_folders::{FolderKind, NamedAgent};
use serde::{Deserialize, Serialize};

/// The folder's copy of its problems. Folders from release 2 have none.
pub(crate) const PROBLEMS: &str = "problems.epd";
const MOST_ANSWERS: usize = 5_000_000;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Manifest {
    #[serde(flatten)]
    pub(crate) versions: Versions,
    #[serde(rename = "problems")]
    pub(crate) plan: Plan,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Plan {
    /// That of the problems' file.
    pub(crate) name: String,
    pub(crate) count: usize,
    /// Of the problems, as the folder's copy spells them.
    pub(crate) sha256: String,
    #[serde(with = "stored_forms::rules")]
    pub(crate) rules: Rules,
    pub(crate) seed: u64,
    pub(crate) nodes: Vec<u64>,
    pub(crate) agents: Vec<NamedAgent>,
}

/// What one row of answers.csv answers.
#[derive(Clone, Copy)]
pub(crate) struct Question {
    /// The problem's place in the set.
    pub(crate) problem: usize,
    /// The agent's place in the plan.
    pub(crate) agent: usize,
    pub(crate) nodes: u64,
}

impl Plan {
    pub(crate) fn answers_per_problem(&self) -> usize {
        self.agents.len() * self.nodes.len()
    }

    pub(crate) fn answers_due(&self) -> usize {
        self.count.saturating_mul(self.answers_per_problem())
    }

    /// Rows go by problem, then agent, then nodes.
    pub(crate) fn question(&self, row: usize) -> Question {
        Question {
            problem: row / self.answers_per_problem(),
            agent: row % self.answers_per_problem() / self.nodes.len(),
            nodes: self.nodes[row % self.nodes.len()],
        }
    }
}

impl FolderKind for Manifest {
    const CONTENTS: Contents = Contents::Problems;

    fn noun(&self) -> &'static str {
        "set of answers"
    }

    fn versions(&self) -> &Versions {
        &self.versions
    }

    fn stored_agents(&self) -> Vec<NamedAgent> {
        self.plan.agents.clone()
    }

    fn set_stored_agents(&mut self, agents: Vec<StoredAgent>) {
        for (agent, stored) in self.plan.agents.iter_mut().zip(agents) {
            agent.stored = stored;
        }
    }

    fn check(&self) -> Result<()> {
        if let ParamType::Integer(range) = Param::nodes(None).accepts() {
            let is_allowed = |nodes: u64| i64::try_from(nodes).is_ok_and(|it| range.contains(&it));
            if let Some(nodes) = self.plan.nodes.iter().find(|&&nodes| !is_allowed(nodes)) {
                refuse!("nodes must be from {} to {}, not {nodes}", range.start(), range.end());
            }
        }
        if !(1..=MOST_ANSWERS).contains(&self.plan.answers_due()) {
            refuse!(
                "problems times agents times nodes must come to from 1 to {MOST_ANSWERS} answers"
            );
        }
        Ok(())
    }

    /// The set's file may have been renamed.
    fn obstacles_to(&self, new: &Self, _: &Path) -> Result<Differences> {
        Ok(Differences::between(&self.plan, &new.plan, &["name"]))
    }

    fn inherit(&mut self, stored: &Self) {
        self.plan.name.clone_from(&stored.plan.name);
    }
}
