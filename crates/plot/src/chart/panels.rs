//! Line charts in a grid, under one title and with one legend.

use plotters::style::text_anchor::HPos;

use super::{
    Heading, LineChart, legend,
    plot::{Frame, Pen, Plot},
};
use crate::draw::{Drawn, INK, LEADING, SMALL, Sheet, TEXT};

const MAX_PLOT_HEIGHT: f64 = 300.0;
/// One or two panels stay this wide, and more shrink to the other width.
const FULL_PANEL_WIDTH: f64 = 300.0;
const SMALL_PANEL_WIDTH: f64 = 125.0;
const MAX_COLUMNS: usize = 4;

/// Line charts in a grid. Series of one name have the same colour and marker in all of them.
///
/// ```
/// use loa_plot::{Chart, Font, LineChart, Panels, Series};
///
/// let path = |name, end| {
///     LineChart::new(name, "Round", "").series(Series::new("").points([(0.0, 0.0), (1.0, end)]))
/// };
/// let weights = Panels::new("Weights by round", [path("mobility", 4.0), path("spread", -18.0)]);
/// assert!(Chart::from(weights).svg(&Font::default())?.contains("spread"));
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Panels {
    pub(super) heading: Heading,
    panels: Vec<LineChart>,
}

impl Panels {
    /// Each panel's title is printed above it, in a paper too.
    pub fn new(title: &str, panels: impl IntoIterator<Item = LineChart>) -> Self {
        let panels = panels.into_iter().map(LineChart::cleaned).collect();
        Self { heading: Heading::new(title), panels }
    }

    /// Sets the small print under the title.
    pub fn subtitle(mut self, subtitle: impl Into<String>) -> Self {
        self.heading.subtitle = subtitle.into();
        self
    }

    pub(super) fn single(mut chart: LineChart) -> Self {
        Self { heading: std::mem::take(&mut chart.heading), panels: vec![chart.cleaned()] }
    }

    /// The legend's names, and for each panel its series' places among them.
    fn legend(&self) -> (Vec<&str>, Vec<Vec<usize>>) {
        let (mut names, mut places) = (Vec::new(), Vec::new());
        for panel in &self.panels {
            let mut taken = Vec::new();
            for name in panel.names() {
                let known = (0..names.len()).find(|at| names[*at] == name && !taken.contains(at));
                taken.push(known.unwrap_or(names.len()));
                names.extend(known.is_none().then_some(name));
            }
            places.push(taken);
        }
        (names, places)
    }

    pub(super) fn draw(&self, sheet: &mut Sheet<'_>) -> Drawn {
        self.heading.draw(sheet)?;
        let (count, margin) = (self.panels.len(), sheet.margin());
        let room = sheet.width - 2.0 * margin;
        let least = if count <= 2 { FULL_PANEL_WIDTH } else { SMALL_PANEL_WIDTH };
        let square = (count as f64).sqrt().ceil();
        let columns = ((room / least).min(square) as usize).clamp(1, MAX_COLUMNS);
        let width = room / columns as f64;
        let is_small = width < 250.0 && columns > 1;
        let (size, scale) = if is_small { (SMALL, 0.55) } else { (TEXT, 1.0) };
        let ratio = if is_small {
            0.42
        } else if columns > 1 {
            0.7
        } else {
            0.52
        };
        let height = (ratio * width).round().min(MAX_PLOT_HEIGHT);

        let axes = self.panels.iter().map(|panel| {
            let [xs, ys] = panel.axes();
            [xs, ys.marked(((height / 30.0) as usize).clamp(4, 9))]
        });
        let axes: Vec<_> = axes.collect();
        // One gutter for all, so that the plots line up.
        let numbers = sheet.font.longest(axes.iter().flat_map(|[_, ys]| ys.labels()), size);
        let has_y_name = self.panels.iter().any(|panel| !panel.y_label.is_empty());
        let gutter = (numbers + if has_y_name { 30.0 } else { 9.0 }).round();
        let has_titles = self.panels.iter().any(|panel| !panel.heading.title.is_empty());

        let (names, places) = self.legend();
        let mut row_top = sheet.height;
        for (index, (panel, [xs, ys])) in self.panels.iter().zip(axes).enumerate() {
            if index % columns == 0 {
                row_top = sheet.height;
            }
            let start = (margin + width * (index % columns) as f64).round();
            let top = (row_top + 8.0 + if has_titles { LEADING } else { 0.0 }).round();
            let (left, right) = (start + gutter, start + width - if is_small { 8.0 } else { 16.0 });
            let frame = Frame { left, right: right.max(left + 1.0), top, bottom: top + height };
            let title = sheet.font.wrap(&panel.heading.title, size, width - 8.0, 1);
            let half_title = sheet.font.longest(&title, size) / 2.0;
            let middle = left.midpoint(right).min(start + width - half_title - 4.0);
            sheet.lines(&title, (middle, top - 12.0), &sheet.style(size, INK, HPos::Center))?;

            let xs = xs.marked_across(right - left, &sheet.font, size);
            let mut plot = Plot::with_gutter(sheet, frame, gutter, [xs, ys])?;
            let mut below = self.panels.iter().skip((index / columns + 1) * columns);
            let is_named_below = below.any(|below| below.x_label == panel.x_label);
            let x_name = if is_named_below { "" } else { &panel.x_label };
            sheet.height = sheet.height.max(plot.draw_axes(sheet, size, x_name, &panel.y_label)?);
            let pens = places[index].iter().map(|&place| Pen { scale, ..Pen::of_series(place) });
            panel.draw(sheet, &mut plot, &pens.collect::<Vec<_>>())?;
        }
        if names == [""] {
            return Ok(());
        }
        legend(sheet, &names, margin + gutter)
    }
}
