//! A self-contained HTML page of text, tables and charts.

use std::{collections::BTreeSet, io, path::Path};

use loa_files::write_atomically;
use minijinja::{Environment, Value, context};

use crate::{Chart, Font};

/// Rows of text under a header, for a [`Page`] or a terminal.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Table {
    header: Vec<String>,
    text_columns: usize,
    rows: Vec<Vec<String>>,
}

impl Table {
    /// The first `text_columns` align left. The others hold numbers, and align right.
    #[doc(hidden)]
    pub fn new(
        header: &[impl AsRef<str>],
        text_columns: usize,
        rows: impl IntoIterator<Item = Vec<String>>,
    ) -> Self {
        let header = header.iter().map(|name| name.as_ref().to_owned()).collect();
        Self { header, text_columns, rows: rows.into_iter().collect() }
    }

    /// The columns' names.
    pub fn header(&self) -> &[String] {
        &self.header
    }

    /// How many columns, from the left, hold text.
    #[doc(hidden)]
    pub fn text_columns(&self) -> usize {
        self.text_columns
    }

    /// The cells.
    pub fn rows(&self) -> &[Vec<String>] {
        &self.rows
    }
}

#[derive(Clone, Debug)]
enum Block {
    /// The template's name for this kind of block, and its content.
    Ready(&'static str, Value),
    Chart(String, Box<Chart>),
}

/// A report.html that loads nothing from the network, and the files of its charts.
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
}

impl Page {
    /// A page with only a title.
    pub fn new(title: &str) -> Self {
        Self { title: title.to_owned(), blocks: Vec::new(), caveat: None }
    }

    /// Starts a section, which the page's contents list.
    pub fn heading(&mut self, heading: &str) -> &mut Self {
        self.push("heading", heading.into())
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
        self.push("table", Value::from_serialize(table))
    }

    /// Adds a chart, which is also written as `charts/NAME.svg` and `charts/NAME.png`.
    /// In `name`, whatever is not an ASCII letter, a digit or `_` becomes `-`.
    pub fn chart(&mut self, name: &str, chart: impl Into<Chart>) -> &mut Self {
        let safe = |c: char| if c.is_ascii_alphanumeric() || c == '_' { c } else { '-' };
        self.blocks.push(Block::Chart(name.chars().map(safe).collect(), Box::new(chart.into())));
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
                Block::Chart(name, chart) => {
                    let canvas = chart.draw(font, self.caveat.as_deref());
                    characters.extend(canvas.characters());
                    let (svg, path) = (canvas.svg()?, dir.join("charts").join(name));
                    write_atomically(&path.with_extension("svg"), svg.as_bytes())?;
                    write_atomically(&path.with_extension("png"), &canvas.png()?)?;
                    context! { kind => "chart", name, content => Value::from_safe_string(svg) }
                }
            });
        }
        // The template's extension turns on escaping.
        let page = context! { title => self.title, blocks };
        let html =
            Environment::new().render_named_str("page.html", include_str!("page.html"), page);
        write_atomically(&dir.join("report.html"), html.map_err(io::Error::other)?.as_bytes())?;
        Ok(font.warnings(&characters))
    }
}

/// Clauses that weaken a result, as the sentence that stands beside it.
pub fn caveat_sentence(caveats: &[String]) -> Option<String> {
    let label = if caveats.len() == 1 { "Caveat" } else { "Caveats" };
    (!caveats.is_empty()).then(|| format!("{label}: {}.", caveats.join("; ")))
}
