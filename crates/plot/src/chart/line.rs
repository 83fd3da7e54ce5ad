//! Curves and points over a numeric axis.

use plotters::{
    prelude::{EmptyElement, LineSeries, Polygon, Rectangle, Text},
    style::{Color as _, text_anchor::HPos},
};

use super::{
    Estimate, Heading,
    axis::{Axis, Scale},
    is_drawable,
    plot::{Pen, Plot},
};
use crate::draw::{Drawn, MUTED, SMALL, Sheet, at, printable, units};

/// A series with more points than this is marked only here and there.
const FEW_POINTS: usize = 32;

/// One named curve of a [`LineChart`]. Points that are not finite are left out.
#[derive(Clone, Debug)]
#[must_use]
pub struct Series {
    name: String,
    points: Vec<(f64, Estimate)>,
    style: Style,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Style {
    ErrorBars,
    Band,
    /// Bars of this width, centred on each x.
    Bars(f64),
}

impl Series {
    /// A curve with no points yet. It appears in the legend unless it is alone and unnamed.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), points: Vec::new(), style: Style::ErrorBars }
    }

    /// Adds `(x, y)` points.
    pub fn points(mut self, points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        self.points.extend(points.into_iter().map(|(x, y)| (x, Estimate::exact(y))));
        self
    }

    /// Adds a point with an interval. An end that is `None` is drawn as open.
    pub fn point_within(mut self, x: f64, y: f64, low: Option<f64>, high: Option<f64>) -> Self {
        self.points.push((x, Estimate::within(y, low, high)));
        self
    }

    /// Draws the intervals as a band, in place of error bars.
    pub fn band(self) -> Self {
        Self { style: Style::Band, ..self }
    }

    pub(crate) fn bars(self, width: f64) -> Self {
        Self { style: Style::Bars(width), ..self }
    }

    fn half_bar(&self) -> f64 {
        if let Style::Bars(width) = self.style { width / 2.0 } else { 0.0 }
    }

    fn draw_intervals(&self, plot: &mut Plot<'_>, pen: Pen) -> Drawn {
        let mut intervals = self.points.iter().filter_map(|(x, y)| Some((*x, y.ends?)));
        if self.style != Style::Band || self.points.len() == 1 {
            return intervals.try_for_each(|(x, ends)| plot.whisker(ends.map(|y| (x, y)), pen));
        }
        let edge = |side: usize| intervals.clone().map(move |(x, ends)| (x, ends[side]));
        let outline: Vec<_> = edge(0).chain(edge(1).rev()).collect();
        let band = (!outline.is_empty()).then(|| Polygon::new(outline, pen.color.mix(0.16)));
        plot.chart.draw_series(band).map(drop)
    }

    fn draw_values(&self, plot: &mut Plot<'_>, pen: Pen) -> Drawn {
        let path: Vec<_> = self.points.iter().map(|(x, y)| (*x, y.value)).collect();
        if let Style::Bars(width) = self.style {
            let bars = path.iter().map(|&(x, y)| {
                let corners = [(x - width / 2.0, y), (x + width / 2.0, 0.0)];
                let (mut bar, gap) =
                    (Rectangle::new(corners, pen.color.filled()), units(0.5) as u32);
                bar.set_margin(0, 0, gap, gap);
                bar
            });
            return plot.chart.draw_series(bars).map(drop);
        }
        plot.chart.draw_series(LineSeries::new(path.clone(), pen.stroke(1.8)))?;
        if path.len() == 1 || path.len() <= FEW_POINTS && self.style != Style::Band {
            plot.markers(path, pen)
        } else if self.name.is_empty() {
            Ok(())
        } else {
            let gap = path.len().div_ceil(5).max(1);
            plot.markers(path.into_iter().rev().skip(pen.index * gap / 7 % gap).step_by(gap), pen)
        }
    }
}

