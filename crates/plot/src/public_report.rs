//! The part of a report that users' programs may rely on.

use std::{
    io,
    ops::{Deref, DerefMut},
    path::Path,
};

use loa_stats::Sprt;

use crate::{Font, FullReport, Summary, Table, UnknownAnchor};

/// Standings, ratings and charts from a [`Summary`], and from what else is known of the run.
///
/// Facts about an agent that has no games are ignored.
#[derive(Clone, Debug)]
pub struct Report(FullReport);

impl Report {
    /// Rates the agents. Ratings average zero unless `anchor` names the agent that is zero.
    pub fn new(title: &str, summary: Summary, anchor: Option<&str>) -> Result<Self, UnknownAnchor> {
        FullReport::new(title, summary, anchor).map(Self)
    }

    /// Says that the run is a test of `agent`.
    pub fn set_sprt(&mut self, test: Sprt, agent: &str) {
        self.0.set_sprt(test, agent);
    }

    /// Writes `standings.csv`, `pairings.csv`, `openings.csv`, `charts/` and `report.html` in `dir`,
    /// and returns warnings about the font.
    pub fn write(&self, dir: &Path, font: &Font) -> io::Result<Vec<String>> {
        self.0.write(dir, font)
    }

    /// Each agent's results and rating, strongest first.
    pub fn standings(&self) -> Table {
        self.0.standings()
    }

    /// Each row's score against each column. None with more than 24 agents.
    pub fn crosstable(&self) -> Option<Table> {
        self.0.crosstable()
    }

    /// How the figures were reached, in sentences.
    pub fn notes(&self) -> Vec<String> {
        self.0.notes()
    }

    /// What may make the figures mislead, as clauses to follow `warning: `.
    pub fn warnings(&self) -> Vec<String> {
        self.0.warnings()
    }
}

// This workspace's other crates reach the rest of a report through these.
#[doc(hidden)]
impl Deref for Report {
    type Target = FullReport;

    fn deref(&self) -> &FullReport {
        &self.0
    }
}

#[doc(hidden)]
impl DerefMut for Report {
    fn deref_mut(&mut self) -> &mut FullReport {
        &mut self.0
    }
}
