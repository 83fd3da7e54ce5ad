//! The lines above a move list, which give its title and may name its players.

use loa_core::Color;

use super::tokens::color;
use crate::{Record, record::one_line};

#[derive(Default)]
pub(super) struct Heading {
    title: String,
    players: [String; 2],
}

impl Heading {
    pub(super) fn add(&mut self, line: &str) {
        let text = one_line(
            &line.trim_start_matches(['#', '%', '/', ';']).replace(char::is_whitespace, " "),
        );
        if let Some((side, name)) = labelled_player(&text) {
            self.players[side.index()] = name.to_owned();
        } else if !text.is_empty() {
            if let Some(players) = opponents(&text) {
                self.players = players.map(str::to_owned);
            }
            self.title = text;
        }
    }

    pub(super) fn apply(self, record: &mut Record) {
        (record.title, record.players) = (self.title, self.players);
    }
}

/// `Black: Ann`.
fn labelled_player(text: &str) -> Option<(Color, &str)> {
    let (label, name) = text.split_once(':').filter(|(label, _)| label.len() > 1)?;
    Some((color(label.trim())?, name.trim())).filter(|_| !name.contains(": "))
}

/// `3: 2001 Ann (Black) vs. Bo (White), final`, with the colours in either order.
fn opponents(text: &str) -> Option<[&str; 2]> {
    let lower = text.to_ascii_lowercase();
    let (black, white) = (lower.find("(black)")?, lower.find("(white)")?);
    let first = &text[..black.min(white)];
    let first = first.rsplit_once(": ").map_or(first, |(_, name)| name).trim();
    let is_year = |word: &str| word.len() == 4 && word.bytes().all(|byte| byte.is_ascii_digit());
    let first =
        first.split_once(' ').filter(|(word, _)| is_year(word)).map_or(first, |dated| dated.1);
    let (link, second) =
        text[black.min(white) + "(black)".len()..black.max(white)].trim().split_once(' ')?;
    let links = ["vs", "v", "versus", "against", "-", "–", "—"];
    links
        .contains(&link.trim_end_matches('.').to_lowercase().as_str())
        .then(|| if black < white { [first, second.trim()] } else { [second.trim(), first] })
}
