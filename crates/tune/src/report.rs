//! A tune's history as tables, charts and a page.

use std::{io, path::Path};

use loa_plot::{Font, IntervalChart, LineChart, Page, Panels, Series, Table};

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
        self.page().write(dir, font)
    }

    /// What [`write_report`](Self::write_report) writes.
    #[doc(hidden)]
    pub fn page(&self) -> Page {
        let (matches, rounds) = (match_table(self), round_table(self));
        let mut page = Page::new(self.name());
        page.set_caveats(&self.warnings());
        page.answer(&self.verdict()).caveats();
        if !matches.rows().is_empty() {
            page.heading("Result").table(&matches).chart("closing-matches", match_chart(self));
        }
        if !rounds.rows().is_empty() {
            page.heading("Rounds").table(&rounds).chart("loss", loss_chart(self));
        }
        if self.state.steps.iter().any(|step| step.training_policy_loss.is_some()) {
            page.chart("policy-loss", policy_loss_chart(self));
        }
        if self.state.steps.iter().any(|step| step.tally().is_some()) {
            page.chart("elo-by-round", elo_chart(self));
        }
        if !self.is_training() {
            page.heading("Values").table(&value_table(self));
            let what =
                if matches!(self.plan.method, Method::Fit(_)) { "weights" } else { "parameters" };
            page.chart(what, overview(self, what));
        }
        page.heading("Settings").text("To run it again and compare, in this folder:");
        page.code("loa reproduce .").code(&self.plan.to_toml());
        page
    }

    /// The opponent of each round's match.
    fn reference(&self) -> &str {
        match &self.plan.method {
            Method::Train(train) => &train.opponent,
            _ => self.plan.closing.baselines.first().map_or(START, |baseline| &baseline.name),
        }
    }
}

fn match_table(tuned: &Tuned) -> Table {
    let rows = tuned.matches().iter().map(|closing| {
        let tally = closing.tally();
        let (score, elo) = (tally.score().to_string(), format!("{:.0}", tally.elo()));
        vec![closing.opponent().to_owned(), tally.games().to_string(), score, elo]
    });
    Table::new(&["Against", "Games", "Score", "Elo"], 1, rows).dispensing_with(&["Score"])
}

fn value_table(tuned: &Tuned) -> Table {
    let rows = tuned.plan.names().into_iter().enumerate().map(|(index, name)| {
        let given = |step: &Step| match &tuned.plan.method {
            Method::Fit(_) | Method::Train(_) => step.values[index].to_string(),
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

fn policy_loss_chart(tuned: &Tuned) -> LineChart {
    LineChart::new("The policy's loss by round", "Round", "Cross-entropy (nats)")
        .subtitle("Against the moves that the search chose")
        .series(series(tuned, "training", |step| step.training_policy_loss))
        .series(series(tuned, "held-out games", |step| step.validation_policy_loss))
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

/// A panel for each parameter, or for each feature with its two weights.
fn overview(tuned: &Tuned, what: &str) -> Panels {
    let feature = |name: &str| name.strip_suffix("_mover").unwrap_or(name).to_owned();
    let in_order = tuned.plan.names();
    let mut names: Vec<_> = in_order.iter().cloned().enumerate().collect();
    let first_of = |name: &str| in_order.iter().position(|n| feature(n) == feature(name));
    names.sort_by_cached_key(|(_, name)| first_of(name));
    let unit = if tuned.plan.step_unit() == "round" { "Round" } else { "Pairs of games" };
    let chart_of = |group: &[(usize, String)]| {
        let chart = LineChart::new(&feature(&group[0].1), unit, "");
        group.iter().fold(chart, |chart, (index, name)| {
            let label = match name.ends_with("_mover") {
                true => "its _mover weight",
                false if what == "weights" => "a feature's weight",
                false => "",
            };
            chart.series(series(tuned, label, |step| Some(step.values[*index])))
        })
    };
    let panels = names.chunk_by(|a, b| feature(&a.1) == feature(&b.1)).map(chart_of);
    Panels::new(&format!("How the {what} moved"), panels).subtitle("Each has its own scale")
}
