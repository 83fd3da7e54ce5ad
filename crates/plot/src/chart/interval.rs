//! Named values with their intervals, one to a row.

use loa_stats::{Elo, Score};
use plotters::{
    prelude::Rectangle,
    style::{Color as _, RGBColor, text_anchor::HPos},
};

use super::{
    Estimate, Heading, LABEL_LINES,
    axis::{Axis, Scale},
    is_drawable, legend,
    plot::{Frame, Pen, Plot},
    wrap_labels,
};
use crate::draw::{Drawn, INK, LEADING, MUTED, Medium, SMALL, Sheet, TEXT};

/// A screen's chart grows to leave its plot this much.
const MIN_PLOT_WIDTH: f64 = 340.0;
/// A column cannot grow, so a paper's chart gives up its figures to leave this much.
const MIN_PLOT_WIDTH_ON_PAPER: f64 = 180.0;
/// Half of `100%`, which is centred on the end of the axis.
const OVERHANG: f64 = 18.0;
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
    pub(super) heading: Heading,
    axis_label: String,
    scale: Scale,
    reference: Option<f64>,
    has_bars: bool,
    series_names: Vec<String>,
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
        Self { heading: Heading::new(title), axis_label: axis_label.to_owned(), ..Self::default() }
    }

    /// Sets the small print under the title.
    pub fn subtitle(mut self, subtitle: impl Into<String>) -> Self {
        self.heading.subtitle = subtitle.into();
        self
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

    pub(crate) fn series_names(self, names: impl IntoIterator<Item: Into<String>>) -> Self {
        Self { series_names: names.into_iter().map(Into::into).collect(), ..self }
    }

    fn push(mut self, label: &str, mut marks: Vec<Mark>) -> Self {
        marks.retain(|mark| is_drawable(mark.estimate.value));
        self.rows.push(Row { label: label.to_owned(), marks });
        self
    }

    fn marks(&self) -> impl Iterator<Item = &Mark> {
        self.rows.iter().flat_map(|row| &row.marks)
    }

    pub(super) fn draw(&self, sheet: &mut Sheet<'_>) -> Drawn {
        let margin = sheet.margin();
        // A phone has no room for a name, a plot and figures abreast, so the name goes above.
        let is_stacked = sheet.medium == Medium::Phone;
        let names = self.rows.iter().map(|row| &row.label);
        let (labels, left) = if is_stacked {
            let wrap = |name| sheet.font.wrap(name, TEXT, sheet.width - 12.0, LABEL_LINES);
            (names.map(|name| wrap(name)).collect(), OVERHANG)
        } else {
            let labels = wrap_labels(sheet, names);
            let widest = sheet.font.longest(labels.iter().flatten(), TEXT);
            (labels, (margin + 14.0 + widest.max(20.0)).round())
        };
        let figures = sheet.font.longest(self.marks().map(|mark| &mark.figures), SMALL);
        let beside = (figures + OVERHANG + margin).round();
        if sheet.medium == Medium::Screen {
            sheet.width = sheet.width.max(left + MIN_PLOT_WIDTH + beside);
        }
        let has_figures =
            !sheet.is_paper() || left + MIN_PLOT_WIDTH_ON_PAPER + beside <= sheet.width;
        let right = sheet.width - if has_figures { beside } else { OVERHANG + margin };

        self.heading.draw(sheet)?;
        let top = (sheet.height + 4.0).round();
        let padding = match sheet.medium {
            Medium::Screen if self.rows.len() <= 8 => 18.0,
            Medium::Screen | Medium::Phone => 8.0,
            Medium::Paper(_) => 4.0,
        };
        let (mut bottom, mut middles) = (top, Vec::new());
        for (index, (row, label)) in self.rows.iter().zip(&labels).enumerate() {
            let [name, marks] = [label.len(), row.marks.len()].map(|n| LEADING * n.max(1) as f64);
            let height = padding + if is_stacked { name + marks } else { name.max(marks) };
            if index % 2 == 1 && self.rows.len() > 2 {
                let right = sheet.width - margin / 2.0;
                sheet.rect((margin / 2.0, bottom), (right, bottom + height), STRIPE)?;
            }
            let middle = bottom + height / 2.0;
            middles.push(match is_stacked {
                true => [middle - marks / 2.0, middle + name / 2.0],
                false => [middle; 2],
            });
            bottom += height;
        }

        let frame = Frame { left, right, top, bottom: bottom.max(top + LEADING) };
        let extent = self.marks().flat_map(|mark| mark.estimate.extent()).chain(self.reference);
        let xs = Axis::new(self.scale, extent).marked_across(right - left, &sheet.font, TEXT);
        // The other coordinate is the sheet's own, since rows differ in height.
        let mut plot = Plot::new(sheet, frame, [xs, Axis::between(frame.bottom, top)])?;
        sheet.height = plot.draw_axes(sheet, TEXT, &self.axis_label, "")?;
        for ((row, label), [name_y, middle]) in self.rows.iter().zip(&labels).zip(middles) {
            let (x, side) = if is_stacked { (6.0, HPos::Left) } else { (left - 12.0, HPos::Right) };
            sheet.lines(label, (x, name_y), &sheet.style(TEXT, INK, side))?;
            for (place, mark) in row.marks.iter().enumerate() {
                let y = middle + LEADING * (place as f64 - (row.marks.len() - 1) as f64 / 2.0);
                self.draw_mark(&mut plot, mark, y, padding)?;
                if has_figures {
                    let style = sheet.style(SMALL, MUTED, HPos::Right);
                    sheet.text(&mark.figures, (sheet.width - margin, y), &style)?;
                }
            }
        }
        if let Some(x) = self.reference {
            plot.dashed([(x, top), (x, frame.bottom)])?;
        }
        legend(sheet, &Vec::from_iter(self.series_names.iter().map(String::as_str)), left)
    }

    fn draw_mark(&self, plot: &mut Plot<'_>, mark: &Mark, y: f64, padding: f64) -> Drawn {
        let (Estimate { value, ends }, pen) = (mark.estimate, Pen::of_series(mark.series));
        if self.has_bars {
            let fill = if ends.is_some() { BAR } else { pen.color };
            let half = (5.0 + padding / 2.0).min(9.0);
            let bar = Rectangle::new([(0.0, y - half), (value, y + half)], fill.filled());
            plot.chart.draw_series([bar])?;
        }
        let Some(ends) = ends else { return Ok(()) };
        plot.whisker(ends.map(|end| (end, y)), pen)?;
        plot.markers([(value, y)], pen)
    }
}
