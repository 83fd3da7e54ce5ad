//! PGN's tag pairs.

use loa_core::{Color, Position};
use loa_files::excerpt;

use super::{origin::Origin, tokens::Marker};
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

/// A game's tags, with lower-case names.
#[derive(Default)]
pub(super) struct Tags {
    pairs: Vec<(String, String)>,
    origin: Origin,
    pub(super) score: Option<Marker>,
}

impl Tags {
    pub(super) fn is_empty(&self) -> bool {
        self.pairs.is_empty()
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.get(name).is_some()
    }

    fn get(&self, name: &str) -> Option<&str> {
        self.pairs.iter().find(|pair| pair.0 == name).map(|pair| pair.1.as_str())
    }

    pub(super) fn add(&mut self, builder: &mut RecordBuilder, line: u64, name: &str, value: &str) {
        const MAX_TAGS: usize = 1000;
        if self.pairs.len() == MAX_TAGS {
            return builder.fail(line, format!("the game has more than {MAX_TAGS} tags"));
        }
        let origin = Origin::of_tag(name, value);
        if origin > self.origin {
            self.origin = origin;
            if !self.has("rules") {
                builder.set_rules(line, origin.rules().unwrap_or("standard"));
            }
        }
        let known = if value == "?" { String::new() } else { one_line(value) };
        match name {
            "black" | "p1" => builder.record.players[Color::Black.index()].clone_from(&known),
            "white" | "p2" => builder.record.players[Color::White.index()].clone_from(&known),
            "event" if known != "*" => builder.record.title.clone_from(&known),
            "openingplies" => builder.record.opening_plies = value.parse().ok(),
            "rules" => builder.set_rules(line, value),
            "fen" if value != "startpos" => builder.set_start(line, value.parse::<Position>()),
            "variant" => {
                let layout = named_layout(value).transpose();
                if let Some(layout) = layout.filter(|layout| layout.is_err() || !self.has("fen")) {
                    builder.set_start(line, layout);
                }
            }
            "result" => {
                self.score = Marker::parse(value.trim());
                if self.score.is_none() && !known.is_empty() {
                    let value = excerpt(value);
                    builder.fail(line, format!("Result is {value}, not 1-0, 0-1, 1/2-1/2 or *"));
                }
            }
            _ => {}
        }
        self.pairs.push((name.to_owned(), known));
    }

    /// The side that `1-0` credits. That is White in chess's PGN and so in cutechess's and ours,
    /// but the first player, Black, on PlayStrategy, in cutegames and in printed games.
    pub(super) fn side_credited_first(&self, has_short_moves: bool) -> Color {
        let names_colors = self.has("white") || self.has("black");
        let by_seat = self.has("p1") || self.has("p2") || self.origin == Origin::Cutegames;
        let is_playstrategy = has_short_moves || self.origin == Origin::PlayStrategy;
        if self.is_empty() || by_seat || is_playstrategy && !names_colors {
            Color::Black
        } else {
            Color::White
        }
    }

    pub(super) fn termination(&self) -> Option<Termination> {
        self.origin.termination(self.get("adjudicated").or(self.get("termination"))?)
    }

    /// Seats cutegames's players, and holds the stated result to a `Winner` tag.
    pub(super) fn settle_players(&self, builder: &mut RecordBuilder) {
        let record = &mut builder.record;
        let is_cutegames = self.origin == Origin::Cutegames;
        if is_cutegames {
            // The first player comes first, under any tag that the settings give: `White` by default.
            let others = [
                "event",
                "site",
                "date",
                "round",
                "result",
                "fen",
                "adjudicated",
                "winner",
                "loser",
                "plycount",
            ];
            let mut names = self.pairs.iter().filter(|pair| !others.contains(&pair.0.as_str()));
            record.players =
                [(); 2].map(|()| names.next().map_or(String::new(), |pair| pair.1.clone()));
        }
        let Some(name) = self.get("winner").filter(|name| !name.is_empty()) else { return };
        let named = Color::ALL.map(|color| record.player(color) == Some(name));
        match record.stated.map(|stated| stated.winner()) {
            _ if named == [false; 2] => {}
            Some(Some(winner)) if named[winner.index()] => {}
            // Another program has put the tags in chess's order.
            Some(Some(_)) if is_cutegames => record.players.reverse(),
            None if named != [true; 2] => {
                builder.state(Some(Color::ALL[usize::from(named[1])]), self.termination())
            }
            _ => builder
                .fail(builder.record.line, "the Winner tag and the result name different winners"),
        }
    }
}
