//! A tune's history as tables, charts and a page.

use std::{io, path::Path};

use loa_plot::{Font, IntervalChart, LineChart, Page, Series, Table};

use crate::{
    Tuned,
    plan::{Method, START},
    state::Step,
};

impl Tuned {
    /// A fit's rounds or SPSA's values, then the closing matches if there are any.
    pub fn tables(&self) -> Vec<Table> {
        let progress = Some(round_table(self)).filter(|rounds| !rounds.rows().is_empty());
        let matches = Some(match_table(self)).filter(|matches| !matches.rows().is_empty());
        [progress.unwrap_or_else(|| value_table(self))].into_iter().chain(matches).collect()
    }

    /// Writes `charts/` and `report.html` in `dir`, and returns warnings about the font.
    pub fn write_report(&self, dir: &Path, font: &Font) -> io::Result<Vec<String>> {
        let (matches, rounds) = (match_table(self), round_table(self));
        let mut page = Page::new(self.name());
        page.set_caveats(&self.warnings());
        page.heading("Result").text(&self.verdict()).caveats();
        if !matches.rows().is_empty() {
            page.table(&matches).chart("closing-matches", match_chart(self));
        }
        if !rounds.rows().is_empty() {
            page.heading("Rounds").table(&rounds).chart("loss", loss_chart(self));
        }
        if self.state.steps.iter().any(|step| step.tally().is_some()) {
            page.chart("elo-by-round", elo_chart(self));
        }
        page.heading("Values").table(&value_table(self));
        for (name, chart) in path_charts(self) {
            page.chart(&format!("path-{name}"), chart);
        }
        page.heading("Settings").text("To run it again and compare, in this folder:");
        page.code("loa reproduce .").code(&self.plan.to_toml());
        page.write(dir, font)
    }

    /// The opponent of each round's match.
    fn reference(&self) -> &str {
        self.plan.closing.baselines.first().map_or(START, |baseline| &baseline.name)
    }
}

fn match_table(tuned: &Tuned) -> Table {
    let rows = tuned.matches().iter().map(|closing| {
        let tally = closing.tally();
        let (score, elo) = (tally.score().to_string(), format!("{:.0}", tally.elo()));
        vec![closing.opponent().to_owned(), tally.games().to_string(), score, elo]
    });
    Table::new(&["Against", "Games", "Score", "Elo"], 1, rows)
}

fn value_table(tuned: &Tuned) -> Table {
    let rows = tuned.plan.names().into_iter().enumerate().map(|(index, name)| {
        let given = |step: &Step| match &tuned.plan.method {
            Method::Fit(_) => step.values[index].to_string(),
            Method::Spsa(spsa) => spsa.parameters[index].value(step.values[index]).to_string(),
        };
        vec![name, given(&tuned.state.steps[0]), given(tuned.state.last())]
    });
    Table::new(&["Name", "Start", "Result"], 1, rows)
}

fn round_table(tuned: &Tuned) -> Table {
    let loss = |loss: Option<f64>| loss.map_or(String::new(), |loss| format!("{loss:.4}"));
    let rows = tuned.state.steps.iter().filter_map(|step| {
        Some(vec![
            step.number.to_string(),
            step.positions?.to_string(),
            loss(step.training_loss),
            loss(step.validation_loss),
            step.tally().map_or(String::new(), |tally| format!("{:.0}", tally.elo())),
        ])
    });
    let elo = format!("Elo against {}", tuned.reference());
    Table::new(&["Round", "Positions", "Training loss", "Validation loss", &elo], 0, rows)
}

fn match_chart(tuned: &Tuned) -> IntervalChart {
    let chart = IntervalChart::new("The result's closing matches", "Elo of the result")
        .subtitle("On openings that the tune never saw, with 95% intervals")
        .reference(0.0);
    tuned.matches().iter().fold(chart, |chart, closing| {
        chart.elo(&format!("against {}", closing.opponent()), closing.tally().elo())
    })
}

fn series(tuned: &Tuned, name: &str, value: impl Fn(&Step) -> Option<f64>) -> Series {
    Series::new(name)
        .points(tuned.state.steps.iter().filter_map(|s| Some((s.number as f64, value(s)?))))
}

fn loss_chart(tuned: &Tuned) -> LineChart {
    LineChart::new("Loss by round", "Round", "Cross-entropy (nats)")
        .subtitle("Each round has new games, so compare the two curves, not the rounds")
        .series(series(tuned, "training", |step| step.training_loss))
        .series(series(tuned, "held-out games", |step| step.validation_loss))
}

fn elo_chart(tuned: &Tuned) -> LineChart {
    let played =
        tuned.state.steps.iter().filter_map(|step| Some((step.number, step.tally()?.elo())));
    let curve = played.fold(Series::new(""), |curve, (round, elo)| {
        curve.point_within(round as f64, elo.value(), elo.low(), elo.high())
    });
    LineChart::new("Strength by round", "Round", "Elo")
        .subtitle(format!("Against {}, with 95% intervals", tuned.reference()))
        .reference(0.0, "")
        .series(curve)
}

/// A chart for each parameter, or for each feature with its two weights.
fn path_charts(tuned: &Tuned) -> Vec<(String, LineChart)> {
    let feature = |name: &str| name.strip_suffix("_mover").unwrap_or(name).to_owned();
    let in_order = tuned.plan.names();
    let mut names: Vec<_> = in_order.iter().cloned().enumerate().collect();
    let first_of = |name: &str| in_order.iter().position(|n| feature(n) == feature(name));
    names.sort_by_cached_key(|(_, name)| first_of(name));
    let unit = if tuned.plan.step_unit() == "round" { "Round" } else { "Pairs of games" };
    let chart_of = |group: &[(usize, String)]| {
        let title = if let [(_, name)] = group { name.clone() } else { feature(&group[0].1) };
        let chart =
            group.iter().fold(LineChart::new(&title, unit, "Value"), |chart, (index, name)| {
                let label = if group.len() > 1 { name } else { "" };
                chart.series(series(tuned, label, |step| Some(step.values[*index])))
            });
        (title, chart)
    };
    names.chunk_by(|a, b| feature(&a.1) == feature(&b.1)).map(chart_of).collect()
}
