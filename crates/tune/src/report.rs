//! A tune's history as tables, charts and a page.

use std::{io, path::Path};

use loa_plot::{Font, IntervalChart, LineChart, Page, Panels, Provenance, Series, Table};

use crate::{state::Step, tuned::Tuned};

impl Tuned {
    /// A fit's rounds or SPSA's values, then the closing matches if there are any.
    pub fn tables(&self) -> Vec<Table> {
        let rounds = round_table(self);
        let mut tables = vec![if rounds.rows().is_empty() { value_table(self) } else { rounds }];
        if !self.matches().is_empty() {
            tables.push(match_table(self));
        }
        tables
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
        if self.state.steps.iter().any(|step| step.elo().is_some()) {
            page.chart("elo-by-round", elo_chart(self));
        }
        if !self.state.last().values.is_empty() {
            page.heading("Values").table(&value_table(self));
            page.chart(self.plan.method().vocabulary().values, overview(self));
        }
        let effect = match self.plan.is_reproducible() {
            true => "runs it again and compares",
            false => {
                "checks that its files agree. It is not reproducible, because an agent plays by \
                 the clock, on several threads or by code of its own"
            }
        };
        let (version, seed) = (&self.versions.program_version, self.plan.setup.seed);
        let settings = self.manifest_text();
        page.provenance(Provenance::of_folder(self.plan.noun(), version, seed, effect, &settings));
        page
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
    let method = tuned.plan.method();
    let rows = method.names().into_iter().enumerate().map(|(index, name)| {
        let given = |step: &Step| method.value_text(index, step.values[index]);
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
            step.elo().map_or(String::new(), |elo| format!("{elo:.0}")),
        ])
    });
    let elo = format!("Elo against {}", tuned.plan.round_opponent());
    Table::new(&["Round", "Positions", "Training loss", "Validation loss", &elo], 0, rows)
}

fn match_chart(tuned: &Tuned) -> IntervalChart {
    let noun = tuned.plan.noun();
    let mut chart = IntervalChart::new("The result's closing matches", "Elo of the result")
        .subtitle(format!("On openings that the {noun} never saw, with 95% intervals"))
        .reference(0.0);
    for closing in tuned.matches() {
        chart = chart.elo(&format!("against {}", closing.opponent()), closing.tally().elo());
    }
    chart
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
    let mut curve = Series::new("");
    for step in &tuned.state.steps {
        if let Some(elo) = step.elo() {
            curve = curve.point_within(step.number as f64, elo.value(), elo.low(), elo.high());
        }
    }
    LineChart::new("Strength by round", "Round", "Elo")
        .subtitle(format!("Against {}, with 95% intervals", tuned.plan.round_opponent()))
        .reference(0.0, "")
        .series(curve)
}

/// A panel for each parameter, or for each feature with its two weights.
fn overview(tuned: &Tuned) -> Panels {
    let (words, names) = (tuned.plan.method().vocabulary(), tuned.plan.method().names());
    let feature_of = |name: &str| name.strip_suffix("_mover").unwrap_or(name).to_owned();
    let mut features = Vec::new();
    for feature in names.iter().map(|name| feature_of(name)) {
        if !features.contains(&feature) {
            features.push(feature);
        }
    }
    let panel = |feature: &String| {
        let mut chart = LineChart::new(feature, words.step_axis, "");
        for (index, name) in names.iter().enumerate() {
            if feature_of(name) != *feature {
                continue;
            }
            let label = if name != feature {
                "its _mover weight"
            } else if words.values == "weights" {
                "a feature's weight"
            } else {
                ""
            };
            chart = chart.series(series(tuned, label, |step| Some(step.values[index])));
        }
        chart
    };
    Panels::new(&format!("How the {} moved", words.values), features.iter().map(panel))
        .subtitle("Each has its own scale")
}
