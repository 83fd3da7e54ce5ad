//! A comparison's tables, charts and page.

use std::{
    io,
    path::{Path, PathBuf},
};

use loa_files::write_atomically;
use loa_plot::{Font, IntervalChart, MatchedResults, Page, Table};
use loa_records::{Termination, push_cell};
use loa_stats::Difference;

use super::{
    contrast::{Contrast, percent},
    summary::{Figure, VariantSummary, layout_name, summarize},
};
use crate::{Error, Manifest, Result, report};

/// The page has a chart for each of at most this many agents.
const MOST_CHARTS: usize = 12;
const METHOD: &str = "Each variant is set against the first. Where both played the same openings the \
    difference is paired, opening by opening, and its interval is never wider than the two scores' own \
    imply. The intervals are not widened for how many there are: expect one in twenty to miss.";

/// The variants of a comparison, and how each differs from the first.
#[derive(Clone, Debug)]
pub struct ComparisonReport {
    pub(super) variants: Vec<VariantSummary>,
    /// In order of variant.
    pub(super) contrasts: Vec<Contrast>,
    matched: MatchedResults,
}

impl ComparisonReport {
    /// Sums up these runs' folders, finished or not.
    pub fn read(runs: &[PathBuf]) -> Result<Self> {
        let variants = runs.iter().map(|dir| summarize(dir)).collect::<Result<Vec<_>>>()?;
        let mut matched = MatchedResults::default();
        for variant in &variants {
            matched.add_those_of(&variant.matched, &variant.page);
        }
        Ok(Self { contrasts: Contrast::all_of(&variants), variants, matched })
    }

    /// The win rates on every board, if agents met only at equal limits.
    pub fn matched(&self) -> &MatchedResults {
        &self.matched
    }

    /// Writes `comparison.csv`, `differences.csv`, `charts/` and `report.html` in `dir`, and returns
    /// warnings about the font.
    pub fn write(&self, dir: &Path, font: &Font) -> Result<Vec<String>> {
        self.write_tables(dir)?;
        self.page().write(dir, font).map_err(Error::failed)
    }

    /// What sets a variant apart from the others.
    pub(super) fn label(&self, index: usize) -> String {
        let Manifest { rules, layout, .. } = &self.variants[index].manifest;
        let differ = |is_same: &dyn Fn(&Manifest) -> bool| !self.manifests().all(is_same);
        match (differ(&|it| it.layout == *layout), differ(&|it| it.rules == *rules)) {
            (true, true) => format!("{} {rules}", layout_name(layout)),
            (true, false) => layout_name(layout),
            (false, _) => rules.to_string(),
        }
    }

    fn manifests(&self) -> impl Iterator<Item = &Manifest> {
        self.variants.iter().map(|variant| &variant.manifest)
    }

    /// What weakens the figures, as clauses.
    pub fn caveats(&self) -> Vec<String> {
        let of_variant = |(index, variant): (usize, &VariantSummary)| {
            Vec::from_iter(
                variant
                    .caveats
                    .iter()
                    .map(|caveat| format!("under {}, {caveat}", self.label(index))),
            )
        };
        self.variants.iter().enumerate().flat_map(of_variant).collect()
    }

    /// The variants side by side, then their differences from the first.
    pub fn tables(&self) -> [Table; 2] {
        let variants = self.variants.iter().enumerate().map(|(index, variant)| {
            let endings =
                Vec::from_iter(variant.endings.iter().map(|(how, count)| format!("{how} {count}")));
            vec![
                self.label(index),
                endings.join(", "),
                variant.games.to_string(),
                variant.first_player.to_string(),
                percent(variant.draws as f64 / variant.games.max(1) as f64),
                format!("{:.1}", variant.mean_plies),
            ]
        });
        let contrasts = self.contrasts.iter().map(|it| {
            vec![
                self.label(it.variant),
                it.subject(),
                it.text(),
                it.shared_openings.to_string(),
                it.difference.differing_openings.to_string(),
            ]
        });
        let page_of = |variant: usize| Some(self.variants[variant].page.clone());
        [
            Table::new(
                &["Variant", "Endings", "Games", "First player", "Draws", "Plies"],
                2,
                variants,
            )
            .linking(0, (0..self.variants.len()).map(page_of))
            .dispensing_with(&["Endings", "Games"]),
            Table::new(
                &["Variant", "Figure", "Difference (points of %)", "Shared openings", "Differing"],
                2,
                contrasts,
            )
            .linking(0, self.contrasts.iter().map(|it| page_of(it.variant)))
            .dispensing_with(&["Differing", "Shared openings"]),
        ]
    }

