//! A table as a booktabs `tabular` that fits a column.

use std::fmt::Write as _;

use super::Table;
use crate::{
    Font,
    draw::{Metrics, printable},
};

// In points.
const SIZE: f64 = 8.0;
const LEADING: f64 = 9.5;
const GAP: f64 = 6.0;
const INCH: f64 = 72.27;
/// Columns are left out until a name has this much, or all that it needs.
const NAME_WIDTH: f64 = 84.0;
const LEAST_NAME_WIDTH: f64 = 32.0;
/// Text is measured in DejaVu Sans, which at this size is no narrower than Computer Modern at
/// [`SIZE`] for the usual names and figures.
const MEASURED_SIZE: f64 = 7.3;

/// From α, as mathematics, which every engine can set.
const GREEK: &str = "\\alpha \\beta \\gamma \\delta \\varepsilon \\zeta \\eta \\theta \\iota \
    \\kappa \\lambda \\mu \\nu \\xi o \\pi \\rho \\varsigma \\sigma \\tau \\upsilon \\varphi \\chi \
    \\psi \\omega";

/// The LaTeX, and its height in inches.
pub(super) fn tabular(table: &Table, caveat: Option<&str>, inches: f64) -> (String, f64) {
    let font = Font::default();
    let (font, width) = (font.metrics(), inches * INCH);
    let columns = fit_columns(table, &font, width);
    let (mut body, mut height) = (String::new(), 0.0);
    for (index, row) in
        [table.header()].into_iter().chain(table.rows().iter().map(|r| &r[..])).enumerate()
    {
        let mut most_lines = 1;
        let cells = columns.iter().map(|&(column, room)| {
            let text = row.get(column).map_or("", String::as_str);
            let is_name = column < table.text_columns();
            let lines = font.wrap(text, MEASURED_SIZE, room, usize::MAX);
            most_lines = most_lines.max(lines.len());
            let lines: Vec<_> =
                lines.iter().map(|line| escape(line, is_name || index == 0)).collect();
            if lines.len() <= 1 {
                return lines.concat();
            }
            let (level, side) =
                (if index == 0 { 'b' } else { 't' }, if is_name { 'l' } else { 'r' });
            let lines = lines.join("\\\\");
            format!("\\begin{{tabular}}[{level}]{{@{{}}{side}@{{}}}}{lines}\\end{{tabular}}")
        });
        let cells = cells.collect::<Vec<_>>().join(" & ");
        let _ = writeln!(body, "{cells} \\\\{}", if index == 0 { "\n\\midrule" } else { "" });
        height += LEADING * most_lines as f64;
    }
    let side = |&(column, _): &(usize, f64)| if column < table.text_columns() { 'l' } else { 'r' };
    let mut text = format!(
        "% Needs \\usepackage{{booktabs}}.\n\\begingroup\n\
         \\fontsize{{{SIZE}}}{{{LEADING}}}\\selectfont\\setlength{{\\tabcolsep}}{{{}pt}}%\n\
         \\begin{{tabular}}{{@{{}}{}@{{}}}}\n\\toprule\n{body}\\bottomrule\n\\end{{tabular}}%\n",
        GAP / 2.0,
        columns.iter().map(side).collect::<String>(),
    );
    if let Some(caveat) = caveat {
        // TeX would not break a long name.
        let lines = font.wrap(caveat, MEASURED_SIZE, width, usize::MAX);
        let caveat = lines.iter().map(|line| escape(line, true)).collect::<Vec<_>>().join("\\\\");
        let _ = writeln!(
            text,
            "\\par\\smallskip\\noindent\\parbox{{\\linewidth}}{{\\raggedright {caveat}}}%"
        );
    }
    (text + "\\endgroup\n", height / INCH)
}

