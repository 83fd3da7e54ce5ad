//! A self-contained HTML page of text, tables and charts.

mod latex;
mod paper;
mod preview;
mod provenance;
mod table;
mod words;

use std::{collections::BTreeSet, io, path::Path};

use loa_files::write_atomically;
use minijinja::{Environment, Value, context};
pub use paper::PaperStyle;
pub use provenance::Provenance;
pub use table::Table;
pub use words::{caveat_sentence, listed, quoted};

use crate::{Chart, Font, draw::Medium};

#[derive(Clone, Debug)]
enum Block {
    /// The template's name for this kind of block, and its content.
    Ready(&'static str, Value),
    Heading(String),
    Table(Table),
    Chart(String, Box<Chart>),
}

/// A report.html that loads nothing from the network, and the files of its charts.
///
/// Whatever the order of the calls, it opens with its [`answer`](Self::answer) and ends with its
/// [`provenance`](Self::provenance).
///
/// ```
/// use loa_plot::{Font, LineChart, Page, Series};
///
/// let loss = Series::new("validation").points([(1.0, 0.69), (2.0, 0.55)]);
/// let mut page = Page::new("A tune");
/// page.heading("Progress").chart("loss", LineChart::new("Loss", "Round", "Loss").series(loss));
/// let folder = tempfile::tempdir()?;
/// page.write(folder.path(), &Font::default())?;
/// assert!(folder.path().join("charts/loss.png").exists());
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Page {
    title: String,
    blocks: Vec<Block>,
    caveat: Option<String>,
    provenance: Option<Provenance>,
}

impl Page {
    /// A page with only a title.
    pub fn new(title: &str) -> Self {
        Self { title: title.to_owned(), blocks: Vec::new(), caveat: None, provenance: None }
    }

    /// Starts a section, which the page's contents list.
    pub fn heading(&mut self, heading: &str) -> &mut Self {
        self.blocks.push(Block::Heading(heading.to_owned()));
        self
    }

    /// Adds a paragraph that answers the page's own question, right under the title. Names in it
    /// should be [`quoted`].
    pub fn answer(&mut self, text: &str) -> &mut Self {
        self.push("answer", text.into())
    }

    /// Gives the settings behind the page, and the commands that repeat it.
    pub fn provenance(&mut self, provenance: Provenance) -> &mut Self {
        self.provenance = Some(provenance);
        self
    }

    /// Adds a paragraph.
    pub fn text(&mut self, text: &str) -> &mut Self {
        self.push("text", text.into())
    }

    /// Adds a paragraph that stands out.
    pub fn warning(&mut self, text: &str) -> &mut Self {
        self.push("warning", text.into())
    }

    /// Gives the clauses that weaken the page's results. Every chart carries them, since charts
    /// are copied out of the page.
    pub fn set_caveats(&mut self, caveats: &[String]) {
        self.caveat = caveat_sentence(caveats);
    }

    /// Adds the caveats, if there are any, beside what was added last.
    pub fn caveats(&mut self) -> &mut Self {
        match self.caveat.clone() {
            Some(caveat) => self.warning(&caveat),
            None => self,
        }
    }

    /// Adds a command or a file's text.
    pub fn code(&mut self, code: &str) -> &mut Self {
        self.push("code", code.into())
    }

    /// Adds a table.
    pub fn table(&mut self, table: &Table) -> &mut Self {
        self.blocks.push(Block::Table(table.clone()));
        self
    }

    /// Adds a chart, which is also written as `charts/NAME.svg` and `charts/NAME.png`.
    /// In `name`, whatever is not an ASCII letter, a digit or `_` becomes `-`.
    pub fn chart(&mut self, name: &str, chart: impl Into<Chart>) -> &mut Self {
        self.blocks.push(Block::Chart(file_stem(name), Box::new(chart.into())));
        self
    }

    /// Adds HTML as it is, so the caller must have escaped any text in it.
    pub(crate) fn html(&mut self, html: String) -> &mut Self {
        self.push("html", Value::from_safe_string(html))
    }

    fn push(&mut self, kind: &'static str, content: Value) -> &mut Self {
        self.blocks.push(Block::Ready(kind, content));
        self
    }

    /// Writes `report.html` and `charts/` in `dir`, and returns warnings about the font.
    pub fn write(&self, dir: &Path, font: &Font) -> io::Result<Vec<String>> {
        let mut characters = BTreeSet::new();
        let mut blocks = Vec::new();
        for block in &self.blocks {
            blocks.push(match block {
                Block::Ready(kind, content) => context! { kind, content },
                Block::Heading(content) => context! { kind => "heading", content },
                Block::Table(content) => {
                    context! { kind => "table", content, links => content.links(), note => content.note() }
                }
                Block::Chart(name, chart) => {
                    let draw = |medium| chart.draw(font, medium, self.caveat.as_deref());
                    let svg = draw(Medium::Screen)?;
                    characters.extend(svg.text.chars().filter(|c| !c.is_ascii()));
                    let path = dir.join("charts").join(name);
                    write_atomically(&path.with_extension("svg"), svg.text.as_bytes())?;
                    write_atomically(&path.with_extension("png"), &svg.png(font)?)?;
                    let [wide, narrow] = [svg, draw(Medium::Phone)?].map(|svg| {
                        context! { width => svg.width, svg => Value::from_safe_string(svg.with_links()) }
                    });
                    context! { kind => "chart", name, wide, narrow }
                }
            });
        }
        // The template's extension turns on escaping.
        let script = Value::from_safe_string(include_str!("page.js").to_owned());
        let page = context! { title => self.title, blocks, provenance => self.provenance, script };
        let mut templates = Environment::new();
        templates.add_filter("figures", words::figures);
        templates.add_filter("breakable", words::breakable);
        templates.add_filter("with_bold_names", words::with_bold_names);
        templates.add_test("unwieldy", words::is_unwieldy);
        let html = templates.render_named_str("page.html", include_str!("page.html"), page);
        write_atomically(&dir.join("report.html"), html.map_err(io::Error::other)?.as_bytes())?;
        Ok(font.missing_glyphs(&characters).into_iter().collect())
    }
}

fn file_stem(name: &str) -> String {
    name.replace(|c: char| !c.is_ascii_alphanumeric() && c != '_', "-")
}
