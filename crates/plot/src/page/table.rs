//! Rows of text.

/// Rows of text under a header, for a page or a terminal.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Table {
    header: Vec<String>,
    text_columns: usize,
    rows: Vec<Vec<String>>,
    dispensable: &'static [&'static str],
    /// By row and then by column, the address that a cell leads to. It is empty for most.
    #[serde(skip)]
    links: Vec<Vec<String>>,
    #[serde(skip)]
    note: Option<String>,
}

// Only the workspace's own reports make tables.
#[doc(hidden)]
impl Table {
    /// The first `text_columns` align left. The others hold numbers, and align right.
    pub fn new(
        header: &[impl AsRef<str>],
        text_columns: usize,
        rows: impl IntoIterator<Item = Vec<String>>,
    ) -> Self {
        let header = header.iter().map(|name| name.as_ref().to_owned()).collect();
        let rows = Vec::from_iter(rows);
        let links = rows.iter().map(|row| vec![String::new(); row.len()]).collect();
        Self { header, text_columns, rows, dispensable: &[], links, note: None }
    }

    /// Names the columns that a paper leaves out, in this order, until the table fits.
    pub fn dispensing_with(self, dispensable: &'static [&'static str]) -> Self {
        Self { dispensable, ..self }
    }

    /// On a page, makes each row's cell in `column` a link to that row's address, if it has one.
    pub fn linking(
        mut self,
        column: usize,
        addresses: impl IntoIterator<Item = Option<String>>,
    ) -> Self {
        for (links, address) in self.links.iter_mut().zip(addresses) {
            links[column] = address.unwrap_or_default();
        }
        self
    }

    /// Gives the sentence that the table cannot be read without, and which goes wherever it does.
    pub fn with_note(self, note: String) -> Self {
        Self { note: Some(note), ..self }
    }
}

impl Table {
    /// The sentence that the table cannot be read without, if there is one.
    pub fn note(&self) -> Option<&str> {
        self.note.as_deref()
    }

    pub(super) fn links(&self) -> &[Vec<String>] {
        &self.links
    }

    pub(super) fn dispensable(&self) -> &[&str] {
        self.dispensable
    }

    /// The columns' names.
    pub fn header(&self) -> &[String] {
        &self.header
    }

    /// How many columns, from the left, hold text. The others hold numbers.
    pub fn text_columns(&self) -> usize {
        self.text_columns
    }

    /// The cells.
    pub fn rows(&self) -> &[Vec<String>] {
        &self.rows
    }
}
