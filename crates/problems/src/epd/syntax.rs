//! A line of EPD, as section 16.2 of the PGN standard has it: a position, and then operations that
//! each have an opcode, any operands and a semicolon.

use loa_core::Position;
use loa_files::excerpt;

pub(super) struct Line<'a> {
    pub(super) position: Position,
    /// Each opcode in lower case, with its operands.
    operations: Vec<(String, Vec<&'a str>)>,
}

#[derive(Clone, Copy)]
struct Word<'a> {
    text: &'a str,
    is_quoted: bool,
}

impl<'a> Line<'a> {
    /// The `known` opcodes may stand only once, and are never taken for another's operands.
    pub(super) fn parse(text: &'a str, known: &[&str]) -> Result<Self, String> {
        let mut groups = split(text)?;
        let first = &mut groups[0];
        let is_counter = |word: &&Word| word.text.chars().all(|c| c == '-' || c.is_ascii_digit());
        let fields = first.len().min(2 + first.iter().skip(2).take_while(is_counter).count());
        let fen = Vec::from_iter(first.drain(..fields).map(|word| word.text)).join(" ");
        let position = fen.parse().map_err(|error| format!("{error}"))?;
        let mut line = Self { position, operations: Vec::new() };
        for words in &groups {
            let Some((opcode, operands)) = words.split_first() else { continue };
            check(words, known)?;
            let opcode = opcode.text.to_lowercase();
            if known.contains(&opcode.as_str()) && line.opcodes().any(|other| other == opcode) {
                return Err(format!("`{opcode}` stands twice; a line may have it only once"));
            }
            line.operations.push((opcode, operands.iter().map(|word| word.text).collect()));
        }
        Ok(line)
    }

    pub(super) fn opcodes(&self) -> impl Iterator<Item = &str> {
        self.operations.iter().map(|(opcode, _)| opcode.as_str())
    }

    /// There are none if the line lacks the operation.
    pub(super) fn operands(&self, opcode: &str) -> &[&'a str] {
        let found = self.operations.iter().find(|(other, _)| other == opcode);
        found.map_or(&[], |(_, operands)| operands)
    }
}

/// The words between each semicolon and the next. Quotes keep spaces and semicolons within a word.
fn split(line: &str) -> Result<Vec<Vec<Word<'_>>>, String> {
    if line.matches('"').count() % 2 == 1 {
        return Err("a quote is not closed".to_owned());
    }
    let (mut groups, mut group) = (Vec::new(), Vec::new());
    for (index, part) in line.split('"').enumerate() {
        if index % 2 == 1 {
            group.push(Word { text: part, is_quoted: true });
            continue;
        }
        for (place, text) in part.split(';').enumerate() {
            if place > 0 {
                groups.push(std::mem::take(&mut group));
            }
            let words = text.split(|c: char| c.is_whitespace() || c == ',');
            let words = words.filter(|text| !text.is_empty());
            group.extend(words.map(|text| Word { text, is_quoted: false }));
        }
    }
    groups.push(group);
    Ok(groups)
}

/// Refuses an operation that is no such thing, or that has taken in what follows it.
fn check(words: &[Word], known: &[&str]) -> Result<(), String> {
    if words.iter().any(|word| !word.is_quoted && loa_records::is_board(word.text)) {
        return Err("the line holds a second position; give each problem a line".to_owned());
    }
    if !is_opcode(words[0]) {
        return Err(format!("{} is not an opcode such as bm or am", excerpt(words[0].text)));
    }
    for pair in words.windows(2) {
        let is_known = known.iter().any(|opcode| pair[1].text.eq_ignore_ascii_case(opcode));
        if !pair[1].is_quoted && (pair[0].is_quoted || is_known) {
            return Err(format!("a semicolon is missing before {}", excerpt(pair[1].text)));
        }
    }
    Ok(())
}

/// A letter, and then up to fourteen letters, digits and underscores. `b1b3` is a stray move.
fn is_opcode(Word { text, is_quoted }: Word) -> bool {
    let is_move = matches!(
        text.to_ascii_lowercase().replace('x', "").as_bytes(),
        [b'a'..=b'h', b'1'..=b'8', b'a'..=b'h', b'1'..=b'8']
    );
    text.starts_with(|c: char| c.is_ascii_alphabetic())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        && text.len() <= 15
        && !is_quoted
        && !is_move
}
