//! A table as a booktabs `tabular` that fits a column.

use std::fmt::Write as _;

use super::Table;
use crate::{
    Font,
    draw::{Metrics, printable},
};

// In points.
const GAP: f64 = 6.0;
const INCH: f64 = 72.27;
/// The sizes that Computer Modern comes in, since LaTeX warns of any other. With each is how much
/// wider its letters are, for their size, than those of 8 pt.
const SIZES: [(f64, f64); 12] = [
    (5.0, 1.3),
    (6.0, 1.16),
    (7.0, 1.08),
    (8.0, 1.0),
    (9.0, 0.97),
    (10.0, 0.95),
    (10.95, 0.95),
    (12.0, 0.93),
    (14.4, 0.93),
    (17.28, 0.93),
    (20.74, 0.93),
    (24.88, 0.93),
];

// In ems.
const LEADING: f64 = 1.1875;
/// Columns are left out until a name has this much, or all that it needs.
const NAME_WIDTH: f64 = 10.5;
const LEAST_NAME_WIDTH: f64 = 4.0;

/// From α, as mathematics, which every engine can set.
const GREEK: &str = "\\alpha \\beta \\gamma \\delta \\varepsilon \\zeta \\eta \\theta \\iota \
    \\kappa \\lambda \\mu \\nu \\xi o \\pi \\rho \\varsigma \\sigma \\tau \\upsilon \\varphi \\chi \
    \\psi \\omega";

pub(super) struct Tabular {
    pub(super) text: String,
    /// In inches.
    pub(super) height: f64,
    /// Whether it is wider than the column, with all that could be done.
    pub(super) overflows: bool,
    /// Whether some name had to be broken within a word.
    pub(super) splits_words: bool,
}

/// Measures and breaks the cells of a table, in points.
struct Typesetter<'a> {
    table: &'a Table,
    font: Metrics<'a>,
    em: f64,
}

/// A column that stays, with the width that its text wraps at.
#[derive(Clone, Copy)]
struct Column {
    index: usize,
    width: f64,
}

/// The table for a column so many `inches` wide, in text of at least so many `points`.
pub(super) fn tabular(table: &Table, caveat: Option<&str>, inches: f64, points: f64) -> Tabular {
    // LaTeX's own "11 pt" is 10.95.
    let found = SIZES.into_iter().find(|&(size, _)| size + 0.06 > points);
    let (size, breadth) = found.unwrap_or(SIZES[SIZES.len() - 1]);
    let (font, width, leading) = (Font::default(), inches * INCH, LEADING * size);
    let setter = Typesetter { table, font: font.latex_metrics(), em: size * breadth };
    let columns = setter.fit_columns(width);

    let (mut body, mut lines) = setter.row(table.header(), &columns, true);
    body.push_str("\\midrule\n");
    for row in table.rows() {
        let (row, its_lines) = setter.row(row, &columns, false);
        body.push_str(&row);
        lines += its_lines;
    }
    let side = |column: &Column| if setter.holds_names(column.index) { 'l' } else { 'r' };
    let mut text = format!(
        "% Needs \\usepackage{{booktabs}}.\n\\begingroup\n\
         \\fontsize{{{size}}}{{{leading:.1}}}\\selectfont\\setlength{{\\tabcolsep}}{{{}pt}}%\n\
         \\begin{{tabular}}{{@{{}}{}@{{}}}}\n\\toprule\n{body}\\bottomrule\n\\end{{tabular}}%\n",
        GAP / 2.0,
        columns.iter().map(side).collect::<String>(),
    );
    for footnote in table.note().into_iter().chain(caveat) {
        // TeX would not break a long name.
        let footnote = setter.font.wrap(footnote, setter.em, width, usize::MAX);
        lines += footnote.len();
        let footnote = Vec::from_iter(footnote.iter().map(|line| escape(line, true))).join("\\\\");
        let _ = writeln!(
            text,
            "\\par\\smallskip\\noindent\\parbox{{\\linewidth}}{{\\raggedright {footnote}}}%"
        );
    }
    Tabular {
        text: text + "\\endgroup\n",
        height: leading * lines as f64 / INCH,
        overflows: total(&columns) > width + 0.01,
        splits_words: columns.iter().any(|&column| setter.splits_words(column)),
    }
}

fn total(columns: &[Column]) -> f64 {
    columns.iter().map(|column| column.width + GAP).sum::<f64>() - GAP
}

