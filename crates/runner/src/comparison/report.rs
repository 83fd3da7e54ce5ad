//! A comparison's tables, charts and page.

use std::{
    io,
    path::{Path, PathBuf},
};

use loa_files::write_atomically;
use loa_plot::{Font, IntervalChart, Page, Table};
use loa_records::{Termination, push_cell};
use loa_stats::Difference;

use super::summary::{Measures, VariantSummary, layout_name, summarize};
use crate::{Error, Result};

const FIRST_PLAYER: &str = "first player's score";
/// The page has a chart for each of at most this many agents.
const MOST_CHARTS: usize = 12;
const METHOD: &str = "Each variant is set against the first. Where both played the same openings the \
    difference is paired, opening by opening, so its interval is narrower than the two scores' own \
    suggest. The intervals are not widened for how many there are: expect one in twenty to miss.";

/// The variants of a comparison, and how each differs from the first.
#[derive(Clone, Debug)]
pub struct ComparisonReport {
    variants: Vec<VariantSummary>,
    measures: Vec<Measures>,
    contrasts: Vec<Contrast>,
}

#[derive(Clone, Debug)]
struct Contrast {
    variant: usize,
    /// The `measure` column, and the agent if it is one's score.
    measure: &'static str,
    agent: Option<String>,
    difference: Difference,
}

impl Contrast {
    fn subject(&self) -> String {
        match (&self.agent, self.measure) {
            (Some(agent), _) => format!("score of {agent}"),
            (None, "draws") => "share of draws".to_owned(),
            (None, _) => FIRST_PLAYER.to_owned(),
        }
    }

    fn text(&self) -> String {
        let Difference { value, low, high, .. } = self.difference;
        format!("{:+.1} [{:+.1}, {:+.1}]", 100.0 * value, 100.0 * low, 100.0 * high)
    }

    /// How far its interval stays from zero.
    fn clearance(&self) -> f64 {
        self.difference.low.max(-self.difference.high)
    }
}

impl ComparisonReport {
    /// Sums up these runs' folders, finished or not.
    pub fn read(runs: &[PathBuf]) -> Result<Self> {
        let (variants, measures): (Vec<_>, Vec<Measures>) =
            runs.iter().map(|dir| summarize(dir)).collect::<Result<_>>()?;
        let mut contrasts = Vec::new();
        for (variant, ours) in measures.iter().enumerate().skip(1) {
            let first = &measures[0];
            let overall = [
                ("first_player_score", &ours.first_player, &first.first_player),
                ("draws", &ours.draws, &first.draws),
            ];
            let agents = ours.agents.iter().filter_map(|(name, scores, _)| {
                Some((
                    "agent_score",
                    Some(name),
                    scores,
                    &first.agents.iter().find(|it| it.0 == *name)?.1,
                ))
            });
            let all = overall
                .into_iter()
                .map(|(measure, ours, first)| (measure, None, ours, first))
                .chain(agents);
            contrasts.extend(all.filter_map(|(measure, agent, ours, first)| {
                Some(Contrast {
                    variant,
                    measure,
                    agent: agent.cloned(),
                    difference: ours.less(first)?,
                })
            }));
        }
        Ok(Self { variants, measures, contrasts })
    }

    /// Writes `comparison.csv`, `differences.csv`, `charts/` and `report.html` in `dir`, and returns
    /// warnings about the font.
    pub fn write(&self, dir: &Path, font: &Font) -> Result<Vec<String>> {
        self.write_tables(dir)?;
        self.page().write(dir, font).map_err(Error::failed)
    }

    /// What sets a variant apart from the others.
    fn label(&self, index: usize) -> String {
        let VariantSummary { rules, layout, .. } = &self.variants[index];
        let differ = |is_same: &dyn Fn(&VariantSummary) -> bool| !self.variants.iter().all(is_same);
        match (differ(&|it| it.layout == *layout), differ(&|it| it.rules == *rules)) {
            (true, true) => format!("{} {rules}", layout_name(layout)),
            (true, false) => layout_name(layout),
            (false, _) => rules.to_string(),
        }
    }

