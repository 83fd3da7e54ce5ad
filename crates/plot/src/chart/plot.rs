//! A pair of plotters' axes on a sheet, and the marks that are drawn between them.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4, TAU};

use plotters::{
    coord::cartesian::Cartesian2d,
    prelude::{
        ChartBuilder, ChartContext, DashedLineSeries, EmptyElement, LabelAreaPosition, PathElement,
        Polygon, SVGBackend,
    },
    style::{Color as _, RGBColor, ShapeStyle, text_anchor::HPos},
};

use super::axis::Axis;
use crate::draw::{Drawn, GRID, INK, MUTED, PALETTE, Point, Sheet, TEXT, at, units};

const TICK: f64 = 4.0;
/// Below the plot: room for the axis's numbers and its name, and for the numbers alone.
const NAMED_AXIS: f64 = 46.0;
const BARE_AXIS: f64 = 24.0;

/// The edges of the area that data are drawn in.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    pub(super) left: f64,
    pub(super) right: f64,
    pub(super) top: f64,
    pub(super) bottom: f64,
}

/// How one series is drawn. Shape as well as colour tells series apart, for print in grey.
#[derive(Clone, Copy)]
pub(super) struct Pen {
    pub(super) index: usize,
    pub(super) color: RGBColor,
    /// Under 1 in a small plot.
    pub(super) scale: f64,
}

impl Pen {
    pub(super) fn of_series(index: usize) -> Self {
        Self { index, color: PALETTE[index % PALETTE.len()], scale: 1.0 }
    }

    pub(super) fn stroke(self, width: f64) -> ShapeStyle {
        stroke(self.color, width * self.scale.sqrt())
    }

    /// Centred on the origin.
    pub(super) fn marker(self) -> Polygon<(i32, i32)> {
        let (corners, radius, turn) = [
            (16, 4.0, 0.0),
            (4, 5.0, FRAC_PI_4),
            (3, 5.5, -FRAC_PI_2),
            (4, 5.2, 0.0),
            (3, 5.5, FRAC_PI_2),
        ][self.index % 5];
        let corner = |corner: i32| {
            let (sin, cos) = libm::sincos(turn + TAU * f64::from(corner) / f64::from(corners));
            at((self.scale * radius * cos, self.scale * radius * sin))
        };
        Polygon::new((0..corners).map(corner).collect::<Vec<_>>(), self.color)
    }
}

fn stroke(color: RGBColor, width: f64) -> ShapeStyle {
    color.stroke_width(units(width) as u32)
}

pub(super) struct Plot<'a> {
    pub(super) chart: ChartContext<'a, SVGBackend<'a>, Cartesian2d<Axis, Axis>>,
    frame: Frame,
}

impl<'a> Plot<'a> {
    pub(super) fn new(sheet: &Sheet<'a>, frame: Frame, axes: [Axis; 2]) -> Drawn<Self> {
        Self::with_gutter(sheet, frame, 0.0, axes)
    }

    /// A plot with `gutter` to its left, for the upright axis's numbers and name.
    pub(super) fn with_gutter(
        sheet: &Sheet<'a>,
        frame: Frame,
        gutter: f64,
        [xs, ys]: [Axis; 2],
    ) -> Drawn<Self> {
        let Frame { left, right, top, bottom } = frame;
        let size = at((right - left + gutter, bottom - top + NAMED_AXIS));
        let area = sheet.area.clone().shrink(at((left - gutter, top)), size);
        let chart = ChartBuilder::on(&area)
            .x_label_area_size(units(NAMED_AXIS))
            .y_label_area_size(units(gutter))
            .build_cartesian_2d(xs, ys)?;
        Ok(Self { chart, frame })
    }

    /// Draws the grid, the axis below, and the upright one if there is a gutter for it.
    /// `size` is that of their numbers. Returns how far down they reach.
    pub(super) fn draw_axes(
        &mut self,
        sheet: &Sheet<'a>,
        size: f64,
        x_name: &str,
        y_name: &str,
    ) -> Drawn<f64> {
        let Frame { left, right, top, bottom } = self.frame;
        let middle = left.midpoint(right);
        let across = (right - left + 100.0).min(2.0 * middle.min(sheet.width - middle));
        let fit = |name, room| sheet.font.wrap(name, TEXT, room, 1).pop();
        let mut mesh = self.chart.configure_mesh();
        mesh.bold_line_style(stroke(GRID, 1.0))
            .axis_style(stroke(INK, 1.0))
            .set_tick_mark_size(LabelAreaPosition::Left, units(TICK))
            .set_tick_mark_size(LabelAreaPosition::Bottom, units(TICK))
            .label_style(sheet.style(size, INK, HPos::Center))
            .axis_desc_style(sheet.style(TEXT, INK, HPos::Center));
        if let Some(name) = fit(x_name, across) {
            mesh.x_desc(name);
        }
        if let Some(name) = fit(y_name, bottom - top + 16.0) {
            mesh.y_desc(name);
        }
        mesh.draw()?;
        Ok(bottom + if x_name.is_empty() { BARE_AXIS } else { NAMED_AXIS + 8.0 })
    }

    pub(super) fn markers(&mut self, points: impl IntoIterator<Item = Point>, pen: Pen) -> Drawn {
        let markers = points.into_iter().map(|point| EmptyElement::at(point) + pen.marker());
        self.chart.draw_series(markers).map(drop)
    }

    /// An interval, with a cap at each end, or an arrowhead where the end is infinite.
    pub(super) fn whisker(&mut self, ends: [Point; 2], pen: Pen) -> Drawn {
        let [from, to] = ends.map(|end| self.chart.backend_coord(&end));
        if from == to {
            return Ok(());
        }
        let stroke = pen.stroke(1.5);
        self.chart.draw_series([PathElement::new(ends, stroke)])?;
        let [dx, dy] = [to.0 - from.0, to.1 - from.1].map(|d| pen.scale * f64::from(d.signum()));
        let tips = ends.into_iter().zip([1.0, -1.0]).map(|(end, inward)| {
            let back = if end.0.is_finite() && end.1.is_finite() { 0.0 } else { 6.0 * inward };
            let barb = |out: f64| at((back * dx + out * dy, back * dy + out * dx));
            EmptyElement::at(end) + PathElement::new([barb(4.0), (0, 0), barb(-4.0)], stroke)
        });
        self.chart.draw_series(tips).map(drop)
    }

    pub(super) fn dashed(&mut self, ends: [Point; 2]) -> Drawn {
        let line = DashedLineSeries::new(ends, units(5.4), units(3.6), stroke(MUTED, 1.0));
        self.chart.draw_series(line).map(drop)
    }
}
