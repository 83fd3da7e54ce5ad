//! Curves and points over a numeric axis.

use super::{
    Estimate, MARGIN, WIDTH,
    axis::{Axis, Scale},
    is_drawable, legend, titled,
};
use crate::draw::{Align, Canvas, Font, GRID, INK, MUTED, Point, TEXT, TextStyle, series_color};

const PLOT_HEIGHT: f64 = 300.0;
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

    fn draw_intervals(&self, canvas: &mut Canvas<'_>, index: usize, [xs, ys]: [&Axis; 2]) {
        let intervals = self.points.iter().filter_map(|(x, y)| Some((xs.place(*x), y.ends?)));
        if self.style == Style::Band && self.points.len() > 1 {
            let edge = |side: usize| intervals.clone().map(move |(x, y)| (x, ys.place(y[side])));
            canvas.polygon(edge(0).chain(edge(1).rev()).collect(), series_color(index), 0.16);
        } else {
            for (x, ends) in intervals {
                let ends = ends.map(|y| ((x, ys.place(y)), y.is_finite()));
                canvas.whisker(ends, series_color(index));
            }
        }
    }

    fn draw_values(&self, canvas: &mut Canvas<'_>, index: usize, [xs, ys]: [&Axis; 2]) {
        let color = series_color(index);
        if let Style::Bars(width) = self.style {
            for (x, y) in &self.points {
                let [left, right] = [x - width / 2.0, x + width / 2.0].map(|x| xs.place(x));
                canvas.rect((left + 0.5, ys.place(y.value)), (right - 0.5, ys.place(0.0)), color);
            }
            return;
        }
        let path: Vec<Point> =
            self.points.iter().map(|(x, y)| (xs.place(*x), ys.place(y.value))).collect();
        canvas.line(path.clone(), color, 1.8);
        if path.len() == 1 || path.len() <= FEW_POINTS && self.style != Style::Band {
            path.iter().for_each(|&point| canvas.marker(point, index));
        } else if !self.name.is_empty() {
            let gap = path.len().div_ceil(5).max(1);
            let marked = path.iter().rev().skip(index * gap / 7 % gap).step_by(gap);
            marked.for_each(|&point| canvas.marker(point, index));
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
    title: String,
    subtitle: String,
    x_label: String,
    y_label: String,
    x_scale: Scale,
    y_scale: Scale,
    series: Vec<Series>,
    references: Vec<(f64, String)>,
}

impl LineChart {
    /// A chart with no series yet.
    pub fn new(title: &str, x_label: &str, y_label: &str) -> Self {
        let [title, x_label, y_label] = [title, x_label, y_label].map(str::to_owned);
        Self { title, x_label, y_label, ..Self::default() }
    }

    /// Sets the small print under the title.
    pub fn subtitle(self, subtitle: impl Into<String>) -> Self {
        Self { subtitle: subtitle.into(), ..self }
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

    fn axes(&self, series: &[Series]) -> [Axis; 2] {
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

    pub(super) fn draw<'a>(&self, font: &'a Font) -> Canvas<'a> {
        let mut series = self.series.clone();
        for series in &mut series {
            let fits = |x: f64| is_drawable(x) && (self.x_scale != Scale::Log || x > 1e-100);
            series.points.retain(|&(x, y)| fits(x) && is_drawable(y.value));
        }
        let [mut xs, mut ys] = self.axes(&series);
        let mut canvas = titled(font, WIDTH, &self.title, &self.subtitle);
        let ticks = ys.ticks(9);
        let tick_width = ticks.iter().map(|tick| font.width(&tick.1, TEXT)).fold(0.0, f64::max);
        let (left, right) = ((MARGIN + 30.0 + tick_width).round(), WIDTH - 2.0 * MARGIN);
        let top = (canvas.height + 4.0).round();
        let bottom = top + PLOT_HEIGHT;
        (xs.span, ys.span) = ([left, right], [bottom, top]);

        for (value, label) in &ticks {
            let y = ys.place(*value);
            canvas.line([(left, y), (right, y)], GRID, 1.0);
            canvas.line([(left - 4.0, y), (left, y)], INK, 1.0);
            canvas.text(label, (left - 8.0, y), TextStyle::new(Align::Right));
        }
        xs.draw_below(&mut canvas, top, bottom, &self.x_label);
        canvas.line([(left, top), (left, bottom)], INK, 1.0);
        let y_label = font.wrap(&self.y_label, TEXT, PLOT_HEIGHT + 40.0, 1);
        canvas.lines(&y_label, (MARGIN + 6.0, top.midpoint(bottom)), TextStyle::new(Align::Upward));

        for (index, series) in series.iter().enumerate() {
            series.draw_intervals(&mut canvas, index, [&xs, &ys]);
        }
        for (level, label) in &self.references {
            let y = ys.place(*level);
            canvas.dashed((left, y), (right, y));
            let beside = if y < top + 24.0 { 11.0 } else { -11.0 };
            let style = TextStyle { size: 12.0, color: MUTED, align: Align::Left };
            canvas.text(label, (left + 8.0, y + beside), style);
        }
        for (index, series) in series.iter().enumerate() {
            series.draw_values(&mut canvas, index, [&xs, &ys]);
        }
        let names: Vec<_> = series.iter().map(|series| series.name.as_str()).collect();
        if names != [""] {
            legend(&mut canvas, &names, left);
        }
        canvas.height += MARGIN / 2.0;
        canvas
    }
}
