//! Rows of text.

/// Rows of text under a header, for a page or a terminal.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Table {
    header: Vec<String>,
    text_columns: usize,
    rows: Vec<Vec<String>>,
    dispensable: &'static [&'static str],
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
        Self { header, text_columns, rows: rows.into_iter().collect(), dispensable: &[] }
    }

    /// Names the columns that a paper leaves out, in this order, until the table fits.
    #[doc(hidden)]
    pub fn dispensing_with(self, dispensable: &'static [&'static str]) -> Self {
        Self { dispensable, ..self }
    }

    pub(super) fn dispensable(&self) -> &[&str] {
        self.dispensable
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
