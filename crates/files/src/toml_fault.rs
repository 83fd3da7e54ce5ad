//! Why a line of a user's file is not TOML.

use std::path::Path;

use crate::excerpt;

/// The message for a parser's `problem` at byte `offset` of `text`, with the likely cause.
pub(crate) fn describe_toml_fault(file: &Path, text: &str, offset: usize, problem: &str) -> String {
    let number = text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
    let line = text.lines().nth(number).unwrap_or("");
    let has_digits_round_a_comma = |bytes: &[u8]| matches!(bytes, [b'0'..=b'9', b',', b'0'..=b'9']);
    let hint = if line.contains(['“', '”', '‘', '’']) {
        "; use straight quotes"
    } else if line.contains(['\u{a0}', '\u{202f}', '\u{200b}', '\u{3000}']) {
        "; the line holds an invisible character or a special space"
    } else if line.contains('\\') {
        "; write a path with / or in single quotes"
    } else if line.contains("black,white,winner") {
        "; `loa report` and `loa replay` read files of games"
    } else if !line.contains(['=', '[', ']']) {
        "; write key = value, and start a title or a comment with #"
    } else if !line.contains(['[', '{']) && line.as_bytes().windows(3).any(has_digits_round_a_comma)
    {
        "; write numbers with a decimal point and no commas"
    } else {
        ""
    };
    let (file, number, line) = (file.display(), number + 1, excerpt(line.trim()));
    format!("{file}, line {number}, at {line}: not valid TOML: {problem}{hint}")
}
