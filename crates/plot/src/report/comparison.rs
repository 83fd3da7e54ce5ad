//! Several runs side by side.

use std::{io, path::Path};

use super::{Report, tables::percent};
use crate::{Font, IntervalChart, Page, Table, grouped, summary::Record};

/// Runs side by side, such as one experiment under several rules.
#[derive(Clone, Debug)]
pub struct Comparison {
    title: String,
    runs: Vec<Run>,
}

#[derive(Clone, Debug)]
struct Run {
    title: String,
    black: Record,
    mean_length: Option<f64>,
    standings: Table,
    warnings: Vec<String>,
}

impl Comparison {
    /// A comparison of no runs yet.
    pub fn new(title: &str) -> Self {
        Self { title: title.to_owned(), runs: Vec::new() }
    }

    /// Adds a run under `label`, if it has any games.
    pub fn add(&mut self, label: &str, report: &Report) {
        self.runs.extend((report.summary.games() > 0).then(|| Run {
            title: crate::draw::printable(label),
            black: report.summary.black,
            mean_length: report.summary.mean_length(),
            standings: report.standings(),
            warnings: report.warnings(),
        }));
    }

    /// Each run's draws, Black's score and length of game.
    pub fn table(&self) -> Table {
        let rows = self.runs.iter().map(|run| {
            vec![
                run.title.clone(),
                grouped(run.black.games()),
                percent(run.black.draws as f64 / run.black.games() as f64),
                run.black.tally.score().to_string(),
                run.mean_length.map(|plies| format!("{plies:.1}")).unwrap_or_default(),
            ]
        });
        Table::new(&["Run", "Games", "Draws", "Black's score", "Mean plies"], 1, rows)
    }

    /// Writes `charts/` and `report.html` in `dir`, and returns warnings about the font.
    pub fn write(&self, dir: &Path, font: &Font) -> io::Result<Vec<String>> {
        let mut black = IntervalChart::new("Black's score", "Score (a draw counts ½)")
            .subtitle("With 95% intervals.")
            .reference(0.5);
        let mut draws = IntervalChart::new("Draws", "Share of games");
        for run in &self.runs {
            black = black.score(&run.title, run.black.tally.score());
            draws = draws.share(&run.title, run.black.draws, run.black.games());
        }
        let mut page = Page::new(&self.title);
        page.text("Each run has a report of its own in its folder.");
        page.heading("Comparison").table(&self.table());
        page.chart("black-score", black).chart("draws", draws);
        for run in &self.runs {
            page.heading(&run.title).table(&run.standings);
            for warning in &run.warnings {
                page.warning(&super::notes::sentence(warning));
            }
        }
        page.write(dir, font)
    }
}
