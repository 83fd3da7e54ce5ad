//! Named values with their intervals, one to a row.

use loa_stats::{Elo, Score};
use plotters::style::RGBColor;

use super::{
    Estimate, MARGIN, WIDTH,
    axis::{Axis, Scale},
    is_drawable, legend, titled, widest, wrap_label,
};
use crate::draw::{Align, Canvas, Font, LEADING, MUTED, TextStyle, series_color};

const MIN_PLOT_WIDTH: f64 = 340.0;
const FIGURE_SIZE: f64 = 12.0;
const STRIPE: RGBColor = RGBColor(0xf5, 0xf5, 0xf5);
const BAR: RGBColor = RGBColor(0xb3, 0xd5, 0xe8);

/// Named values with their intervals, one to a row, with the figures printed beside them.
///
/// ```
/// use loa_plot::{Chart, Font, IntervalChart};
/// use loa_stats::Tally;
///
/// let chart = IntervalChart::new("What each feature is worth", "Elo without it")
///     .elo("mobility", Tally::from_pairs([30, 2, 50, 1, 17]).elo())
///     .reference(0.0);
/// assert!(Chart::from(chart).svg(&Font::default())?.contains("mobility"));
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct IntervalChart {
    title: String,
    subtitle: String,
    axis_label: String,
    scale: Scale,
    reference: Option<f64>,
    has_bars: bool,
    series_names: Vec<&'static str>,
    rows: Vec<Row>,
}

#[derive(Clone, Debug)]
struct Row {
    label: String,
    marks: Vec<Mark>,
}

#[derive(Clone, Debug)]
struct Mark {
    series: usize,
    estimate: Estimate,
    figures: String,
}

impl Mark {
    fn score(series: usize, score: Score) -> Self {
        let estimate = Estimate::within(score.value(), Some(score.low()), Some(score.high()));
        Self { series, estimate, figures: score.to_string() }
    }
}

impl IntervalChart {
    /// A chart with no rows yet.
    pub fn new(title: &str, axis_label: &str) -> Self {
        Self { title: title.to_owned(), axis_label: axis_label.to_owned(), ..Self::default() }
    }

    /// Sets the small print under the title.
    pub fn subtitle(self, subtitle: impl Into<String>) -> Self {
        Self { subtitle: subtitle.into(), ..self }
    }

    /// Adds a dashed line at `value`.
    pub fn reference(self, value: f64) -> Self {
        Self { reference: is_drawable(value).then_some(value), ..self }
    }

    /// Adds a row with `figures` printed beside it. An end that is `None` is drawn as open.
    pub fn row(
        self,
        label: &str,
        value: f64,
        (low, high): (Option<f64>, Option<f64>),
        figures: &str,
    ) -> Self {
        let estimate = Estimate::within(value, low, high);
        self.push(label, vec![Mark { series: 0, estimate, figures: figures.replace('-', "−") }])
    }

    /// Adds a row for an Elo difference or rating.
    pub fn elo(self, label: &str, elo: Elo) -> Self {
        self.row(label, elo.value(), (elo.low(), elo.high()), &format!("{elo:.0}"))
    }

    /// Adds a row for a score, and makes the axis run from 0% to 100%.
    pub fn score(self, label: &str, score: Score) -> Self {
        self.scores(label, &[Some(score)])
    }

    /// Adds a row with a score for each series that has one.
    pub(crate) fn scores(self, label: &str, scores: &[Option<Score>]) -> Self {
        let marks = scores.iter().enumerate().filter_map(|(i, &s)| Some(Mark::score(i, s?)));
        Self { scale: Scale::Share, ..self }.push(label, marks.collect())
    }

    /// Adds a bar for `count` out of `total`.
    pub(crate) fn share(self, label: &str, count: u64, total: u64) -> Self {
        let share = count as f64 / total as f64;
        let figures = format!("{} ({:.1}%)", crate::grouped(count), 100.0 * share);
        let mark = Mark { series: 0, estimate: Estimate::exact(share), figures };
        Self { scale: Scale::Share, ..self }.bars().push(label, vec![mark])
    }

