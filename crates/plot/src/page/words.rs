//! Sentences for people, and where their lines may break.

use minijinja::{HtmlEscape, Value};

use crate::draw::printable;

/// A stretch of a name that is longer than this may break at any letter.
const LONGEST_UNBROKEN: usize = 28;

/// A name in quotation marks, which set it off from its sentence. A page's answer has it in bold.
pub fn quoted(name: &str) -> String {
    format!("“{}”", printable(name))
}

/// Such as `a, b and c`, or `a, b and 5 more` if there are over `most`.
pub fn listed(items: impl IntoIterator<Item = String>, most: usize) -> String {
    let mut items = Vec::from_iter(items);
    // "1 more" would take as much room as what it stands for.
    if items.len() > most + 1 {
        let more = items.split_off(most).len();
        items.push(format!("{more} more"));
    }
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

/// Clauses that weaken a result, as the sentence that stands beside it.
pub fn caveat_sentence(caveats: &[String]) -> Option<String> {
    let label = if caveats.len() == 1 { "Caveat" } else { "Caveats" };
    (!caveats.is_empty()).then(|| format!("{label}: {}.", caveats.join("; ")))
}

/// The parts of a cell between which a line may break: before an interval, and after a slash.
pub(super) fn figures(cell: &str) -> Vec<String> {
    let (value, interval) = cell.split_at(cell.find(" [").map_or(cell.len(), |at| at + 1));
    value.split_inclusive('/').chain(interval.lines()).map(String::from).collect()
}

/// HTML in which a line may break before each of an agent's settings, and so need not in a number.
pub(super) fn breakable(text: &str) -> Value {
    let mut html = String::new();
    for part in text.split_inclusive([':', ',']) {
        if !html.is_empty() && part.starts_with(char::is_alphabetic) {
            html.push_str("<wbr>");
        }
        html.push_str(&HtmlEscape(part).to_string());
    }
    Value::from_safe_string(html)
}

/// The same, with each [`quoted`] name in bold.
pub(super) fn with_bold_names(text: &str) -> Value {
    let mut html = String::new();
    for stretch in text.split_inclusive('”') {
        let (words, name) = stretch.split_at(stretch.find('“').unwrap_or(stretch.len()));
        html.push_str(&breakable(words).to_string());
        if !name.is_empty() {
            html.push_str(&format!("<b><bdi>{}</bdi></b>", breakable(name)));
        }
    }
    Value::from_safe_string(html)
}

/// Whether some stretch of a name is too long to keep on one line.
pub(super) fn is_unwieldy(name: &str) -> bool {
    name.split([':', ',', ' ']).any(|stretch| stretch.chars().count() > LONGEST_UNBROKEN)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_bold_stay_text_and_break_between_settings() {
        let sentence = format!("In 1,000 games {} won.", quoted("<i>:nodes=16000,c=1"));
        assert_eq!(
            with_bold_names(&sentence).to_string(),
            "In 1,000 games <b><bdi>“&lt;i&gt;:<wbr>nodes=16000,<wbr>c=1”</bdi></b> won."
        );
    }

    #[test]
    fn a_long_list_is_cut() {
        let list = |count| listed((1..=count).map(|n: u8| n.to_string()), 2);
        assert_eq!(
            [0, 1, 2, 3, 4].map(list),
            ["", "1", "1 and 2", "1, 2 and 3", "1, 2 and 2 more"]
        );
    }
}