/// The columns that stay, each with the width that its text wraps at.
fn fit_columns(table: &Table, font: &Metrics<'_>, width: f64) -> Vec<(usize, f64)> {
    let needs = |(column, heading): (usize, &String)| {
        let cells = table.rows().iter().filter_map(|row| Some(row.get(column)?.as_str()));
        let texts = cells.chain(heading.split(' ')).map(printable);
        (column, font.longest(texts, MEASURED_SIZE))
    };
    let mut columns: Vec<_> = table.header().iter().enumerate().map(needs).collect();
    let capped = |&(column, needs): &(usize, f64), name_width: f64| {
        if column < table.text_columns() { needs.min(name_width) } else { needs }
    };
    let total = |columns: &[(usize, f64)], name_width: f64| {
        columns.iter().map(|column| capped(column, name_width) + GAP).sum::<f64>() - GAP
    };
    for heading in table.dispensable() {
        if total(&columns, NAME_WIDTH) > width {
            columns.retain(|&(column, _)| table.header()[column] != *heading);
        }
    }
    let mut name_width = width;
    while name_width > LEAST_NAME_WIDTH && total(&columns, name_width) > width {
        name_width -= 1.0;
    }
    // What is left over keeps headings on one line.
    let mut spare = (width - total(&columns, name_width)).max(0.0);
    let room = |column: &(usize, f64)| {
        let room = capped(column, name_width);
        let extra = (font.width(&table.header()[column.0], MEASURED_SIZE) - room).clamp(0.0, spare);
        spare -= extra;
        (column.0, room + extra)
    };
    columns.iter().map(room).collect()
}

/// LaTeX that prints `text` as it is, in any font encoding. In a figure, `-` is a minus.
fn escape(text: &str, is_words: bool) -> String {
    let (mut out, mut previous) = (String::new(), ' ');
    for c in printable(text).chars() {
        let _ = match c {
            '#' | '$' | '%' | '&' | '_' | '{' | '}' => write!(out, "\\{c}"),
            '\\' => write!(out, "\\textbackslash{{}}"),
            '~' => write!(out, "\\textasciitilde{{}}"),
            '^' => write!(out, "\\textasciicircum{{}}"),
            '<' => write!(out, "\\textless{{}}"),
            '>' => write!(out, "\\textgreater{{}}"),
            '|' => write!(out, "\\textbar{{}}"),
            '"' => write!(out, "\\texttt{{\\char34}}"),
            '−' => write!(out, "$-$"),
            '-' if !is_words && !previous.is_alphanumeric() => write!(out, "$-$"),
            // At a row's start, the row before would take these as its arguments.
            '[' | '*' if out.is_empty() => write!(out, "{{{c}}}"),
            // A kern breaks the ligatures that make dashes, quotation marks and inverted marks.
            '-' | '\'' | ',' if c == previous => write!(out, "\\kern0pt{c}"),
            '`' => write!(out, "\\kern0pt`"),
            'α'..='ω' => {
                let letter = GREEK.split(' ').nth(c as usize - 'α' as usize);
                write!(out, "${}$", letter.unwrap_or_default())
            }
            _ => write!(out, "{c}"),
        };
        previous = c;
    }
    out
}

/// Whether pdfLaTeX sets `c` with no package loaded.
pub(super) fn suits_pdflatex(c: char) -> bool {
    let is_accented_latin = ('À'..='ž').contains(&c) && !"ÐÞðþĄąĐđĘęĦħĮįĸĿŀŉŊŋŦŧŲų".contains(c);
    c.is_ascii() || is_accented_latin || "–—‘’“”…½°±·".contains(c)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_stay_text_and_figures_get_a_minus() {
        assert_eq!(escape(r"[5%]\x_1--α", true), r"{[}5\%]\textbackslash{}x\_1-\kern0pt-$\alpha$");
        assert_eq!(escape("-3 [-9, +4]", false), "$-$3 [$-$9, +4]");
        assert_eq!(escape("ω", true), r"$\omega$");
    }

    #[test]
    fn a_narrow_column_loses_dispensable_columns_and_no_letter_of_a_name() {
        let name = "Q".repeat(90);
        let row = [&name, "1,000", "55.0% [50.0%, 60.0%]", "+35 [+1, +70]"].map(String::from);
        let table = Table::new(&["Agent", "Games", "Score", "Elo"], 1, [row.to_vec()])
            .dispensing_with(&["Score", "Games"]);
        let [(narrow, _), (wide, _)] = [2.5, 9.0].map(|inches| tabular(&table, None, inches));
        assert!(narrow.contains("Agent & Games & Elo") && narrow.contains(r"Q\\Q"), "{narrow}");
        assert_eq!(narrow.matches('Q').count(), 90);
        assert!(wide.contains("Agent & Games & Score & Elo"), "{wide}");
    }
}
