//! PGN's tag pairs.

use loa_core::{Color, Position};
use loa_files::excerpt;

use super::tokens::Marker;
use crate::{
    Termination,
    builder::{RecordBuilder, named_layout},
    record::one_line,
};

/// The tags that open `line`, with lower-case names, and the rest of it.
pub(super) fn parse_tags(mut line: &str) -> (Vec<(String, String)>, &str) {
    let mut tags = Vec::new();
    while let Some((tag, rest)) = parse_tag(line) {
        tags.push(tag);
        line = rest.trim_start();
    }
    (tags, line)
}

fn parse_tag(text: &str) -> Option<((String, String), &str)> {
    let (name, rest) = text.strip_prefix('[')?.split_once(['"', '“'])?;
    let name = name.trim();
    if name.is_empty() || !name.chars().all(|c| c.is_alphanumeric() || c == '_') {
        return None;
    }
    let mut value = String::new();
    let mut chars = rest.chars();
    loop {
        match chars.next()? {
            '\\' if chars.as_str().starts_with(['"', '\\']) => value.extend(chars.next()),
            // Not every writer escapes a quote, so only one before the bracket closes the value.
            '"' | '”' if is_close(chars.as_str(), text) => {
                let rest = chars.as_str().trim_start().strip_prefix(']')?;
                return Some(((name.to_lowercase(), value), rest));
            }
            c => value.push(c),
        }
    }
}

/// Whether the quote before `rest` closes `tag`. A curly one does only if one opened it.
fn is_close(rest: &str, tag: &str) -> bool {
    let is_straight = |c| c == '"';
    rest.trim_start().starts_with(']')
        && (tag[..tag.len() - rest.len()].ends_with(is_straight) || !tag.contains(is_straight))
}

/// What a game's tags say about its result.
#[derive(Default)]
pub(super) struct Tags {
    names: Vec<String>,
    pub(super) score: Option<Marker>,
    pub(super) termination: Option<Termination>,
}

impl Tags {
    pub(super) fn is_empty(&self) -> bool {
        self.names.is_empty()
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.names.iter().any(|known| known == name)
    }

    pub(super) fn add(&mut self, builder: &mut RecordBuilder, line: u64, name: &str, value: &str) {
        const MAX_TAGS: usize = 1000;
        if self.names.len() == MAX_TAGS {
            return builder.fail(line, format!("the game has more than {MAX_TAGS} tags"));
        }
        let known = || if value == "?" { String::new() } else { one_line(value) };
        match name {
            "black" | "p1" => builder.record.players[Color::Black.index()] = known(),
            "white" | "p2" => builder.record.players[Color::White.index()] = known(),
            "event" => builder.record.title = known(),
            "openingplies" => builder.record.opening_plies = value.parse().ok(),
            "rules" => builder.set_rules(line, value),
            "fen" => builder.set_start(line, value.parse::<Position>()),
            "variant" => {
                let layout = named_layout(value).transpose();
                if let Some(layout) = layout.filter(|layout| layout.is_err() || !self.has("fen")) {
                    builder.set_start(line, layout);
                }
            }
            "termination" => self.termination = termination(value),
            "result" => {
                self.score = Marker::parse(value.trim());
                if self.score.is_none() && !known().is_empty() {
                    let value = excerpt(value);
                    builder.fail(line, format!("Result is {value}, not 1-0, 0-1, 1/2-1/2 or *"));
                }
            }
            _ => {}
        }
        self.names.push(name.to_owned());
    }

    /// The side that `1-0` credits. That is White in chess's PGN and so in cutechess's and ours,
    /// but the first player, Black, on PlayStrategy and in printed games.
    pub(super) fn side_credited_first(&self, has_short_moves: bool) -> Color {
        let names_colors = self.has("white") || self.has("black");
        let is_playstrategy = self.has("p1") || self.has("p2") || has_short_moves && !names_colors;
        if self.is_empty() || is_playstrategy { Color::Black } else { Color::White }
    }
}

fn termination(text: &str) -> Option<Termination> {
    match text.to_lowercase().as_str() {
        "time forfeit" | "stalled connection" => Some(Termination::Timeout),
        _ => Termination::from_name(text),
    }
}
