//! A canvas as SVG, whose text stays text.

use std::io;

use plotters::{
    prelude::{IntoDrawingArea, PathElement, Polygon, Rectangle, SVGBackend, Text},
    style::{
        Color as _, FontTransform, IntoFont,
        text_anchor::{HPos, Pos, VPos},
    },
};

use super::{Align, Canvas, PAPER, Point, Shape};

/// Plotters takes whole coordinates, so they count tenths of a pixel.
const UNITS: f64 = 10.0;
/// Plotters' font size is a line's height, which it takes to be this many ems.
const LINE_EMS: f64 = 1.24;

impl Canvas<'_> {
    pub(crate) fn svg(&self) -> io::Result<String> {
        let place = |&(x, y): &Point| ((x * UNITS).round() as i32, (y * UNITS).round() as i32);
        let places = |points: &[Point]| points.iter().map(place).collect::<Vec<_>>();
        let (width, height) = (self.width as u32, self.height.ceil() as u32);
        let size = (width * UNITS as u32, height * UNITS as u32);
        let mut svg = String::new();
        let area = SVGBackend::with_string(&mut svg, size).into_drawing_area();
        area.fill(&PAPER).map_err(io::Error::other)?;
        for shape in &self.shapes {
            match shape {
                Shape::Rect(corners, color) => {
                    area.draw(&Rectangle::new(corners.each_ref().map(place), color.filled()))
                }
                Shape::Polygon(corners, color, opacity) => {
                    area.draw(&Polygon::new(places(corners), color.mix(*opacity).filled()))
                }
                Shape::Line(points, color, width) => {
                    let stroke = color.stroke_width((width * UNITS) as u32);
                    area.draw(&PathElement::new(places(points), stroke))
                }
                Shape::Text(text, at, style) => {
                    let (side, turn) = match style.align {
                        Align::Left => (HPos::Left, FontTransform::None),
                        Align::Centre => (HPos::Center, FontTransform::None),
                        Align::Right => (HPos::Right, FontTransform::None),
                        Align::Upward => (HPos::Center, FontTransform::Rotate270),
                    };
                    let font = (self.font.families(), style.size * UNITS * LINE_EMS).into_font();
                    let style = font.transform(turn).color(&style.color);
                    let style = style.pos(Pos::new(side, VPos::Center));
                    area.draw(&Text::new(text.as_str(), place(at), style))
                }
            }
            .map_err(io::Error::other)?;
        }
        area.present().map_err(io::Error::other)?;
        drop(area);
        Ok(svg.replacen(
            &format!(r#"width="{}" height="{}""#, size.0, size.1),
            &format!(r#"width="{width}" height="{height}" stroke-linejoin="round""#),
            1,
        ))
    }
}