    pub(crate) fn bars(self) -> Self {
        Self { has_bars: true, ..self }
    }

    pub(crate) fn series_names(self, names: &[&'static str]) -> Self {
        Self { series_names: names.to_vec(), ..self }
    }

    fn push(mut self, label: &str, mut marks: Vec<Mark>) -> Self {
        marks.retain(|mark| is_drawable(mark.estimate.value));
        self.rows.push(Row { label: label.to_owned(), marks });
        self
    }

    pub(super) fn draw<'a>(&self, font: &'a Font) -> Canvas<'a> {
        let marks = || self.rows.iter().flat_map(|row| &row.marks);
        let labels: Vec<_> = self.rows.iter().map(|row| wrap_label(font, &row.label)).collect();
        let figures =
            marks().map(|mark| font.width(&mark.figures, FIGURE_SIZE)).fold(0.0, f64::max);
        let left = (MARGIN + 14.0 + widest(font, &labels).max(20.0)).round();
        let beside = (figures + 18.0 + MARGIN).round();
        let width = WIDTH.max(left + MIN_PLOT_WIDTH + beside);
        let extent = marks().flat_map(|mark| mark.estimate.extent()).chain(self.reference);
        let mut axis = Axis::new(self.scale, extent);
        axis.span = [left, width - beside];

        let mut canvas = titled(font, width, &self.title, &self.subtitle);
        let top = canvas.height.round();
        let padding = if self.rows.len() > 8 { 8.0 } else { 18.0 };
        let mut edges = vec![top];
        for (index, (row, label)) in self.rows.iter().zip(&labels).enumerate() {
            let height = padding + LEADING * row.marks.len().max(label.len()).max(1) as f64;
            edges.push(edges[index] + height);
            if index % 2 == 1 && self.rows.len() > 2 {
                let margin = MARGIN / 2.0;
                canvas.rect((margin, edges[index]), (width - margin, edges[index + 1]), STRIPE);
            }
        }
        let bottom = edges[self.rows.len()].max(top + LEADING);
        axis.draw_below(&mut canvas, top, bottom, &self.axis_label);

        for ((row, label), edges) in self.rows.iter().zip(&labels).zip(edges.windows(2)) {
            let middle = edges[0].midpoint(edges[1]);
            canvas.lines(label, (left - 12.0, middle), TextStyle::new(Align::Right));
            for (place, mark) in row.marks.iter().enumerate() {
                let y = middle + LEADING * (place as f64 - (row.marks.len() - 1) as f64 / 2.0);
                self.draw_mark(&mut canvas, &axis, mark, y);
            }
        }
        if let Some(x) = self.reference.map(|value| axis.place(value)) {
            canvas.dashed((x, top), (x, bottom));
        }
        legend(&mut canvas, &self.series_names, left);
        canvas.height += MARGIN / 2.0;
        canvas
    }

    fn draw_mark(&self, canvas: &mut Canvas<'_>, axis: &Axis, mark: &Mark, y: f64) {
        let (x, color) = (axis.place(mark.estimate.value), series_color(mark.series));
        if self.has_bars {
            let fill = if mark.estimate.ends.is_some() { BAR } else { color };
            canvas.rect((axis.place(0.0), y - 9.0), (x, y + 9.0), fill);
        }
        if let Some(ends) = mark.estimate.ends {
            canvas.whisker(ends.map(|end| ((axis.place(end), y), end.is_finite())), color);
            canvas.marker((x, y), mark.series);
        }
        let style = TextStyle { size: FIGURE_SIZE, color: MUTED, align: Align::Right };
        canvas.text(&mark.figures, (canvas.width - MARGIN, y), style);
    }
}
