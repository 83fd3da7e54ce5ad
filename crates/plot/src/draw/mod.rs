//! A chart as a list of shapes, laid out once and then written as SVG or PNG.

mod font;
mod png;
mod svg;

pub use font::Font;
use plotters::style::RGBColor;

/// A place in CSS pixels from the top left.
pub(crate) type Point = (f64, f64);

pub(crate) const INK: RGBColor = RGBColor(0x22, 0x22, 0x22);
pub(crate) const MUTED: RGBColor = RGBColor(0x5c, 0x5c, 0x5c);
pub(crate) const CAVEAT: RGBColor = RGBColor(0xa6, 0x44, 0x04);
pub(crate) const GRID: RGBColor = RGBColor(0xe2, 0xe2, 0xe2);
pub(crate) const PAPER: RGBColor = RGBColor(0xff, 0xff, 0xff);

/// Okabe and Ito's colours for colour-blind readers, less the yellow, which is faint on white.
pub(crate) const PALETTE: [RGBColor; 7] = [
    RGBColor(0x00, 0x72, 0xb2),
    RGBColor(0xd5, 0x5e, 0x00),
    RGBColor(0x00, 0x9e, 0x73),
    INK,
    RGBColor(0xcc, 0x79, 0xa7),
    RGBColor(0xe6, 0x9f, 0x00),
    RGBColor(0x56, 0xb4, 0xe9),
];

/// The size of labels, and the distance between their lines.
pub(crate) const TEXT: f64 = 13.0;
pub(crate) const LEADING: f64 = 16.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Align {
    Left,
    Centre,
    Right,
    /// Centred, and read from bottom to top.
    Upward,
}

/// How a line of text is set. Its anchor is halfway up a lower-case letter.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TextStyle {
    pub(crate) size: f64,
    pub(crate) align: Align,
    pub(crate) color: RGBColor,
}

impl TextStyle {
    pub(crate) fn new(align: Align) -> Self {
        Self { size: TEXT, align, color: INK }
    }
}

#[derive(Clone, Debug)]
enum Shape {
    Rect([Point; 2], RGBColor),
    /// With its opacity.
    Polygon(Vec<Point>, RGBColor, f64),
    /// With its width.
    Line(Vec<Point>, RGBColor, f64),
    Text(String, Point, TextStyle),
}

pub(crate) struct Canvas<'a> {
    pub(crate) font: &'a Font,
    pub(crate) width: f64,
    pub(crate) height: f64,
    shapes: Vec<Shape>,
}

impl<'a> Canvas<'a> {
    pub(crate) fn new(font: &'a Font, width: f64) -> Self {
        Self { font, width: width.ceil(), height: 0.0, shapes: Vec::new() }
    }

    pub(crate) fn rect(&mut self, top_left: Point, bottom_right: Point, color: RGBColor) {
        self.shapes.push(Shape::Rect([top_left, bottom_right], color));
    }

    pub(crate) fn polygon(&mut self, corners: Vec<Point>, color: RGBColor, opacity: f64) {
        self.shapes.push(Shape::Polygon(corners, color, opacity));
    }

    pub(crate) fn line(&mut self, points: impl Into<Vec<Point>>, color: RGBColor, width: f64) {
        self.shapes.push(Shape::Line(points.into(), color, width));
    }

    /// A dashed line that runs straight across or straight down.
    pub(crate) fn dashed(&mut self, from: Point, to: Point) {
        let dashes = ((to.0 - from.0 + to.1 - from.1) / 9.0).round().max(1.0);
        for dash in 0..dashes as u32 {
            let along = |part: f64| {
                let share = (f64::from(dash) + part) / dashes;
                (from.0 + share * (to.0 - from.0), from.1 + share * (to.1 - from.1))
            };
            self.line([along(0.2), along(0.8)], MUTED, 1.0);
        }
    }

    pub(crate) fn text(&mut self, text: &str, at: Point, style: TextStyle) {
        if !text.is_empty() {
            self.shapes.push(Shape::Text(printable(text), at, style));
        }
    }

    /// Lines of text, centred from top to bottom on `at`.
    pub(crate) fn lines(&mut self, lines: &[String], at: Point, style: TextStyle) {
        for (index, line) in lines.iter().enumerate() {
            let offset = index as f64 - (lines.len() - 1) as f64 / 2.0;
            self.text(line, (at.0, at.1 + offset * LEADING), style);
        }
    }

    /// The mark of series `index`. Shape as well as colour tells series apart, for print in grey.
    pub(crate) fn marker(&mut self, (x, y): Point, index: usize) {
        use std::f64::consts::{FRAC_PI_2, FRAC_PI_4, TAU};
        let (corners, radius, turn) = [
            (16, 4.0, 0.0),
            (4, 5.0, FRAC_PI_4),
            (3, 5.5, -FRAC_PI_2),
            (4, 5.2, 0.0),
            (3, 5.5, FRAC_PI_2),
        ][index % 5];
        let corner = |corner: i32| {
            let (sin, cos) = libm::sincos(turn + TAU * f64::from(corner) / f64::from(corners));
            (x + radius * cos, y + radius * sin)
        };
        self.polygon((0..corners).map(corner).collect(), series_color(index), 1.0);
    }

    /// An interval between two points, with a cap at each end, or an arrowhead where it is open.
    pub(crate) fn whisker(&mut self, ends: [(Point, bool); 2], color: RGBColor) {
        self.line([ends[0].0, ends[1].0], color, 1.5);
        for [((x, y), closed), (other, _)] in [ends, [ends[1], ends[0]]] {
            let length = libm::hypot(x - other.0, y - other.1);
            if length == 0.0 {
                continue;
            }
            let (dx, dy) = ((x - other.0) / length, (y - other.1) / length);
            let side = |back: f64, out: f64| (x - back * dx - out * dy, y - back * dy + out * dx);
            if closed {
                self.line([side(0.0, 4.0), side(0.0, -4.0)], color, 1.5);
            } else {
                self.line([side(6.0, 4.0), (x, y), side(6.0, -4.0)], color, 1.5);
            }
        }
    }

    /// Every character that is drawn.
    pub(crate) fn characters(&self) -> impl Iterator<Item = char> {
        self.shapes.iter().flat_map(|shape| match shape {
            Shape::Text(text, ..) => text.chars(),
            _ => "".chars(),
        })
    }
}

pub(crate) fn series_color(index: usize) -> RGBColor {
    PALETTE[index % PALETTE.len()]
}

/// `text` without the characters that XML forbids or that would steer a terminal.
pub(crate) fn printable(text: &str) -> String {
    let replace = |c: char| match c {
        '\n' | '\r' | '\t' => ' ',
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}' => '\u{fffd}',
        _ if c.is_control() => '\u{fffd}',
        _ => c,
    };
    text.chars().map(replace).collect()
}