    /// What [`write`](Self::write) makes `report.html` and `charts/` from.
    pub fn page(&self) -> Page {
        let ([variants, differences], mut page) = (self.tables(), Page::new(&self.title()));
        page.set_caveats(&self.caveats());
        if self.matched.is_empty() {
            for paragraph in self.answer() {
                page.answer(&paragraph);
            }
        }
        self.matched.add_to(&mut page);
        page.heading("Variants")
            .text(
                "A variant's name leads to its own report, which has its standings and its games.",
            )
            .table(&variants)
            .caveats();
        let chart = self.chart_of(&Figure::FirstPlayer, "The first player's score");
        page.chart("first-player", chart.subtitle("Over all pairings, with 95% intervals"));
        // In a matched run, that section's chart has every agent on every board.
        if self.matched.is_empty() {
            self.add_agents(&mut page);
        }
        if !self.contrasts.is_empty() {
            page.heading("Differences")
                .text(METHOD)
                .chart("differences", self.chart_of_differences())
                .table(&differences)
                .caveats();
        }
        if let Some(first) = self.manifests().next() {
            let settings = report::settings_of(self.manifests());
            page.provenance(report::provenance("comparison", first, &settings));
        }
        page
    }

    /// The experiment's name, which each variant's has in front of its own.
    fn title(&self) -> String {
        match self.manifests().next().and_then(|first| first.name.rsplit_once(" (")) {
            Some((name, _)) => format!("{name}: a comparison of variants"),
            None => "A comparison of variants".to_owned(),
        }
    }

    fn add_agents(&self, page: &mut Page) {
        let Some(first) = self.manifests().next().filter(|first| !first.is_self_play()) else {
            return;
        };
        // Of two agents, one's score says all.
        let most = if first.agents.len() == 2 { 1 } else { MOST_CHARTS };
        for (number, agent) in (1..).zip(&first.agents).take(most) {
            let title = format!("The score of {}", agent.name);
            let chart = self.chart_of(&Figure::Agent(agent.name.clone()), &title);
            page.chart(
                &format!("agent-{number}"),
                chart.subtitle("Against all opponents, with 95% intervals"),
            );
        }
    }

    fn chart_of(&self, figure: &Figure, title: &str) -> IntervalChart {
        let mut chart = IntervalChart::new(title, "Score");
        for (index, variant) in self.variants.iter().enumerate() {
            if let Some(scores) = variant.figure(figure) {
                chart = chart.score(&self.label(index), scores.score());
            }
        }
        chart
    }

    fn chart_of_differences(&self) -> IntervalChart {
        let mut chart =
            IntervalChart::new("The change in the first player's score", "Percentage points")
                .subtitle(format!("From {}, with 95% intervals", self.label(0)))
                .reference(0.0);
        for it in self.contrasts.iter().filter(|it| it.figure == Figure::FirstPlayer) {
            let Difference { value, low, high, .. } = it.difference;
            let ends = (Some(100.0 * low), Some(100.0 * high));
            chart = chart.row(&self.label(it.variant), 100.0 * value, ends, &it.text());
        }
        chart
    }

    /// Writes only the tables.
    pub fn write_tables(&self, dir: &Path) -> Result<()> {
        self.matched.write_csv(dir).map_err(Error::failed)?;
        let columns =
            "rules games first_player_score score_low score_high draws mean_plies".split(' ');
        let header =
            columns.chain(Termination::ALL.iter().map(|ending| ending.name())).chain(["layout"]);
        let rows = self.variants.iter().map(|it| {
            let mut row = vec![it.manifest.rules.to_string(), it.games.to_string()];
            row.extend(
                [it.first_player.value(), it.first_player.low(), it.first_player.high()]
                    .map(|score| format!("{score:.4}")),
            );
            row.extend([it.draws.to_string(), format!("{:.2}", it.mean_plies)]);
            row.extend(
                Termination::ALL
                    .iter()
                    .map(|ending| it.endings.get(ending).unwrap_or(&0).to_string()),
            );
            row.into_iter().chain([layout_name(&it.manifest.layout)]).collect()
        });
        write_csv(&dir.join("comparison.csv"), header, rows).map_err(Error::failed)?;
        let header = "rules layout measure agent difference difference_low difference_high \
                      shared_openings differing_openings";
        let rows = self.contrasts.iter().map(|it| {
            let Manifest { rules, layout, .. } = &self.variants[it.variant].manifest;
            let Difference { value, low, high, differing_openings, .. } = it.difference;
            let mut row = vec![rules.to_string(), layout_name(layout)];
            row.extend(it.cells().map(String::from));
            row.extend([value, low, high].map(|figure| format!("{figure:.4}")));
            row.extend([it.shared_openings.to_string(), differing_openings.to_string()]);
            row
        });
        write_csv(&dir.join("differences.csv"), header.split(' '), rows).map_err(Error::failed)
    }
}

fn write_csv<'a>(
    path: &Path,
    header: impl Iterator<Item = &'a str>,
    rows: impl Iterator<Item = Vec<String>>,
) -> io::Result<()> {
    let mut text = Vec::new();
    for row in std::iter::once(Vec::from_iter(header.map(String::from))).chain(rows) {
        for cell in row {
            // A negative number is no formula.
            match cell.parse().is_ok_and(f64::is_finite) {
                true => text.extend(cell.bytes()),
                false => push_cell(&mut text, &cell),
            }
            text.push(b',');
        }
        text.pop();
        text.push(b'\n');
    }
    Ok(write_atomically(path, &text)?)
}
