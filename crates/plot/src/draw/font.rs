//! The typeface of charts, and fitting text to a width.

use std::{
    collections::BTreeSet,
    fs::File,
    io::{self, Read},
    path::Path,
};

use ab_glyph::{Font as _, FontArc, GlyphId};

const MAX_FONT_BYTES: u64 = 128 << 20;
/// A reader's own fonts draw an SVG's text. These are no wider than the built-in one.
const BUILT_IN_FAMILIES: &str = "DejaVu Sans, Verdana, Arial, sans-serif";

/// The typeface of charts. The default, DejaVu Sans, is built in.
#[derive(Clone, Debug)]
pub struct Font {
    /// In order of preference.
    faces: Vec<FontArc>,
    families: String,
}

impl Default for Font {
    fn default() -> Self {
        let face = FontArc::try_from_slice(dejavu::sans::regular()).expect("DejaVu Sans is valid");
        Self { faces: vec![face], families: BUILT_IN_FAMILIES.to_owned() }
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
        let mut font = Self::default();
        if let Some(family) = family_name(&bytes) {
            font.families = format!("'{family}', {BUILT_IN_FAMILIES}");
        }
        let face = FontArc::try_from_vec(bytes)
            .map_err(|_| invalid("it is not a TrueType or OpenType font (.ttf, .otf or .ttc)"))?;
        font.faces.insert(0, face);
        Ok(font)
    }

    pub(super) fn families(&self) -> &str {
        &self.families
    }

    /// The first face that has `c`; failing that, the last face's empty box.
    pub(super) fn glyph(&self, c: char) -> (&FontArc, GlyphId) {
        let mut glyphs = self.faces.iter().map(|face| (face, face.glyph_id(c)));
        glyphs.find(|(_, id)| id.0 != 0).unwrap_or((&self.faces[self.faces.len() - 1], GlyphId(0)))
    }

    /// The room that `text` needs in any of the faces, since an SVG's reader may lack the first.
    pub(crate) fn width(&self, text: &str, size: f64) -> f64 {
        size * text.chars().map(|c| self.widest(c)).sum::<f64>()
    }

    fn widest(&self, c: char) -> f64 {
        let glyphs = self.faces.iter().map(|face| (face, face.glyph_id(c)));
        let known = glyphs.filter(|(_, id)| id.0 != 0);
        known.map(|(face, id)| advance(face, id)).reduce(f64::max).unwrap_or(1.0)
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
        let mut lines = Vec::new();
        let mut rest = text.trim();
        while let Some((start, end)) = overflow(&mut rest.char_indices(), width) {
            if lines.len() + 1 >= most {
                let cut = overflow(&mut rest.char_indices().rev(), width - size);
                lines.push(format!("…{}", &rest[cut.map_or(0, |(_, end)| end)..]));
                return lines;
            }
            let gap =
                rest[..start].rfind([' ', ',', ':', '-', '_', '/']).filter(|&at| at > start / 2);
            let cut = gap.map_or(if start == 0 { end } else { start }, |at| at + 1);
            lines.push(rest[..cut].trim_end().to_owned());
            rest = rest[cut..].trim_start();
        }
        lines.extend((!rest.is_empty()).then(|| rest.to_owned()));
        lines
    }

    /// What a reader should know about how these characters come out in a PNG.
    pub(crate) fn warnings(&self, characters: &BTreeSet<char>) -> Vec<String> {
        let mut warnings = Vec::new();
        let missing: Vec<_> = characters.iter().filter(|&&c| self.glyph(c).1.0 == 0).collect();
        if !missing.is_empty() {
            let shown = missing.iter().take(8).map(|&&c| format!("{c} (U+{:04X})", u32::from(c)));
            warnings.push(format!(
                "the font has no glyph for {}{}, so the PNG charts show boxes; \
                 choose another with --font FILE.ttf",
                shown.collect::<Vec<_>>().join(", "),
                if missing.len() > 8 { " and others" } else { "" },
            ));
        }
        // From Hebrew to Myanmar: scripts that run right to left, or join or reorder their letters.
        if characters.range('\u{590}'..'\u{10a0}').next().is_some() {
            warnings.push(
                "the PNG charts set letters one by one from left to right, which does not suit \
                 the script of some names; use the SVG charts"
                    .to_owned(),
            );
        }
        warnings
    }
}

/// In ems.
pub(super) fn advance(face: &FontArc, id: GlyphId) -> f64 {
    f64::from(face.h_advance_unscaled(id) / units_per_em(face))
}

pub(super) fn units_per_em(face: &FontArc) -> f32 {
    face.units_per_em().unwrap_or(1000.0)
}

fn family_name(bytes: &[u8]) -> Option<String> {
    let names = ttf_parser::Face::parse(bytes, 0).ok()?.names().into_iter();
    let mut families = names.filter(|name| name.name_id == ttf_parser::name_id::FAMILY);
    let family = families.find_map(|name| name.to_string())?;
    Some(family.chars().filter(|&c| c.is_alphanumeric() || " -_".contains(c)).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wrapped_text_fits_and_keeps_both_ends() {
        let font = Font::default();
        for text in ["mcts:nodes=2000,exploration=0.7,".repeat(9) + "end", "名".repeat(90) + "end"]
        {
            let lines = font.wrap(&text, 13.0, 200.0, 3);
            assert_eq!(lines.len(), 3);
            assert!(lines.iter().all(|line| font.width(line, 13.0) <= 200.001), "{lines:?}");
            assert!(text.starts_with(&lines[0]) && lines[2].ends_with("end"));
        }
        assert_eq!(font.wrap("one two three", 13.0, 60.0, 9), ["one two", "three"]);
    }
}
