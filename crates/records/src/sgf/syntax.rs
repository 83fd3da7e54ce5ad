//! The main line of each game tree, as a list of properties.

use std::io::BufRead;

use loa_files::size;

use crate::source::{Fatal, MAX_DEPTH, MAX_GAME_BYTES, Text};

/// One value of a property: `AB[a1][b2]` gives two.
pub(super) struct Property {
    pub(super) name: String,
    pub(super) value: String,
    pub(super) line: u64,
    /// The node's place in the main line.
    pub(super) node: usize,
}

pub(crate) struct GameTree {
    pub(super) main_line: Vec<Property>,
    pub(super) first_line: u64,
    /// The file's last line, if it ends inside the tree.
    pub(super) cut_at: Option<u64>,
}

pub(crate) struct SgfParser {
    text: Text,
    preamble: usize,
    line: u64,
    game_bytes: u64,
}

impl SgfParser {
    /// The first game starts after `preamble` bytes.
    pub(crate) fn new(text: Text, preamble: usize) -> Self {
        Self { text, preamble, line: 1, game_bytes: 0 }
    }

    pub(crate) fn next_tree(&mut self) -> Result<Option<GameTree>, Fatal> {
        for _ in 0..std::mem::take(&mut self.preamble) {
            self.next_byte()?;
        }
        self.game_bytes = 0;
        while let Some(byte) = self.next_byte()? {
            if byte != b'(' {
                continue;
            }
            let first_line = self.line;
            let (main_line, is_closed) = self.main_line()?;
            // Brackets in the text between games hold no properties.
            if !main_line.is_empty() || !is_closed {
                let cut_at = (!is_closed).then_some(self.line);
                return Ok(Some(GameTree { main_line, first_line, cut_at }));
            }
        }
        Ok(None)
    }

    /// Reads to the end of a tree, and says whether it had one. The main line takes the first
    /// branch at every fork, so it is all that comes before the first `)`.
    fn main_line(&mut self) -> Result<(Vec<Property>, bool), Fatal> {
        let mut properties = Vec::new();
        let (mut depth, mut node, mut on_main_line) = (1, 0, true);
        let (mut letters, mut name) = (String::new(), String::new());
        while let Some(byte) = self.next_byte()? {
            match byte {
                b'(' if depth == MAX_DEPTH => {
                    return Err((self.line, format!("variations nest more than {MAX_DEPTH} deep")));
                }
                b'(' => depth += 1,
                b')' if depth == 1 => return Ok((properties, true)),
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
                    if on_main_line && (node > 0 || (1..=2).contains(&name.len())) {
                        properties.push(Property { name: name.clone(), value, line, node });
                    }
                }
                _ if byte.is_ascii_alphanumeric() => letters.push(byte.into()),
                _ => {}
            }
        }
        Ok((properties, false))
    }

    fn value(&mut self) -> Result<Option<String>, Fatal> {
        let mut bytes = Vec::new();
        while let Some(byte) = self.next_byte()? {
            match byte {
                b']' => return Ok(Some(String::from_utf8_lossy(&bytes).trim().to_owned())),
                // An escaped line end only wraps the text.
                b'\\' => bytes.extend(self.next_byte()?.filter(|&escaped| escaped != b'\n')),
                _ => bytes.push(byte),
            }
        }
        Ok(None)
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

/// Old files spell names out, and only their capitals count: `SetUp` is `SU`.
fn short_name(letters: &str) -> String {
    let name: String = letters.chars().filter(|c| !c.is_ascii_lowercase()).take(8).collect();
    if name.is_empty() { letters.chars().take(8).collect::<String>().to_uppercase() } else { name }
}
