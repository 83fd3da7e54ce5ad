//! A canvas as PNG.
//!
//! Plotters smooths neither polygons nor wide lines, and rounds each glyph's place. So outlines
//! go through the font rasterizer, and plotters blends the pixels.

use std::io;

use ab_glyph::{Font as _, PxScale, point};
use ab_glyph_rasterizer::Rasterizer;
use plotters::{
    prelude::{BitMapBackend, DrawingBackend},
    style::{Color as _, RGBColor},
};

use super::{
    Align, Canvas, Point, Shape, TextStyle,
    font::{Font, advance, units_per_em},
};

/// Pixels to a CSS pixel. A chart of the usual width then prints 12 cm wide at 300 dpi.
const SCALE: f64 = 2.0;
const PIXELS_PER_METRE: u32 = 11_811;
/// Half the height of a lower-case letter, in ems.
const MIDLINE: f64 = 0.27;

impl Canvas<'_> {
    pub(crate) fn png(&self) -> io::Result<Vec<u8>> {
        let [width, height] = [self.width, self.height].map(|side| (side.ceil() * SCALE) as u32);
        let mut pixels = vec![0xff; 3 * width as usize * height as usize];
        let mut bitmap = Bitmap(BitMapBackend::with_buffer(&mut pixels, (width, height)));
        for shape in &self.shapes {
            match shape {
                Shape::Rect(corners, color) => {
                    let [from, to] = corners
                        .map(|(x, y)| ((x * SCALE).round() as i32, (y * SCALE).round() as i32));
                    if from.0 < to.0 && from.1 < to.1 {
                        bitmap.0.draw_rect(from, to, color, true).map_err(io::Error::other)?;
                    }
                }
                Shape::Polygon(corners, color, opacity) => {
                    bitmap.fill(&[corners], *color, *opacity);
                }
                Shape::Line(points, color, width) => {
                    // Short runs have small bounding boxes, which are quick to scan.
                    for start in (0..points.len()).step_by(16) {
                        let run = &points[start..points.len().min(start + 17)];
                        let strokes = run.windows(2).map(|ends| stroke(ends[0], ends[1], *width));
                        bitmap.fill(&strokes.collect::<Vec<_>>(), *color, 1.0);
                    }
                }
                Shape::Text(text, at, style) => bitmap.text(self.font, text, *at, *style),
            }
        }
        drop(bitmap);

        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, width, height);
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_deflate_compression(png::DeflateCompression::Level(2));
        encoder.set_filter(png::Filter::Up);
        let (xppu, yppu) = (PIXELS_PER_METRE, PIXELS_PER_METRE);
        encoder.set_pixel_dims(Some(png::PixelDimensions { xppu, yppu, unit: png::Unit::Meter }));
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&pixels)?;
        writer.finish()?;
        Ok(file)
    }
}

/// The outline of a line with pointed ends, which close the gaps at a path's corners.
fn stroke(from: Point, to: Point, width: f64) -> [Point; 6] {
    let scale = width / 2.0 / libm::hypot(to.0 - from.0, to.1 - from.1).max(1e-9);
    let (dx, dy) = ((to.0 - from.0) * scale, (to.1 - from.1) * scale);
    let around =
        |(x, y): Point, dx: f64, dy: f64| [(x - dy, y + dx), (x + dx, y + dy), (x + dy, y - dx)];
    let ([a, b, c], [d, e, f]) = (around(to, dx, dy), around(from, -dx, -dy));
    [a, b, c, d, e, f]
}

struct Bitmap<'a>(BitMapBackend<'a>);

impl Bitmap<'_> {
    fn blend(&mut self, at: (i32, i32), color: RGBColor, opacity: f64) {
        if opacity > 0.004 {
            // A bitmap in memory cannot fail, and ignores what lies outside it.
            let _ = self.0.draw_pixel(at, color.mix(opacity.min(1.0)).to_backend_color());
        }
    }

    fn fill(&mut self, outlines: &[impl AsRef<[Point]>], color: RGBColor, opacity: f64) {
        let corners = || outlines.iter().flat_map(AsRef::as_ref);
        let Some(&first) = corners().next() else { return };
        let least = corners().fold(first, |a, b| (a.0.min(b.0), a.1.min(b.1)));
        let most = corners().fold(first, |a, b| (a.0.max(b.0), a.1.max(b.1)));
        let (left, top) = ((least.0 * SCALE).floor() - 1.0, (least.1 * SCALE).floor() - 1.0);
        let (width, height) = (most.0 * SCALE - left + 3.0, most.1 * SCALE - top + 3.0);
        let mut raster = Rasterizer::new(width as usize, height as usize);
        let place = |&(x, y): &Point| point((x * SCALE - left) as f32, (y * SCALE - top) as f32);
        for outline in outlines.iter().map(AsRef::as_ref) {
            for (from, to) in outline.iter().zip(outline.iter().cycle().skip(1)) {
                raster.draw_line(place(from), place(to));
            }
        }
        raster.for_each_pixel_2d(|x, y, coverage| {
            let at = (left as i32 + x as i32, top as i32 + y as i32);
            self.blend(at, color, opacity * f64::from(coverage).min(1.0));
        });
    }

    fn text(&mut self, font: &Font, text: &str, at: Point, style: TextStyle) {
        let size = style.size * SCALE;
        let glyphs: Vec<_> = text.chars().map(|c| font.glyph(c)).collect();
        let width = size * glyphs.iter().map(|&(face, id)| advance(face, id)).sum::<f64>();
        let mut pen = match style.align {
            Align::Left => 0.0,
            Align::Centre | Align::Upward => -width / 2.0,
            Align::Right => -width,
        };
        let (x0, y0) = ((at.0 * SCALE).round() as i32, (at.1 * SCALE).round() as i32);
        for (face, id) in glyphs {
            let scale = PxScale::from(size as f32 * face.height_unscaled() / units_per_em(face));
            let origin = point(pen as f32, (MIDLINE * size).round() as f32);
            pen += size * advance(face, id);
            let outline = face.outline_glyph(id.with_scale_and_position(scale, origin));
            let Some(outline) = outline else { continue };
            let bounds = outline.px_bounds();
            // Only a damaged font has a glyph this large.
            if bounds.width().max(bounds.height()) > 8.0 * size as f32 {
                continue;
            }
            outline.draw(|x, y, coverage| {
                let (x, y) = (bounds.min.x as i32 + x as i32, bounds.min.y as i32 + y as i32);
                let (x, y) = if style.align == Align::Upward { (y, -x) } else { (x, y) };
                self.blend((x0 + x, y0 + y), style.color, coverage.into());
            });
        }
    }
}