/// Curves over a numeric axis, with optional error bars or bands.
///
/// ```
/// use loa_plot::{Chart, Font, LineChart, Series};
///
/// let loss = Series::new("validation").points([(1.0, 0.69), (2.0, 0.55), (3.0, 0.52)]);
/// let chart = Chart::from(LineChart::new("Loss by round", "Round", "Log loss").series(loss));
/// assert!(chart.svg(&Font::default())?.contains("validation"));
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct LineChart {
    pub(super) heading: Heading,
    pub(super) x_label: String,
    pub(super) y_label: String,
    x_scale: Scale,
    y_scale: Scale,
    series: Vec<Series>,
    references: Vec<(f64, String)>,
}

impl LineChart {
    /// A chart with no series yet.
    pub fn new(title: &str, x_label: &str, y_label: &str) -> Self {
        let [x_label, y_label] = [x_label, y_label].map(str::to_owned);
        Self { heading: Heading::new(title), x_label, y_label, ..Self::default() }
    }

    /// Sets the small print under the title.
    pub fn subtitle(mut self, subtitle: impl Into<String>) -> Self {
        self.heading.subtitle = subtitle.into();
        self
    }

    /// Adds a curve. The first 35 all differ in colour or marker.
    pub fn series(mut self, series: Series) -> Self {
        self.series.push(series);
        self
    }

    /// Adds a dashed level line, with a label that may be empty.
    pub fn reference(mut self, y: f64, label: &str) -> Self {
        self.references.extend(is_drawable(y).then(|| (y, label.to_owned())));
        self
    }

    /// Makes the x axis logarithmic, which leaves out points whose x is not positive.
    pub fn log_x(self) -> Self {
        Self { x_scale: Scale::Log, ..self }
    }

    /// Shows y, a fraction, on an axis from 0% to 100%.
    pub fn percent(self) -> Self {
        Self { y_scale: Scale::Share, ..self }
    }

    /// Leaves out the points that cannot be drawn.
    pub(super) fn cleaned(mut self) -> Self {
        for series in &mut self.series {
            let fits = |x: f64| is_drawable(x) && (self.x_scale != Scale::Log || x > 1e-100);
            series.points.retain(|&(x, y)| fits(x) && is_drawable(y.value));
        }
        self
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        self.series.iter().map(|series| series.name.as_str())
    }

    pub(super) fn axes(&self) -> [Axis; 2] {
        let series = &self.series;
        let points = || series.iter().flat_map(|series| &series.points);
        let is_whole = self.x_scale == Scale::Linear && points().all(|(x, _)| x.fract() == 0.0);
        let x_extent = series.iter().flat_map(|series| {
            series.points.iter().flat_map(|(x, _)| [x - series.half_bar(), x + series.half_bar()])
        });
        let xs = Axis::new(if is_whole { Scale::Whole } else { self.x_scale }, x_extent);
        let levels = self.references.iter().map(|reference| reference.0);
        let y_extent = points().flat_map(|(_, y)| y.extent()).chain(levels);
        if series.iter().any(|series| series.half_bar() > 0.0) {
            let mut counts = Axis::new(Scale::Whole, y_extent.chain([0.0]));
            counts.start_at_zero();
            return [xs, counts];
        }
        [xs, Axis::new(self.y_scale, y_extent)]
    }

    /// Draws each series with the pen at its place in `pens`.
    pub(super) fn draw(&self, sheet: &Sheet<'_>, plot: &mut Plot<'_>, pens: &[Pen]) -> Drawn {
        for (series, &pen) in self.series.iter().zip(pens) {
            series.draw_intervals(plot, pen)?;
        }
        let (xs, ys) = (plot.chart.x_range(), plot.chart.y_range());
        for (level, label) in &self.references {
            plot.dashed([(xs.start, *level), (xs.end, *level)])?;
            let is_at_top = ys.end - level < (ys.end - ys.start) / 8.0;
            let beside = at((8.0, if is_at_top { 11.0 } else { -11.0 }));
            let text = Text::new(printable(label), beside, sheet.style(SMALL, MUTED, HPos::Left));
            if !label.is_empty() {
                plot.chart.plotting_area().draw(&(EmptyElement::at((xs.start, *level)) + text))?;
            }
        }
        self.series.iter().zip(pens).try_for_each(|(series, &pen)| series.draw_values(plot, pen))
    }
}