    /// The clearest difference from the first variant, in a sentence.
    pub fn verdict(&self) -> String {
        let clear = self.contrasts.iter().filter(|it| it.clearance() > 0.0);
        let Some(best) = clear.clone().max_by(|a, b| a.clearance().total_cmp(&b.clearance()))
        else {
            return "No variant is shown to differ from the first, in any score or in its draws."
                .to_owned();
        };
        format!(
            "Of {} differences from {}, the games show {}. The clearest is under {}, where the {} changes by {} percentage points.",
            self.contrasts.len(),
            self.label(0),
            clear.count(),
            self.label(best.variant),
            best.subject(),
            best.text()
        )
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
                format!("{:.1}%", 100.0 * variant.draws as f64 / variant.games.max(1) as f64),
                format!("{:.1}", variant.mean_plies),
            ]
        });
        let contrasts = self.contrasts.iter().map(|it| {
            vec![
                self.label(it.variant),
                it.subject(),
                it.text(),
                it.difference.shared_openings.to_string(),
            ]
        });
        [
            Table::new(
                &["Variant", "Endings", "Games", "First player", "Draws", "Plies"],
                2,
                variants,
            )
            .dispensing_with(&["Endings", "Games"]),
            Table::new(
                &["Variant", "Figure", "Difference (points of %)", "Shared openings"],
                2,
                contrasts,
            )
            .dispensing_with(&["Shared openings"]),
        ]
    }

    /// What [`write`](Self::write) makes `report.html` and `charts/` from.
    #[doc(hidden)]
    pub fn page(&self) -> Page {
        let ([variants, differences], mut page) =
            (self.tables(), Page::new("A comparison of variants"));
        page.answer(&self.verdict()).set_caveats(&self.caveats());
        let chart = IntervalChart::new("The first player's score", "Score")
            .subtitle("Over all pairings, with 95% intervals");
        let rows = self.variants.iter().enumerate();
        let chart =
            rows.fold(chart, |chart, (index, it)| chart.score(&self.label(index), it.first_player));
        page.heading("Variants").table(&variants).caveats().chart("first-player", chart);
        let agents = self.measures.first().map_or(&[][..], |first| &first.agents);
        // Of two agents, one's score says all.
        for (number, (name, ..)) in
            (1..).zip(agents).take(if agents.len() == 2 { 1 } else { MOST_CHARTS })
        {
            let scores = self.measures.iter().enumerate().filter_map(|(index, it)| {
                Some((index, it.agents.iter().find(|it| it.0 == *name)?.2))
            });
            let chart = IntervalChart::new(&format!("The score of {name}"), "Score")
                .subtitle("Against all opponents, with 95% intervals");
            page.chart(
                &format!("agent-{number}"),
                scores.fold(chart, |chart, (index, score)| chart.score(&self.label(index), score)),
            );
        }
        if !self.contrasts.is_empty() {
            let chart =
                IntervalChart::new("The change in the first player's score", "Percentage points")
                    .subtitle(format!("From {}, with 95% intervals", self.label(0)))
                    .reference(0.0);
            let chart = self.contrasts.iter().filter(|it| it.subject() == FIRST_PLAYER).fold(
                chart,
                |chart, it| {
                    let Difference { value, low, high, .. } = it.difference;
                    chart.row(
                        &self.label(it.variant),
                        100.0 * value,
                        (Some(100.0 * low), Some(100.0 * high)),
                        &it.text(),
                    )
                },
            );
            page.heading("Differences")
                .text(METHOD)
                .chart("differences", chart)
                .table(&differences)
                .caveats();
        }
        page.text("Each variant's folder has a report of its own.");
        page
    }

    fn write_tables(&self, dir: &Path) -> Result<()> {
        let columns =
            "rules games first_player_score score_low score_high draws mean_plies".split(' ');
        let header =
            columns.chain(Termination::ALL.iter().map(|ending| ending.name())).chain(["layout"]);
        let rows = self.variants.iter().map(|it| {
            let mut row = vec![it.rules.to_string(), it.games.to_string()];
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
            row.into_iter().chain([layout_name(&it.layout)]).collect()
        });
        write_csv(&dir.join("comparison.csv"), header, rows).map_err(Error::failed)?;
        let header =
            "rules layout measure agent difference difference_low difference_high shared_openings"
                .split(' ');
        let rows = self.contrasts.iter().map(|Contrast { variant, measure, agent, difference }| {
            let (variant, Difference { value, low, high, shared_openings }) =
                (&self.variants[*variant], difference);
            let mut row = vec![
                variant.rules.to_string(),
                layout_name(&variant.layout),
                (*measure).to_owned(),
                agent.clone().unwrap_or_default(),
            ];
            row.extend([value, low, high].map(|figure| format!("{figure:.4}")));
            row.into_iter().chain([shared_openings.to_string()]).collect()
        });
        write_csv(&dir.join("differences.csv"), header, rows).map_err(Error::failed)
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
