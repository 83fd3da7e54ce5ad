//! The kinds of chart, and the frame that they share.

mod axis;
mod heatmap;
mod interval;
mod line;

use std::io;

pub(crate) use heatmap::{Cell, Heatmap};
pub use interval::IntervalChart;
pub use line::{LineChart, Series};

use crate::draw::{Align, CAVEAT, Canvas, Font, LEADING, MUTED, TEXT, TextStyle, series_color};

const WIDTH: f64 = 720.0;
const MARGIN: f64 = 16.0;
/// Names wrap at this width, on up to this many lines.
const LABEL_WIDTH: f64 = 260.0;
const LABEL_LINES: usize = 3;
/// Room for every kind of caveat at once.
const CAVEAT_LINES: usize = 16;

/// Any chart. Make one with `into()` from a [`LineChart`] or an [`IntervalChart`].
#[derive(Clone, Debug)]
pub struct Chart(Kind);

#[derive(Clone, Debug)]
enum Kind {
    Line(LineChart),
    Interval(IntervalChart),
    Heatmap(Heatmap),
}

impl Chart {
    /// The text of an SVG file.
    pub fn svg(&self, font: &Font) -> io::Result<String> {
        self.draw(font, None).svg()
    }

    /// The bytes of a PNG file.
    pub fn png(&self, font: &Font) -> io::Result<Vec<u8>> {
        self.draw(font, None).png()
    }

    pub(crate) fn draw<'a>(&self, font: &'a Font, caveat: Option<&str>) -> Canvas<'a> {
        let mut canvas = match &self.0 {
            Kind::Line(chart) => chart.draw(font),
            Kind::Interval(chart) => chart.draw(font),
            Kind::Heatmap(chart) => chart.draw(font),
        };
        if let Some(caveat) = caveat {
            let style = TextStyle { size: 12.0, color: CAVEAT, align: Align::Left };
            paragraph(&mut canvas, caveat, style, CAVEAT_LINES);
            canvas.height += MARGIN / 2.0;
        }
        canvas
    }

    pub(crate) fn heatmap(chart: Heatmap) -> Self {
        Self(Kind::Heatmap(chart))
    }
}

impl From<LineChart> for Chart {
    fn from(chart: LineChart) -> Self {
        Self(Kind::Line(chart))
    }
}

impl From<IntervalChart> for Chart {
    fn from(chart: IntervalChart) -> Self {
        Self(Kind::Interval(chart))
    }
}

/// A value with the ends of its interval. An end that does not exist is infinite.
#[derive(Clone, Copy, Debug)]
struct Estimate {
    value: f64,
    ends: Option<[f64; 2]>,
}

impl Estimate {
    fn exact(value: f64) -> Self {
        Self { value, ends: None }
    }

    fn within(value: f64, low: Option<f64>, high: Option<f64>) -> Self {
        let end = |end: Option<f64>, open| end.filter(|&end| is_drawable(end)).unwrap_or(open);
        Self { value, ends: Some([end(low, f64::NEG_INFINITY), end(high, f64::INFINITY)]) }
    }

    /// What an axis must have room for.
    fn extent(self) -> impl Iterator<Item = f64> {
        self.ends.into_iter().flatten().chain([self.value])
    }
}

/// False for NaN, and for numbers so large that an axis's arithmetic would overflow.
fn is_drawable(number: f64) -> bool {
    number.abs() < 1e100
}

/// Starts a chart. The canvas's height is how far down it has been drawn on.
fn titled<'a>(font: &'a Font, width: f64, title: &str, subtitle: &str) -> Canvas<'a> {
    let mut canvas = Canvas::new(font, width);
    canvas.height = MARGIN - 4.0;
    let left = TextStyle::new(Align::Left);
    for (text, style) in [
        (title, TextStyle { size: 16.0, ..left }),
        (subtitle, TextStyle { size: 12.0, color: MUTED, ..left }),
    ] {
        paragraph(&mut canvas, text, style, 5);
    }
    canvas.height += 14.0;
    canvas
}

/// Sets text across the chart, below what has been drawn.
fn paragraph(canvas: &mut Canvas<'_>, text: &str, style: TextStyle, max_lines: usize) {
    for line in canvas.font.wrap(text, style.size, canvas.width - 2.0 * MARGIN, max_lines) {
        canvas.text(&line, (MARGIN, canvas.height + style.size * 0.7), style);
        canvas.height += style.size * 1.4;
    }
}

/// Names the series in columns below what has been drawn.
fn legend(canvas: &mut Canvas<'_>, names: &[&str], left: f64) {
    const SWATCH: f64 = 30.0;
    let room = canvas.width - MARGIN - left;
    let labels: Vec<_> =
        names.iter().map(|name| canvas.font.wrap(name, TEXT, room - SWATCH, 2)).collect();
    let column = widest(canvas.font, &labels) + SWATCH + 20.0;
    let columns = (((room + 20.0) / column) as usize).max(1);
    for (row, labels) in labels.chunks(columns).enumerate() {
        let height = 4.0 + LEADING * labels.iter().map(Vec::len).max().unwrap_or(1) as f64;
        for (place, label) in labels.iter().enumerate() {
            let (x, y) = (left + place as f64 * column, canvas.height + height / 2.0);
            let index = row * columns + place;
            canvas.line([(x, y), (x + 22.0, y)], series_color(index), 1.5);
            canvas.marker((x + 11.0, y), index);
            canvas.lines(label, (x + SWATCH, y), TextStyle::new(Align::Left));
        }
        canvas.height += height;
    }
}

fn wrap_label(font: &Font, label: &str) -> Vec<String> {
    font.wrap(label, TEXT, LABEL_WIDTH, LABEL_LINES)
}

fn widest(font: &Font, labels: &[Vec<String>]) -> f64 {
    labels.iter().flatten().map(|line| font.width(line, TEXT)).fold(0.0, f64::max)
}
