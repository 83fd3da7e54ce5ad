//! The typeface of charts, and fitting text to a width.

use std::{
    collections::BTreeSet,
    fmt,
    fs::File,
    io::{self, Read},
    path::Path,
    sync::Arc,
};

use resvg::usvg::fontdb::{Database, Source};
use ttf_parser::Face;

const MAX_FONT_BYTES: u64 = 128 << 20;
/// A reader's own fonts draw an SVG's text. These are no wider than the built-in one.
const BUILT_IN_FAMILIES: &str = "DejaVu Sans, Verdana, Arial, sans-serif";

/// The widths of ASCII's characters from the space on, in hundredths of an em and rounded up, as
/// LaTeX sets them in Computer Modern at 8 pt. Times is narrower.
const COMPUTER_MODERN: [u8; 95] = [
    36, 30, 54, 89, 54, 89, 83, 30, 42, 42, 54, 83, 30, 36, 30, 54, 54, 54, 54, 54, 54, 54, 54, 54,
    54, 54, 30, 30, 83, 83, 83, 51, 83, 80, 76, 77, 82, 73, 70, 84, 80, 39, 55, 83, 67, 98, 80, 83,
    73, 83, 79, 60, 77, 80, 80, 110, 80, 80, 65, 30, 54, 30, 54, 42, 30, 54, 60, 48, 60, 48, 33,
    54, 60, 30, 33, 57, 30, 89, 60, 54, 60, 57, 42, 42, 42, 60, 57, 77, 57, 57, 48, 54, 30, 54, 54,
];

/// The typeface of charts. The default, DejaVu Sans, is built in.
#[derive(Clone)]
pub struct Font {
    /// Font files, in order of preference.
    files: Vec<Arc<dyn AsRef<[u8]> + Send + Sync>>,
    families: String,
}

impl Default for Font {
    fn default() -> Self {
        let families = BUILT_IN_FAMILIES.to_owned();
        Self { files: vec![Arc::new(dejavu::sans::regular())], families }
    }
}

impl fmt::Debug for Font {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Font").field("families", &self.families).finish_non_exhaustive()
    }
}

impl Font {
    /// Reads a TrueType or OpenType file. The built-in font supplies any glyph that it lacks.
    pub fn load(path: &Path) -> io::Result<Self> {
        Self::read(path).map_err(|error| {
            io::Error::new(error.kind(), format!("cannot use the font {}: {error}", path.display()))
        })
    }

    fn read(path: &Path) -> io::Result<Self> {
        let invalid = |reason: &str| io::Error::new(io::ErrorKind::InvalidData, reason);
        let mut bytes = Vec::new();
        File::open(path)?.take(MAX_FONT_BYTES + 1).read_to_end(&mut bytes)?;
        if bytes.len() as u64 > MAX_FONT_BYTES {
            return Err(invalid("it is larger than 128 MiB"));
        }
        let (file, mut fonts) = (Arc::new(bytes), Database::new());
        fonts.load_font_source(Source::Binary(file.clone()));
        let Some((family, _)) = fonts.faces().find_map(|face| face.families.first()) else {
            return Err(invalid("it is not a TrueType or OpenType font (.ttf, .otf or .ttc)"));
        };
        let family = family.replace(|c: char| !c.is_alphanumeric() && !" -_".contains(c), "");
        let mut font = Self::default();
        font.files.insert(0, file);
        font.families = format!("'{family}', {BUILT_IN_FAMILIES}");
        Ok(font)
    }

    pub(super) fn families(&self) -> &str {
        &self.families
    }

    pub(super) fn load_into(&self, fonts: &mut Database) {
        for file in &self.files {
            fonts.load_font_source(Source::Binary(file.clone()));
        }
    }

    pub(crate) fn metrics(&self) -> Metrics<'_> {
        let faces = self.files.iter().flat_map(|file| Face::parse((**file).as_ref(), 0));
        Metrics { faces: faces.collect(), is_latex: false }
    }

    /// Measures the text of a table as LaTeX will set it.
    pub(crate) fn latex_metrics(&self) -> Metrics<'_> {
        Metrics { is_latex: true, ..self.metrics() }
    }

    /// A warning, if some of these characters come out as boxes.
    pub(crate) fn missing_glyphs(&self, characters: &BTreeSet<char>) -> Option<String> {
        let metrics = self.metrics();
        let missing: Vec<_> =
            characters.iter().filter(|&&c| metrics.advances(c).next().is_none()).collect();
        let shown = missing.iter().take(8).map(|&&c| format!("{c} (U+{:04X})", u32::from(c)));
        (!missing.is_empty()).then(|| {
            format!(
                "the font has no glyph for {}{}, so PNG and PDF charts show boxes; \
                 choose another with --font FILE.ttf",
                shown.collect::<Vec<_>>().join(", "),
                if missing.len() > 8 { " and others" } else { "" },
            )
        })
    }
}

