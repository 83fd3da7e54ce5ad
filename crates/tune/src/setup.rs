//! The settings that every method of learning has, as a manifest keeps them.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use loa_agents::{AgentEntry, AgentFiles, AgentSpec, PreparedAgent, Registry, Value};
use loa_core::{Position, Rules};
use loa_files::{Result, Setting, derive_seed, stored_forms};
use loa_runner::OpeningSource;
use serde::{Deserialize, Serialize};

use crate::keys::{Key, MOST_GAMES, list};

/// Rises whenever the same settings could give other results. A folder keeps the one it began with.
///
/// Revision 1 is that of releases 1 and 2. There a sampled move cuts a training's return off, stored
/// positions are read without their marks, and the history does not count nodes.
pub(crate) const METHOD_REVISION: u32 = 2;
pub(crate) const START: &str = "the starting point";
pub(crate) const WEIGHTS: &str = "weights";
pub(crate) const SEED: Key<u64> = Key::new("seed", 0..=i64::MAX as u64);
pub(crate) const CLOSING_GAMES: Key<u64> = Key::new("games", 2..=MOST_GAMES);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Setup {
    pub(crate) name: String,
    pub(crate) seed: u64,
    pub(crate) method_revision: u32,
    /// Whether the seed decides the agents' play. Releases 1 and 2 did not record it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) reproducible: Option<bool>,
    /// The changes to agents' files that the user chose to go on through.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) changed_files: Vec<String>,
    /// The revision of each agent kind that plays.
    pub(crate) revisions: BTreeMap<String, u32>,
    #[serde(with = "stored_forms::layout")]
    pub(crate) layout: Position,
    #[serde(with = "stored_forms::rules")]
    pub(crate) rules: Rules,
    /// Whether the seed shuffles a book.
    #[serde(default, rename = "shuffled", skip_serializing_if = "std::ops::Not::not")]
    pub(crate) is_shuffled: bool,
    pub(crate) openings: OpeningSource,
    /// The starting point.
    pub(crate) agent: AgentSpec,
    #[serde(default, skip_serializing_if = "AgentFiles::is_empty")]
    pub(crate) files: AgentFiles,
}

impl Setup {
    pub(crate) fn is_revision_1(&self) -> bool {
        self.method_revision == 1
    }

    pub(crate) fn seed_for(&self, purpose: &str, index: u64) -> u64 {
        derive_seed(self.seed, &["tune", purpose], index)
    }
}

/// The `[match]` table.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Closing {
    pub(crate) games: u64,
    /// The agent that the table names. Its method gives it its part in the matches.
    pub(crate) agent: AgentSpec,
    #[serde(default, skip_serializing_if = "AgentFiles::is_empty")]
    pub(crate) files: AgentFiles,
    pub(crate) baselines: Vec<Baseline>,
}

/// Other weights that a fit's result also meets.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Baseline {
    pub(crate) name: String,
    pub(crate) weights: Value,
}

/// Records that stand in for the first round's self-play. Their positions are kept in the folder.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Imported {
    pub(crate) sha256: String,
    /// The openings that they pass through, which no match may use.
    pub(crate) seen_openings: Vec<u64>,
}

/// What a method reads its settings from.
pub(crate) struct MethodSource<'a> {
    /// Its own table, such as `[fit]`.
    pub(crate) settings: &'a Setting,
    /// The `[match]` table, of which the caller reads `games`.
    pub(crate) matches: &'a Setting,
    pub(crate) agent: &'a PreparedAgent,
    pub(crate) registry: &'a Registry,
}

impl MethodSource<'_> {
    /// The files that `data` names.
    pub(crate) fn data(&self) -> Result<Vec<PathBuf>> {
        list(self.settings.open_table()?, "data").iter().map(Setting::path).collect()
    }
}

/// A method as its file gives it, with its reading of `[match]`.
pub(crate) struct MethodFile<M> {
    pub(crate) method: M,
    pub(crate) match_agent: PreparedAgent,
    pub(crate) baselines: Vec<Baseline>,
}

impl<M> MethodFile<M> {
    pub(crate) fn map<N>(self, wrap: impl FnOnce(M) -> N) -> MethodFile<N> {
        let Self { method, match_agent, baselines } = self;
        MethodFile { method: wrap(method), match_agent, baselines }
    }
}

pub(crate) fn read_agent(setting: &Setting, registry: &Registry) -> Result<PreparedAgent> {
    // Compatibility: release 1 took a tune's paths from the working directory.
    AgentEntry::read(setting, registry)?.single_or_found_in(Path::new(""), registry)
}