impl Typesetter<'_> {
    fn holds_names(&self, column: usize) -> bool {
        column < self.table.text_columns()
    }

    fn figure_width(&self, figure: &str) -> f64 {
        // A minus is as wide as a plus.
        self.font.width(&printable(figure).replace('-', "+"), self.em)
    }

    fn splits_words(&self, Column { index, width }: Column) -> bool {
        let cells = self.table.rows().iter().filter_map(|row| row.get(index));
        let words =
            cells.flat_map(|cell| cell.split_inclusive([' ', ',', ':', '-', '_', '/', '=']));
        self.holds_names(index) && self.font.longest(words.map(str::trim), self.em) > width + 1e-6
    }

    /// A row's LaTeX, and how many lines it takes.
    fn row(&self, cells: &[String], columns: &[Column], is_header: bool) -> (String, usize) {
        let mut most_lines = 1;
        let cells = columns.iter().map(|&Column { index, width }| {
            let text = cells.get(index).map_or("", String::as_str);
            let is_words = is_header || self.holds_names(index);
            let lines = if is_words {
                self.font.wrap(text, self.em, width, usize::MAX)
            } else if self.figure_width(text) > width + 1e-6 {
                value_and_interval(text).map(String::from).collect()
            } else {
                vec![text.to_owned()]
            };
            most_lines = most_lines.max(lines.len());
            let lines = Vec::from_iter(lines.iter().map(|line| escape(line, is_words)));
            if lines.len() <= 1 {
                return lines.concat();
            }
            let level = if is_header { 'b' } else { 't' };
            let side = if self.holds_names(index) { 'l' } else { 'r' };
            let lines = lines.join("\\\\");
            format!("\\begin{{tabular}}[{level}]{{@{{}}{side}@{{}}}}{lines}\\end{{tabular}}")
        });
        let cells = Vec::from_iter(cells).join(" & ");
        (format!("{cells} \\\\\n"), most_lines)
    }

    /// What a column needs if its heading wraps, and if each interval goes under its value too.
    fn needs(&self, index: usize, stacks_intervals: bool) -> Column {
        let width_of = |cell: &String| {
            if self.holds_names(index) {
                self.font.width(&printable(cell), self.em)
            } else if stacks_intervals {
                value_and_interval(cell).map(|part| self.figure_width(part)).fold(0.0, f64::max)
            } else {
                self.figure_width(cell)
            }
        };
        let heading = printable(&self.table.header()[index]);
        let cells = self.table.rows().iter().filter_map(|row| row.get(index)).map(width_of);
        Column {
            index,
            width: cells.fold(self.font.longest(heading.split(' '), self.em), f64::max),
        }
    }

    fn with_names_cut_to(&self, columns: &[Column], most: f64) -> Vec<Column> {
        let cut = |&Column { index, width }: &Column| Column {
            index,
            width: if self.holds_names(index) { width.min(most) } else { width },
        };
        columns.iter().map(cut).collect()
    }

    /// Drops the lesser columns, then stacks the intervals, then narrows the names, each only as
    /// far as `width` calls for.
    fn fit_columns(&self, width: f64) -> Vec<Column> {
        let header = self.table.header();
        let mut columns = Vec::from_iter((0..header.len()).map(|index| self.needs(index, false)));
        let is_too_wide = |columns: &[Column], name_width: f64| {
            total(&self.with_names_cut_to(columns, name_width)) > width
        };
        for heading in self.table.dispensable() {
            if is_too_wide(&columns, NAME_WIDTH * self.em) {
                columns.retain(|column| header[column.index] != *heading);
            }
        }
        if is_too_wide(&columns, NAME_WIDTH * self.em) {
            columns.iter_mut().for_each(|column| *column = self.needs(column.index, true));
        }
        let mut name_width = width;
        while name_width > LEAST_NAME_WIDTH * self.em && is_too_wide(&columns, name_width) {
            name_width -= 1.0;
        }
        let mut columns = self.with_names_cut_to(&columns, name_width);
        // What is left over keeps headings on one line.
        for place in 0..columns.len() {
            let (spare, column) = ((width - total(&columns)).max(0.0), &mut columns[place]);
            let wanted = self.font.width(&header[column.index], self.em) - column.width;
            column.width += wanted.clamp(0.0, spare);
        }
        columns
    }
}

fn value_and_interval(figure: &str) -> impl Iterator<Item = &str> {
    let (value, interval) = figure.split_at(figure.find(" [").unwrap_or(figure.len()));
    [value].into_iter().chain(interval.trim_start().lines())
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
        let [narrow, wide] = [2.6, 9.0].map(|inches| tabular(&table, None, inches, 8.0).text);
        assert!(narrow.contains("Agent & Games & Elo") && narrow.contains(r"Q\\Q"), "{narrow}");
        assert_eq!(narrow.matches('Q').count(), 90);
        assert!(wide.contains("Agent & Games & Score & Elo"), "{wide}");
    }

    #[test]
    fn intervals_go_under_their_values_and_what_cannot_fit_is_known() {
        let fit = |columns: usize| {
            let row = vec!["55.0% [50.0, 60.0]".to_owned(); columns];
            tabular(&Table::new(&vec!["Score"; columns], 0, [row]), None, 3.25, 8.5)
        };
        let [roomy, tight, too_wide] = [2, 4, 5].map(fit);
        assert!(roomy.text.contains(r"\fontsize{9}") && roomy.text.contains(r"55.0\% [50.0"));
        assert!(tight.text.contains(r"55.0\%\\{[}50.0"), "{}", tight.text);
        assert_eq!([roomy, tight, too_wide].map(|it| it.overflows), [false, false, true]);
    }
}
