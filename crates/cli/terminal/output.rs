//! Terminal output that cannot panic, as `println!` does on a closed pipe.

use comfy_table::{CellAlignment, Table, presets};

/// Writes a line of results to stdout, and returns the `io::Result`.
macro_rules! outln {
    ($($arg:tt)*) => {{
        use std::io::Write as _;
        writeln!(std::io::stdout(), $($arg)*)
    }};
}

/// Writes a line of progress or a warning to stderr.
macro_rules! note {
    ($($arg:tt)*) => {{
        use std::io::Write as _;
        // There is nowhere left to report a failure of stderr.
        let _ = writeln!(std::io::stderr(), $($arg)*);
    }};
}

pub(crate) use {note, outln};

/// Lays out rows under a header. The first `text_columns` align left, the others right.
pub(crate) fn table(
    header: &[&str],
    text_columns: usize,
    rows: impl IntoIterator<Item = Vec<String>>,
) -> String {
    let mut table = Table::new();
    table.load_preset(presets::NOTHING).set_header(header).add_rows(rows);
    for (index, column) in table.column_iter_mut().enumerate() {
        column.set_padding((0, 2));
        if index >= text_columns {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    table.trim_fmt()
}
