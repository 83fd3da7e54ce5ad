//! The main line of each game tree, as a list of properties.

use std::io::BufRead;

use loa_files::{decode_declared, size};

use crate::{
    movetext::is_only_play,
    source::{Fatal, MAX_DEPTH, MAX_GAME_BYTES, Text},
};

/// One value of a property: `AB[a1][b2]` gives two.
pub(super) struct Property {
    pub(super) name: String,
    pub(super) value: String,
    pub(super) line: u64,
    /// The node's place in the main line.
    pub(super) node: usize,
}

pub(super) fn first<'a>(properties: &'a [Property], name: &str) -> Option<&'a Property> {
    properties.iter().find(|property| property.name == name)
}

pub(crate) struct GameTree {
    pub(super) main_line: Vec<Property>,
    pub(super) first_line: u64,
    /// A bracket that is missing, or play that stands outside any tree.
    pub(super) fault: Option<(u64, &'static str)>,
}

pub(crate) struct SgfParser {
    text: Text,
    preamble: u64,
    line: u64,
    game_bytes: u64,
    /// The open game's `CA`.
    charset: Vec<u8>,
}

impl SgfParser {
    /// The first game starts after `preamble` lines.
    pub(crate) fn new(text: Text, preamble: usize) -> Self {
        let (text, preamble) = (text.undecoded(), preamble as u64);
        Self { text, preamble, line: 1, game_bytes: 0, charset: Vec::new() }
    }

    pub(crate) fn next_tree(&mut self) -> Result<Option<GameTree>, Fatal> {
        self.game_bytes = 0;
        let (mut recent, mut prose) = ([0; 3], Vec::new());
        while let Some(byte) = self.next_byte()? {
            if byte != b'\n' {
                prose.push(byte);
            } else if let Some(list) = stray_list(&std::mem::take(&mut prose), self.line - 1) {
                return Ok(Some(list));
            }
            if self.line <= self.preamble {
                continue;
            }
            if !byte.is_ascii_whitespace() {
                recent = [recent[1], recent[2], byte];
            }
            let is_stray_move = matches!(recent, [b';', b'B' | b'W', b'[']);
            if byte != b'(' && !is_stray_move {
                continue;
            }
            let first_line = self.line;
            let (main_line, is_closed) = self.main_line()?;
            let fault = if is_stray_move {
                Some((first_line, "a move stands outside any game: a `(` is missing"))
            } else if !is_closed {
                Some((self.line, "the file ends inside the game: a `)` or `]` is missing"))
            } else if main_line.is_empty() {
                // Brackets in the text between games hold no properties.
                continue;
            } else {
                None
            };
            let main_line = if is_stray_move { Vec::new() } else { main_line };
            return Ok(Some(GameTree { main_line, first_line, fault }));
        }
        Ok(stray_list(&prose, self.line))
    }

    /// Reads to the end of a tree, and says whether it had one. The main line takes the first
    /// branch at every fork, so it is all that comes before the first `)`.
    fn main_line(&mut self) -> Result<(Vec<Property>, bool), Fatal> {
        let (mut values, mut is_closed) = (Vec::new(), false);
        self.charset.clear();
        let (mut depth, mut node, mut on_main_line) = (1, 0, true);
        let (mut letters, mut name) = (String::new(), String::new());
        while let Some(byte) = self.next_byte()? {
            match byte {
                b'(' if depth == MAX_DEPTH => {
                    return Err((self.line, format!("variations nest more than {MAX_DEPTH} deep")));
                }
                b'(' => depth += 1,
                b')' if depth == 1 => {
                    is_closed = true;
                    break;
                }
                b')' => (depth, on_main_line) = (depth - 1, false),
                b';' => {
                    node += 1;
                    letters.clear();
                    name.clear();
                }
                b'[' => {
                    if !letters.is_empty() {
                        name = short_name(&letters);
                        letters.clear();
                    }
                    let line = self.line;
                    let Some(value) = self.value()? else { break };
                    if name == "CA" && self.charset.is_empty() {
                        self.charset.clone_from(&value);
                    }
                    if on_main_line && (node > 0 || (1..=2).contains(&name.len())) {
                        values.push((name.clone(), value, line, node));
                    }
                }
                _ if byte.is_ascii_alphanumeric() => letters.push(byte.into()),
                _ => {}
            }
        }
        // `CA` may follow the names that it governs.
        let properties = values.into_iter().map(|(name, bytes, line, node)| {
            let value = decode_declared(&bytes, &self.charset).trim().to_owned();
            Property { name, value, line, node }
        });
        Ok((properties.collect(), is_closed))
    }

    fn value(&mut self) -> Result<Option<Vec<u8>>, Fatal> {
        let mut bytes = Vec::new();
        while let Some(byte) = self.next_byte()? {
            match byte {
                b']' | b'\\' if self.ends_inside_character(&bytes) => bytes.push(byte),
                b']' => return Ok(Some(bytes)),
                // An escaped line end only wraps the text.
                b'\\' => bytes.extend(self.next_byte()?.filter(|&escaped| escaped != b'\n')),
                _ => bytes.push(byte),
            }
        }
        Ok(None)
    }

    /// In Shift JIS, GBK and Big5, a character's second byte may be that of `]` or `\`.
    fn ends_inside_character(&self, bytes: &[u8]) -> bool {
        // Every byte after an ASCII one starts a character.
        let run = &bytes[bytes.iter().rposition(u8::is_ascii).map_or(0, |ascii| ascii + 1)..];
        !run.is_empty()
            && !self.charset.is_empty()
            && !decode_declared(&[run, b"]"].concat(), &self.charset).ends_with(']')
    }

    fn next_byte(&mut self) -> Result<Option<u8>, Fatal> {
        let buffer = self.text.fill_buf().map_err(|error| (self.line, error.to_string()))?;
        let Some(&byte) = buffer.first() else { return Ok(None) };
        self.text.consume(1);
        self.line += u64::from(byte == b'\n');
        self.game_bytes += 1;
        if self.game_bytes > MAX_GAME_BYTES {
            return Err((self.line, format!("a game is longer than {}", size(MAX_GAME_BYTES))));
        }
        Ok(Some(byte))
    }
}

/// A faulty game, if a line between the trees is a move list or a FEN and so must not be passed over.
fn stray_list(text: &[u8], line: u64) -> Option<GameTree> {
    let fault = "this line is not SGF, as the rest of the file is; give it a file of its own";
    is_only_play(&String::from_utf8_lossy(text)).then(|| GameTree {
        main_line: Vec::new(),
        first_line: line,
        fault: Some((line, fault)),
    })
}

/// Old files spell names out, and only their capitals count: `SetUp` is `SU`.
fn short_name(letters: &str) -> String {
    let name: String = letters.chars().filter(|c| !c.is_ascii_lowercase()).take(8).collect();
    if name.is_empty() { letters.chars().take(8).collect::<String>().to_uppercase() } else { name }
}
