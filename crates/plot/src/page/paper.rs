//! A page's charts and tables as files for a LaTeX paper.

use std::{
    collections::BTreeSet,
    fmt::Write as _,
    fs, io,
    path::{Path, PathBuf},
};

use loa_files::write_atomically;

use super::{Block, Page, latex};
use crate::{
    Font,
    draw::{Medium, SMALL},
};

const FOLDER: &str = "paper";
const CAPTIONS: &str = "captions.txt";
/// The height of the text on a conference paper's page, in inches.
const PAGE_HEIGHT: f64 = 9.0;
/// In points, where no size is asked for.
const CHART_TEXT: f64 = 7.2;
const TABLE_TEXT: f64 = 8.0;
/// A chart's axes and names need a column this many times as wide as its text is high.
const LEAST_EMS: f64 = 16.0;

/// How a paper wants its figures and tables.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PaperStyle {
    inches: f64,
    font_size: Option<f64>,
    outline: bool,
}

impl Default for PaperStyle {
    fn default() -> Self {
        Self { inches: 3.25, font_size: None, outline: false }
    }
}

impl PaperStyle {
    /// For a column so many `inches` wide, with no text under `font_size` points, and with the
    /// charts' text drawn as shapes if `outline` is set.
    pub fn new(inches: f64, font_size: Option<f64>, outline: bool) -> Result<Self, String> {
        if !(2.0..=20.0).contains(&inches) {
            return Err(format!("a column's width is in inches, from 2 to 20, and not {inches}"));
        }
        let points = font_size.unwrap_or(CHART_TEXT);
        if !(5.0..=24.0).contains(&points) {
            return Err(format!("a font's size is in points, from 5 to 24, and not {points}"));
        }
        if 72.0 * inches < LEAST_EMS * points {
            let least = (LEAST_EMS * points / 7.2).ceil() / 10.0;
            return Err(format!("text of {points} pt needs a column of at least {least} inches"));
        }
        Ok(Self { inches, font_size, outline })
    }

    /// The scale at which a chart's small print has the least size that is allowed.
    fn pixels_per_inch(self) -> f64 {
        72.0 * SMALL / self.font_size.unwrap_or(CHART_TEXT)
    }
}

/// One of the files in `paper/`, and what may be wrong with it.
struct Exhibit {
    name: String,
    bytes: Vec<u8>,
    /// In inches.
    height: f64,
    overflows: bool,
    breaks_words: bool,
}

impl Page {
    /// Writes `paper/` in `dir`: each chart as a PDF, each table as LaTeX, named after its section,
    /// and the charts' captions. Returns warnings about what may not print well.
    pub fn write_paper(
        &self,
        dir: &Path,
        font: &Font,
        style: PaperStyle,
    ) -> io::Result<Vec<String>> {
        let (mut exhibits, mut captions) = (Vec::new(), String::new());
        let (mut section, mut tables_in_section) = ("table".to_owned(), 0);
        let mut beyond_pdflatex = BTreeSet::new();
        let (caveat, scale) = (self.caveat.as_deref(), style.pixels_per_inch());
        for block in &self.blocks {
            match block {
                Block::Heading(heading) => {
                    (section, tables_in_section) = (super::file_stem(heading).to_lowercase(), 0);
                }
                Block::Chart(name, chart) => {
                    let svg = chart.draw(font, Medium::Paper(style.inches * scale), caveat)?;
                    let _ = writeln!(captions, "{name}.pdf\n{}\n", svg.caption);
                    let pdf = svg.pdf(font, scale, style.outline)?;
                    exhibits.push(Exhibit {
                        name: format!("{name}.pdf"),
                        bytes: pdf.bytes,
                        height: svg.height / scale,
                        overflows: pdf.overflows,
                        breaks_words: svg.text.contains("\n…"),
                    });
                }
                Block::Table(table) => {
                    tables_in_section += 1;
                    let name = match tables_in_section {
                        1 => format!("{section}.tex"),
                        nth => format!("{section}-{nth}.tex"),
                    };
                    let points = style.font_size.unwrap_or(TABLE_TEXT);
                    let latex::Tabular { text, height, overflows, splits_words } =
                        latex::tabular(table, caveat, style.inches, points);
                    beyond_pdflatex.extend(text.chars().filter(|&c| !latex::suits_pdflatex(c)));
                    let bytes = text.into_bytes();
                    exhibits.push(Exhibit {
                        name,
                        bytes,
                        height,
                        overflows,
                        breaks_words: splits_words,
                    });
                }
                Block::Ready(..) => {}
            }
        }
        // It goes first, since it marks the folder as a report's.
        write_atomically(&dir.join(FOLDER).join(CAPTIONS), captions.as_bytes())?;
        for Exhibit { name, bytes, .. } in &exhibits {
            write_atomically(&dir.join(FOLDER).join(name), bytes)?;
        }

        let mut warnings = misfits(&exhibits);
        if !beyond_pdflatex.is_empty() {
            warnings.push(format!(
                "the LaTeX tables hold characters that plain pdfLaTeX cannot set, such as {}; \
                 use LuaLaTeX or XeLaTeX with a font that has them",
                String::from_iter(beyond_pdflatex.iter().take(8).flat_map(|&c| [' ', c]).skip(1))
            ));
        }
        Ok(warnings)
    }

    /// A file in the `paper/` of `dir`, if [`write_paper`](Self::write_paper) did not make that.
    pub fn foreign_paper_in(dir: &Path) -> Option<PathBuf> {
        let folder = Some(dir.join(FOLDER)).filter(|folder| !folder.join(CAPTIONS).exists())?;
        if folder.is_file() {
            return Some(folder);
        }
        fs::read_dir(folder).ok()?.flatten().map(|file| file.path()).min()
    }
}

/// A warning for each way in which some of the exhibits do not fit.
fn misfits(exhibits: &[Exhibit]) -> Vec<String> {
    let warning = |fault: &str, has_it: fn(&Exhibit) -> bool| {
        let names = Vec::from_iter(exhibits.iter().filter(|it| has_it(it)).map(|it| &*it.name));
        (!names.is_empty()).then(|| format!("{fault}: {}", names.join(", ")))
    };
    let too_tall = format!("over {PAGE_HEIGHT} inches tall, so more than a page");
    let warnings = [
        warning(&too_tall, |it| it.height > PAGE_HEIGHT),
        warning("wider than the column, so use a wider one or smaller text", |it| it.overflows),
        warning("words are split or cut short, so use shorter names or a wider column", |it| {
            it.breaks_words
        }),
    ];
    warnings.into_iter().flatten().collect()
}
