//! The sheet on which plotters draws a figure as SVG, from which its PNG and PDF are made.

mod convert;
mod font;

use std::io;

pub(crate) use convert::Svg;
pub use font::Font;
pub(crate) use font::Metrics;
use plotters::{
    coord::Shift,
    prelude::{DrawingArea, DrawingAreaErrorKind, IntoDrawingArea, Rectangle, SVGBackend},
    style::{
        Color as _, IntoFont, RGBColor, TextStyle,
        text_anchor::{HPos, Pos, VPos},
    },
};

/// A place in CSS pixels from the top left.
pub(crate) type Point = (f64, f64);
pub(crate) type Drawn<T = ()> = Result<T, DrawingAreaErrorKind<io::Error>>;

pub(crate) const INK: RGBColor = RGBColor(0x22, 0x22, 0x22);
pub(crate) const MUTED: RGBColor = RGBColor(0x5c, 0x5c, 0x5c);
pub(crate) const CAVEAT: RGBColor = RGBColor(0xa6, 0x44, 0x04);
pub(crate) const GRID: RGBColor = RGBColor(0xe2, 0xe2, 0xe2);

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
/// The size of small print, which is the smallest in a paper's figure.
pub(crate) const SMALL: f64 = 12.0;

/// Plotters takes whole coordinates, so they count tenths of a pixel.
const UNITS: f64 = 10.0;
/// Plotters' font size is a line's height, which it takes to be this many ems.
const LINE_EMS: f64 = 1.24;
/// A figure's size is known only once it is drawn, so it is cut from an area larger than any.
const BOUNDLESS: (u32, u32) = (1 << 28, 1 << 28);

/// Where a figure will be seen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Medium {
    Screen,
    Phone,
    /// A column this many pixels wide, in which a caption takes the place of the title.
    Paper(f64),
}

pub(crate) struct Sheet<'a> {
    pub(crate) area: DrawingArea<SVGBackend<'a>, Shift>,
    pub(crate) font: Metrics<'a>,
    families: &'a str,
    pub(crate) medium: Medium,
    pub(crate) width: f64,
    /// How far down it has been drawn on.
    pub(crate) height: f64,
    /// What a paper must say beside the figure.
    pub(crate) caption: String,
    /// SVG for the places that lead elsewhere in a page.
    links: String,
}

impl<'a> Sheet<'a> {
    /// What `paint` draws, within the width and height that it leaves the sheet with.
    pub(crate) fn draw(
        font: &Font,
        medium: Medium,
        paint: impl FnOnce(&mut Sheet<'_>) -> Drawn,
    ) -> io::Result<Svg> {
        let width = match medium {
            Medium::Screen => 720.0,
            Medium::Phone => 390.0,
            Medium::Paper(width) => width,
        };
        let mut text = String::new();
        let area = SVGBackend::with_string(&mut text, BOUNDLESS).into_drawing_area();
        let (families, font) = (font.families(), font.metrics());
        let (caption, links) = (String::new(), String::new());
        let mut sheet = Sheet { area, font, families, medium, width, height: 0.0, caption, links };
        paint(&mut sheet).and_then(|()| sheet.area.present()).map_err(io::Error::other)?;
        let (width, height) = (sheet.width, sheet.height.ceil());
        let [caption, links] = [&mut sheet.caption, &mut sheet.links].map(std::mem::take);
        drop(sheet);
        let (_boundless_root, shapes) = text.split_once('\n').unwrap_or_default();
        let (right, bottom) = at((width, height));
        let text = format!(
            "<svg width=\"{width}\" height=\"{height}\" stroke-linejoin=\"round\" \
             viewBox=\"0 0 {right} {bottom}\" xmlns=\"http://www.w3.org/2000/svg\">\n\
             <rect width=\"{right}\" height=\"{bottom}\" fill=\"#FFFFFF\"/>\n{shapes}"
        );
        Ok(Svg { text, width, height, caption, links })
    }

    pub(crate) fn is_paper(&self) -> bool {
        matches!(self.medium, Medium::Paper(_))
    }

    /// The blank edge. A paper's page has its own.
    pub(crate) fn margin(&self) -> f64 {
        match self.medium {
            Medium::Screen => 16.0,
            Medium::Phone | Medium::Paper(_) => 2.0,
        }
    }

    /// Text whose anchor is halfway up a lower-case letter.
    pub(crate) fn style(&self, size: f64, color: RGBColor, side: HPos) -> TextStyle<'a> {
        let font = (self.families, size * UNITS * LINE_EMS).into_font();
        font.color(&color).pos(Pos::new(side, VPos::Center))
    }

    pub(crate) fn text(&self, text: &str, place: Point, style: &TextStyle<'_>) -> Drawn {
        if text.is_empty() {
            return Ok(());
        }
        self.area.draw_text(&printable(text), style, at(place))
    }

    /// Lines of text, centred from top to bottom on `(x, y)`.
    pub(crate) fn lines(&self, lines: &[String], (x, y): Point, style: &TextStyle<'_>) -> Drawn {
        let first = y - LEADING * (lines.len() as f64 - 1.0) / 2.0;
        let mut lines = lines.iter().enumerate();
        lines.try_for_each(|(n, line)| self.text(line, (x, first + n as f64 * LEADING), style))
    }

    /// Sets text across the sheet, below what has been drawn.
    pub(crate) fn paragraph(&mut self, text: &str, size: f64, color: RGBColor) -> Drawn {
        /// Room for every kind of caveat at once.
        const MAX_LINES: usize = 32;
        let (margin, style) = (self.margin(), self.style(size, color, HPos::Left));
        for line in self.font.wrap(text, size, self.width - 2.0 * margin, MAX_LINES) {
            self.text(&line, (margin, self.height + size * 0.7), &style)?;
            self.height += size * 1.4;
        }
        Ok(())
    }

    /// On a page, makes this rectangle a link.
    pub(crate) fn link(&mut self, top_left: Point, size: Point, address: &str) {
        let ((x, y), (width, height)) = (at(top_left), at(size));
        self.links.push_str(&format!(
            r#"<a href="{}" tabindex="-1"><rect x="{x}" y="{y}" width="{width}" height="{height}"/></a>"#,
            minijinja::HtmlEscape(address)
        ));
    }

    pub(crate) fn rect(&self, top_left: Point, bottom_right: Point, color: RGBColor) -> Drawn {
        self.area.draw(&Rectangle::new([at(top_left), at(bottom_right)], color.filled()))
    }
}

/// A length as plotters takes it.
pub(crate) fn units(pixels: f64) -> i32 {
    (pixels * UNITS).round() as i32
}

/// A place as plotters takes it.
pub(crate) fn at((x, y): Point) -> (i32, i32) {
    (units(x), units(y))
}

/// `text` without the characters that XML forbids or that would steer a terminal.
pub(crate) fn printable(text: &str) -> String {
    let replace = |c: char| match c {
        '\n' | '\r' | '\t' | '\u{2028}' | '\u{2029}' => ' ',
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}' => '\u{fffd}',
        _ if c.is_control() => '\u{fffd}',
        _ => c,
    };
    text.chars().map(replace).collect()
}