/// Measures text in a [`Font`], which plotters can only guess at.
pub(crate) struct Metrics<'a> {
    faces: Vec<Face<'a>>,
    is_latex: bool,
}

impl Metrics<'_> {
    /// In ems, in each face that has `c`.
    fn advances(&self, c: char) -> impl Iterator<Item = f64> {
        self.faces.iter().filter_map(move |face| {
            let advance = face.glyph_hor_advance(face.glyph_index(c)?)?;
            Some(f64::from(advance) / f64::from(face.units_per_em()))
        })
    }

    /// The room that `text` needs in any of the faces, since an SVG's reader may lack the first.
    pub(crate) fn width(&self, text: &str, size: f64) -> f64 {
        size * text.chars().map(|c| self.widest(c)).sum::<f64>()
    }

    fn widest(&self, c: char) -> f64 {
        if self.is_latex && (' '..='~').contains(&c) {
            return f64::from(COMPUTER_MODERN[c as usize - ' ' as usize]) / 100.0;
        }
        self.advances(c).reduce(f64::max).unwrap_or(1.0)
    }

    /// The room that the longest of `texts` needs.
    pub(crate) fn longest(&self, texts: impl IntoIterator<Item: AsRef<str>>, size: f64) -> f64 {
        texts.into_iter().map(|text| self.width(text.as_ref(), size)).fold(0.0, f64::max)
    }

    /// Breaks `text` into lines no wider than `width`. If it needs more than `most`, the last
    /// holds the end of the text, which is where the names of a sweep's agents differ.
    pub(crate) fn wrap(&self, text: &str, size: f64, width: f64, most: usize) -> Vec<String> {
        let overflow = |chars: &mut dyn Iterator<Item = (usize, char)>, room: f64| {
            let mut used = 0.0;
            for (index, c) in chars {
                used += size * self.widest(c);
                if used > room + 1e-6 {
                    return Some((index, index + c.len_utf8()));
                }
            }
            None
        };
        let (text, mut lines) = (super::printable(text), Vec::new());
        let mut rest = text.trim();
        while let Some((start, end)) = overflow(&mut rest.char_indices(), width) {
            if lines.len() + 1 >= most {
                let cut = overflow(&mut rest.char_indices().rev(), width - size);
                lines.push(format!("…{}", &rest[cut.map_or(0, |(_, end)| end)..]));
                return lines;
            }
            let cut = line_break(rest, start).unwrap_or(if start == 0 { end } else { start });
            lines.push(rest[..cut].trim_end().to_owned());
            rest = rest[cut..].trim_start();
        }
        lines.extend((!rest.is_empty()).then(|| rest.to_owned()));
        lines
    }
}

/// Where to end a line of `text` that has room for `room` bytes: between words or settings if that
/// fills a third of it, and failing that anywhere but within a number.
fn line_break(text: &str, room: usize) -> Option<usize> {
    let is_in_number = |at: usize| {
        let is_numeric = |c: char| c.is_ascii_digit() || ",.-".contains(c);
        text[..at].ends_with(is_numeric) && text[at..].starts_with(|c: char| c.is_ascii_digit())
    };
    let after = |marks: &[char], least: usize| {
        let places = text[..room].rmatch_indices(marks).map(|(at, _)| at + 1);
        places.take_while(|&at| at > least).find(|&at| !is_in_number(at))
    };
    if room > 0 && text[room..].starts_with(' ') {
        return Some(room);
    }
    after(&[' ', ',', ':'], room / 3 + 1)
        .or_else(|| after(&['-', '_', '/', '='], room / 3 + 1))
        .or_else(|| after(&[' '], 0))
        .or_else(|| after(&[',', ':', '='], 0).filter(|_| is_in_number(room)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wrapped_text_fits_and_keeps_both_ends() {
        let font = Font::default();
        let font = font.metrics();
        for text in ["mcts:nodes=2000,exploration=0.7,".repeat(9) + "end", "名".repeat(90) + "end"]
        {
            let lines = font.wrap(&text, 13.0, 200.0, 3);
            assert_eq!(lines.len(), 3);
            assert!(lines.iter().all(|line| font.width(line, 13.0) <= 200.001), "{lines:?}");
            assert!(text.starts_with(&lines[0]) && lines[2].ends_with("end"));
        }
        assert_eq!(font.wrap("one two three", 13.0, 60.0, 9), ["one two", "three"]);
        assert_eq!(font.wrap("in all 1,000 games", 13.0, 60.0, 9), ["in all", "1,000", "games"]);
        assert_eq!(font.wrap("c=1600000000", 13.0, 90.0, 9), ["c=", "1600000000"]);
    }
}
