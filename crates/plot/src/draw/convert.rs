//! From SVG to PNG and PDF.

use std::io;

use resvg::{
    tiny_skia::{Pixmap, Transform},
    usvg,
};

use super::Font;

/// Pixels to a CSS pixel. A chart of the usual width then prints 12 cm wide at 300 dpi.
const SCALE: u32 = 2;
const PIXELS_PER_METRE: u32 = 11_811;

/// A drawn figure, whose text stays text.
pub(crate) struct Svg {
    pub(crate) text: String,
    pub(crate) height: f64,
    pub(crate) caption: String,
}

impl Svg {
    fn tree(&self, font: &Font) -> io::Result<usvg::Tree> {
        let mut options = usvg::Options::default();
        font.load_into(options.fontdb_mut());
        // The SVG names families for its readers' sake, and a loaded font may share a name.
        options.font_resolver.select_font = Box::new(|_, fonts| Some(fonts.faces().next()?.id));
        // Plotters centres a line with `dy`, which in right-to-left text moves only one letter.
        let text = self.text.replace(r#" dy="0.5ex""#, r#" dominant-baseline="middle""#);
        usvg::Tree::from_str(&text, &options).map_err(io::Error::other)
    }

    /// Vectors and text, with the glyphs that it uses embedded.
    pub(crate) fn pdf(&self, font: &Font, pixels_per_inch: f64) -> io::Result<Vec<u8>> {
        let page = svg2pdf::PageOptions { dpi: pixels_per_inch as f32 };
        svg2pdf::to_pdf(&self.tree(font)?, svg2pdf::ConversionOptions::default(), page)
            .map_err(|error| io::Error::other(format!("cannot make a PDF: {error}")))
    }

    pub(crate) fn png(&self, font: &Font) -> io::Result<Vec<u8>> {
        let tree = self.tree(font)?;
        let size = tree.size().to_int_size();
        let (width, height) = (size.width() * SCALE, size.height() * SCALE);
        let mut pixmap =
            Pixmap::new(width, height).ok_or_else(|| io::Error::other("a chart is too large"))?;
        let scale = Transform::from_scale(SCALE as f32, SCALE as f32);
        resvg::render(&tree, scale, &mut pixmap.as_mut());
        // The sheet is opaque, and publishers refuse pictures with an alpha channel.
        let (pixels, _) = pixmap.data().as_chunks();
        let pixels: Vec<_> =
            pixels.iter().map(|&[red, green, blue, _]| [red, green, blue]).collect();

        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, width, height);
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_deflate_compression(png::DeflateCompression::Level(2));
        encoder.set_filter(png::Filter::Up);
        let (xppu, yppu) = (PIXELS_PER_METRE, PIXELS_PER_METRE);
        encoder.set_pixel_dims(Some(png::PixelDimensions { xppu, yppu, unit: png::Unit::Meter }));
        let mut writer = encoder.write_header()?;
        writer.write_image_data(pixels.as_flattened())?;
        writer.finish()?;
        Ok(file)
    }
}
