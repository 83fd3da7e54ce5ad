//! A page's charts and tables as files for a LaTeX paper.

use std::{
    collections::BTreeSet,
    fmt::Write as _,
    fs, io,
    path::{Path, PathBuf},
    str::FromStr,
};

use loa_files::write_atomically;

use super::{Block, Page, latex};
use crate::{Font, draw::Medium};

const FOLDER: &str = "paper";
const CAPTIONS: &str = "captions.txt";
/// Small print, of 12 pixels, then comes out at 7.2 points.
const PIXELS_PER_INCH: f64 = 120.0;
/// The height of the text on a conference paper's page, in inches.
const PAGE_HEIGHT: f64 = 9.0;

/// The width of a paper's column, which parses from inches.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ColumnWidth(f64);

impl FromStr for ColumnWidth {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let inches = text.trim().trim_end_matches("in").trim_end().parse().ok();
        let inches = inches.filter(|inches| (2.0..=20.0).contains(inches));
        inches.map(Self).ok_or_else(|| "a column's width is in inches, from 2 to 20".to_owned())
    }
}

impl Page {
    /// Writes `paper/` in `dir`: each chart as a PDF, each table as LaTeX, named after its section,
    /// and the charts' captions. Returns warnings about what may not print well.
    pub fn write_paper(
        &self,
        dir: &Path,
        font: &Font,
        ColumnWidth(inches): ColumnWidth,
    ) -> io::Result<Vec<String>> {
        let (mut files, mut captions) = (Vec::new(), String::new());
        let (mut section, mut tables_in_section) = ("table".to_owned(), 0);
        let mut beyond_pdflatex = BTreeSet::new();
        let caveat = self.caveat.as_deref();
        for block in &self.blocks {
            match block {
                Block::Heading(heading) => {
                    (section, tables_in_section) = (super::file_stem(heading).to_lowercase(), 0);
                }
                Block::Chart(name, chart) => {
                    let svg = chart.draw(font, Medium::Paper(inches * PIXELS_PER_INCH), caveat)?;
                    let _ = writeln!(captions, "{name}.pdf\n{}\n", svg.caption);
                    let pdf = svg.pdf(font, PIXELS_PER_INCH)?;
                    files.push((format!("{name}.pdf"), pdf, svg.height / PIXELS_PER_INCH));
                }
                Block::Table(table) => {
                    tables_in_section += 1;
                    let name = match tables_in_section {
                        1 => format!("{section}.tex"),
                        nth => format!("{section}-{nth}.tex"),
                    };
                    let (text, height) = latex::tabular(table, caveat, inches);
                    beyond_pdflatex.extend(text.chars().filter(|&c| !latex::suits_pdflatex(c)));
                    files.push((name, text.into_bytes(), height));
                }
                Block::Ready(..) => {}
            }
        }
        // It goes first, since it marks the folder as a report's.
        write_atomically(&dir.join(FOLDER).join(CAPTIONS), captions.as_bytes())?;
        for (name, bytes, _) in &files {
            write_atomically(&dir.join(FOLDER).join(name), bytes)?;
        }

        let mut warnings = Vec::new();
        let tall: Vec<_> = files.iter().filter(|f| f.2 > PAGE_HEIGHT).map(|f| &*f.0).collect();
        if !tall.is_empty() {
            let tall = tall.join(", ");
            warnings.push(format!("over {PAGE_HEIGHT} inches tall, so more than a page: {tall}"));
        }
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
