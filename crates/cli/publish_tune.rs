//! From a tune's history to its charts and report, on disk and in the terminal.

use std::path::Path;

use anyhow::{Context, Result};
use loa_plot::{Font, IntervalChart, LineChart, Page, Series, Table};
use loa_tune::{Step, Tuned};

use crate::{
    output::{note, outln},
    publish::lay_out,
};

/// Writes the report on the tune in `dir` into `out`, and prints its results.
pub(crate) fn publish_tune(tuned: &Tuned, dir: &Path, out: &Path, font: &Font) -> Result<()> {
    let (matches, values, rounds) = (match_table(tuned), value_table(tuned), round_table(tuned));
    let mut page = Page::new(tuned.name());
    page.heading("Result").text(&tuned.verdict());
    for warning in tuned.warnings() {
        page.warning(&warning);
    }
    if !matches.rows().is_empty() {
        page.table(&matches).chart("closing-matches", match_chart(tuned));
    }
    if !rounds.rows().is_empty() {
        page.heading("Rounds").table(&rounds).chart("loss", loss_chart(tuned));
    }
    if tuned.steps().iter().any(|step| step.tally().is_some()) {
        page.chart("elo-by-round", elo_chart(tuned));
    }
    page.heading("Values").table(&values);
    for (name, chart) in path_charts(tuned) {
        page.chart(&format!("path-{name}"), chart);
    }
    page.heading("Settings").text("To run it again and compare, in this folder:");
    page.code("loa reproduce .").code(&tuned.settings());
    let font_warnings =
        page.write(out, font).with_context(|| format!("cannot write to {}", out.display()))?;
    for warning in tuned.warnings().into_iter().chain(font_warnings) {
        note!("warning: {warning}");
    }

    outln!("{}\n", lay_out(if rounds.rows().is_empty() { &values } else { &rounds }))?;
    if !matches.rows().is_empty() {
        outln!("{}\n", lay_out(&matches))?;
    }
    outln!("{}\n", tuned.verdict())?;
    if !matches.rows().is_empty() {
        outln!("Result   {}", dir.join(tuned.file_name()).display())?;
        outln!("History  {}", dir.join("history.csv").display())?;
    }
    outln!("Charts   {}", out.join("charts").display())?;
    Ok(outln!("Report   {}", out.join("report.html").display())?)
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
    let ends = [tuned.steps().first(), tuned.steps().last()].map(|end| Some(tuned.values_at(end?)));
    let rows = tuned.names().into_iter().enumerate().map(|(index, name)| {
        let values = ends.iter().flatten().map(|values| values[index].clone());
        [name].into_iter().chain(values).collect()
    });
    Table::new(&["Name", "Start", "Result"], 1, rows)
}

fn round_table(tuned: &Tuned) -> Table {
    let loss = |loss: Option<f64>| loss.map_or(String::new(), |loss| format!("{loss:.4}"));
    let rows = tuned.steps().iter().filter_map(|step| {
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
        .points(tuned.steps().iter().filter_map(|s| Some((s.number as f64, value(s)?))))
}

fn loss_chart(tuned: &Tuned) -> LineChart {
    LineChart::new("Loss by round", "Round", "Cross-entropy (nats)")
        .subtitle("Each round has new games, so compare the two curves, not the rounds")
        .series(series(tuned, "training", |step| step.training_loss))
        .series(series(tuned, "held-out games", |step| step.validation_loss))
}

fn elo_chart(tuned: &Tuned) -> LineChart {
    let played = tuned.steps().iter().filter_map(|step| Some((step.number, step.tally()?.elo())));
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
    let in_order = tuned.names();
    let mut names: Vec<_> = in_order.iter().cloned().enumerate().collect();
    let first_of = |name: &str| in_order.iter().position(|n| feature(n) == feature(name));
    names.sort_by_cached_key(|(_, name)| first_of(name));
    let unit = if tuned.step_unit() == "round" { "Round" } else { "Pairs of games" };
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
