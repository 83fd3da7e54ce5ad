//! From SVG to PNG and PDF.

use std::{collections::HashMap, io};

use pdf_writer::{Content, Name, Rect, Ref};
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
    pub(crate) width: f64,
    pub(crate) height: f64,
    pub(crate) caption: String,
    pub(super) links: String,
}

/// A figure for a paper.
pub(crate) struct Pdf {
    pub(crate) bytes: Vec<u8>,
    /// Whether some text runs past the left or the right edge.
    pub(crate) overflows: bool,
}

impl Svg {
    /// The text for a page, in which parts of the figure are links. A table has the same ones for
    /// the keyboard and for screen readers.
    pub(crate) fn with_links(self) -> String {
        match self.text.rsplit_once("</svg>") {
            Some((shapes, _)) if !self.links.is_empty() => format!(
                r#"{shapes}<g class="links" fill="transparent" aria-hidden="true">{}</g></svg>"#,
                self.links
            ),
            _ => self.text,
        }
    }

    fn tree(&self, font: &Font) -> io::Result<usvg::Tree> {
        let mut options = usvg::Options::default();
        font.load_into(options.fontdb_mut());
        // The SVG names families for its readers' sake, and a loaded font may share a name.
        options.font_resolver.select_font = Box::new(|_, fonts| Some(fonts.faces().next()?.id));
        // Plotters centres a line with `dy`, which in right-to-left text moves only one letter.
        let text = self.text.replace(r#" dy="0.5ex""#, r#" dominant-baseline="middle""#);
        usvg::Tree::from_str(&text, &options).map_err(io::Error::other)
    }

    /// Vectors and text, with the glyphs that it uses embedded, or else drawn as outlines.
    pub(crate) fn pdf(&self, font: &Font, pixels_per_inch: f64, outline: bool) -> io::Result<Pdf> {
        let tree = self.tree(font)?;
        let options = svg2pdf::ConversionOptions { embed_text: !outline, ..Default::default() };
        let (figure, root) = svg2pdf::to_chunk(&tree, options)
            .map_err(|error| io::Error::other(format!("cannot make a PDF: {error}")))?;
        let size = [self.width, self.height].map(|side| (72.0 * side / pixels_per_inch) as f32);
        let drawn = tree.root().abs_bounding_box();
        let overflows = drawn.left() < -1.0 || drawn.right() > tree.size().width() + 1.0;
        Ok(Pdf { bytes: on_a_page(&figure, root, size), overflows })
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
        // The next level makes the file a quarter smaller, and takes four times as long.
        encoder.set_deflate_compression(png::DeflateCompression::Level(1));
        encoder.set_filter(png::Filter::Up);
        let (xppu, yppu) = (PIXELS_PER_METRE, PIXELS_PER_METRE);
        encoder.set_pixel_dims(Some(png::PixelDimensions { xppu, yppu, unit: png::Unit::Meter }));
        let mut writer = encoder.write_header()?;
        writer.write_image_data(pixels.as_flattened())?;
        writer.finish()?;
        Ok(file)
    }
}

/// A PDF file of one page, which `figure` fills.
///
/// svg2pdf can write the page too, but pdfTeX warns of its version, 1.7, and of its transparency
/// group wherever two figures share a page.
fn on_a_page(figure: &pdf_writer::Chunk, root: Ref, [width, height]: [f32; 2]) -> Vec<u8> {
    const FIGURE: Name<'_> = Name(b"Figure");
    let mut next = Ref::new(1);
    let [catalog, pages, page, content] = std::array::from_fn(|_| next.bump());
    let mut numbers = HashMap::new();
    let figure = figure.renumber(|old| *numbers.entry(old).or_insert_with(|| next.bump()));

    let mut pdf = pdf_writer::Pdf::new();
    pdf.set_version(1, 5);
    pdf.catalog(catalog).pages(pages);
    pdf.pages(pages).kids([page]).count(1);
    pdf.page(page)
        .media_box(Rect::new(0.0, 0.0, width, height))
        .parent(pages)
        .contents(content)
        .resources()
        .x_objects()
        .pair(FIGURE, numbers[&root]);
    // The figure is one unit square.
    let mut drawing = Content::new();
    drawing.transform([width, 0.0, 0.0, height, 0.0, 0.0]).x_object(FIGURE);
    pdf.stream(content, &drawing.finish());
    pdf.extend(&figure);
    pdf.finish()
}
