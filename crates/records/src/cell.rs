//! Users' text in a CSV cell.

use std::borrow::Cow;

/// Keeps a spreadsheet from running `text` as a formula, by an apostrophe in front where needed.
///
/// It is for text, not for numbers. [`unguard_cell`] undoes it exactly.
pub fn guard_cell(text: &str) -> Cow<'_, str> {
    if needs_guard(text) { format!("'{text}").into() } else { text.into() }
}

/// A cell's text, without the apostrophe that kept it from running as a formula.
pub fn unguard_cell(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|text| needs_guard(text)).unwrap_or(cell)
}

/// Appends `text` to a CSV row as one cell: guarded, and quoted where needed.
pub fn push_cell(row: &mut Vec<u8>, text: &str) {
    let text = guard_cell(text);
    if text.contains([',', ';', '\t', '"', '\n', '\r']) {
        row.push(b'"');
        row.extend_from_slice(text.replace('"', "\"\"").as_bytes());
        row.push(b'"');
    } else {
        row.extend_from_slice(text.as_bytes());
    }
}

/// Looks past apostrophes, so that text that already seems guarded reads back unchanged.
fn needs_guard(text: &str) -> bool {
    text.trim_start_matches('\'').starts_with(|c: char| {
        matches!(c, '=' | '+' | '-' | '@' | '＝' | '＋' | '－' | '＠') || c.is_whitespace()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn guarded_text_is_no_formula_and_reads_back() {
        for text in ["", "a", "=A1", "+1", "-x", "@f", "\t=1", " =1", "'", "'a", "'=1", "''=1"] {
            let cell = guard_cell(text);
            assert!(!cell.starts_with(['=', '+', '-', '@', '\t', ' ']), "{cell}");
            assert_eq!(unguard_cell(&cell), text);
        }
    }
}
