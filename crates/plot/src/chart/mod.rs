//! The kinds of chart, and the frame that they share.

mod axis;
mod heatmap;
mod interval;
mod line;
mod panels;
mod plot;

use std::io;

pub(crate) use heatmap::{Cell, Heatmap};
pub use interval::IntervalChart;
pub use line::{LineChart, Series};
pub use panels::Panels;
use plotters::{
    prelude::{EmptyElement, PathElement},
    style::text_anchor::HPos,
};

use crate::draw::{
    CAVEAT, Drawn, Font, INK, LEADING, MUTED, Medium, SMALL, Sheet, Svg, TEXT, at, printable,
};

/// Names wrap at this width, on up to this many lines.
const LABEL_WIDTH: f64 = 260.0;
const LABEL_LINES: usize = 3;

/// Any chart. Make one with `into()` from a [`LineChart`], an [`IntervalChart`] or [`Panels`].
#[derive(Clone, Debug)]
pub struct Chart(Kind);

#[derive(Clone, Debug)]
enum Kind {
    Lines(Panels),
    Interval(IntervalChart),
    Heatmap(Heatmap),
}

impl Chart {
    /// The text of an SVG file.
    pub fn svg(&self, font: &Font) -> io::Result<String> {
        Ok(self.draw(font, Medium::Screen, None)?.text)
    }

    /// The bytes of a PNG file.
    pub fn png(&self, font: &Font) -> io::Result<Vec<u8>> {
        self.draw(font, Medium::Screen, None)?.png(font)
    }

    pub(crate) fn draw(
        &self,
        font: &Font,
        medium: Medium,
        caveat: Option<&str>,
    ) -> io::Result<Svg> {
        Sheet::draw(font, medium, |sheet| {
            match &self.0 {
                Kind::Lines(chart) => chart.draw(sheet),
                Kind::Interval(chart) => chart.draw(sheet),
                Kind::Heatmap(chart) => chart.draw(sheet),
            }?;
            if let Some(caveat) = caveat {
                sheet.height += 8.0;
                sheet.paragraph(caveat, SMALL, CAVEAT)?;
            }
            sheet.height += sheet.margin() / 2.0;
            Ok(())
        })
    }

    pub(crate) fn heatmap(chart: Heatmap) -> Self {
        Self(Kind::Heatmap(chart))
    }
}

impl From<LineChart> for Chart {
    fn from(chart: LineChart) -> Self {
        Panels::single(chart).into()
    }
}

impl From<Panels> for Chart {
    fn from(chart: Panels) -> Self {
        Self(Kind::Lines(chart))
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

/// What a chart shows, in words.
#[derive(Clone, Debug, Default)]
pub(crate) struct Heading {
    pub(crate) title: String,
    pub(crate) subtitle: String,
}

impl Heading {
    fn new(title: &str) -> Self {
        Self { title: title.to_owned(), subtitle: String::new() }
    }

    /// Starts a chart, once the sheet has its width.
    fn draw(&self, sheet: &mut Sheet<'_>) -> Drawn {
        if sheet.is_paper() {
            sheet.caption = printable(format!("{}. {}", self.title, self.subtitle).trim_end());
            return Ok(());
        }
        sheet.height = 12.0;
        sheet.paragraph(&self.title, 16.0, INK)?;
        sheet.paragraph(&self.subtitle, SMALL, MUTED)?;
        sheet.height += 10.0;
        Ok(())
    }
}

/// Names the series in columns below what has been drawn. Plotters' own legend is one column that
/// lies over the data, and it cannot wrap a long name.
fn legend(sheet: &mut Sheet<'_>, names: &[&str], indent: f64) -> Drawn {
    const SWATCH: f64 = 30.0;
    const GAP: f64 = 16.0;
    let left = if sheet.medium == Medium::Screen { indent } else { sheet.margin() };
    let room = sheet.width - sheet.margin() - left;
    let labels: Vec<_> =
        names.iter().map(|name| sheet.font.wrap(name, TEXT, room - SWATCH, LABEL_LINES)).collect();
    let column = sheet.font.longest(labels.iter().flatten(), TEXT) + SWATCH + GAP;
    let columns = (((room + GAP) / column) as usize).max(1);
    for (row, labels) in labels.chunks(columns).enumerate() {
        let height = 4.0 + LEADING * labels.iter().map(Vec::len).max().unwrap_or(1) as f64;
        for (place, label) in labels.iter().enumerate() {
            let (x, y) = (left + place as f64 * column, sheet.height + height / 2.0);
            let pen = plot::Pen::of_series(row * columns + place);
            let line = PathElement::new([at((-11.0, 0.0)), at((11.0, 0.0))], pen.stroke(1.5));
            sheet.area.draw(&(EmptyElement::at(at((x + 11.0, y))) + line + pen.marker()))?;
            sheet.lines(label, (x + SWATCH, y), &sheet.style(TEXT, INK, HPos::Left))?;
        }
        sheet.height += height;
    }
    Ok(())
}

/// The names of rows, wrapped to leave most of a narrow sheet to the data.
fn wrap_labels<'a>(
    sheet: &Sheet<'_>,
    labels: impl Iterator<Item = &'a String>,
) -> Vec<Vec<String>> {
    let width = LABEL_WIDTH.min(0.42 * sheet.width);
    // A paper's lines are short, and no table beside the figure spells a name out.
    let lines = if sheet.is_paper() { 2 * LABEL_LINES } else { LABEL_LINES };
    labels.map(|label| sheet.font.wrap(label, TEXT, width, lines)).collect()
}
