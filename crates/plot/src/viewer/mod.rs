//! A game viewer in HTML, which loads nothing from the network.

mod files;
mod scores;

use std::{
    collections::{BTreeMap, HashMap},
    fmt::Write as _,
};

pub use files::BOARD_FILES;
use loa_core::{Color, Ending, Game, Rules};
use loa_records::{GameRow, ReadOptions, Record};
pub use scores::Scores;
use serde::Serialize;

use crate::grouped;

/// Bytes of games in a report, which leaves most of its 10 MB to charts and tables.
const REPORT_BUDGET: usize = 3_000_000;
const PAGE_BUDGET: usize = 9_000_000;
const LONGEST_TEXT: usize = 200;

/// A game's place in its pairing, then the pairing's place. The lowest are kept.
type Priority = (usize, usize);

/// Collects games for a page that steps through them on a board.
///
/// Any number may be added. When they do not all fit in a page of 10 MB, the first games of each
/// pairing are kept, and the page says so.
///
/// ```
/// let record = loa_records::Record::new(loa_core::Game::default()).with_players("mcts", "greedy");
/// let mut viewer = loa_plot::Viewer::new();
/// viewer.add(&record, &mut loa_plot::Scores::default());
/// assert!(viewer.page("One game").contains("greedy vs mcts"));
/// ```
#[derive(Clone, Debug)]
pub struct Viewer {
    bytes_left: isize,
    pairings: Vec<Pairing>,
    places: HashMap<String, usize>,
    /// Each kept game as JSON.
    kept: BTreeMap<Priority, String>,
    /// The best game that did not fit. Nothing worse is taken, so the sample has no gaps.
    first_dropped: Priority,
    offered: u64,
    opens_at: usize,
}

#[derive(Clone, Debug)]
struct Pairing {
    name_json: String,
    games: usize,
}

impl Default for Viewer {
    fn default() -> Self {
        Self::new()
    }
}

impl Viewer {
    /// A viewer with no games.
    pub fn new() -> Self {
        Self::with_budget(PAGE_BUDGET)
    }

    /// A viewer that shares its page with the rest of a report.
    pub(crate) fn for_report() -> Self {
        Self::with_budget(REPORT_BUDGET)
    }

    fn with_budget(bytes: usize) -> Self {
        Self {
            bytes_left: bytes as isize,
            pairings: Vec::new(),
            places: HashMap::new(),
            kept: BTreeMap::new(),
            first_dropped: (usize::MAX, 0),
            offered: 0,
            opens_at: 0,
        }
    }

    /// Makes the page open at this ply of its first game, unless its address names a position.
    pub fn open_at(&mut self, ply: usize) {
        self.opens_at = ply;
    }

    /// Adds a game.
    pub fn add(&mut self, record: &Record, scores: &mut Scores) {
        let [black, white] = players(record);
        self.offer(black, white, || Some(game_json(record.number(), record, scores)));
    }

    /// Adds a row's game, if the row has moves that are legal and lead to its result.
    pub(crate) fn add_row(&mut self, row: &GameRow<'_>, first_number: u64, scores: &mut Scores) {
        let number = row.game().map_or(self.offered + 1, |game| game.saturating_add(first_number));
        self.offer(row.black(), row.white(), || {
            let record = row.record(ReadOptions::default()).ok()?;
            record.overruled_verdict().is_none().then(|| game_json(number, &record, scores))
        });
    }

    /// Counts a game, and calls `json` only if there may be room for it.
    fn offer(&mut self, black: &str, white: &str, json: impl FnOnce() -> Option<String>) {
        self.offered += 1;
        let name = format!("{} vs {}", clip(black.min(white)), clip(black.max(white)));
        let place = self.places.get(&name).copied().unwrap_or(self.pairings.len());
        let priority = (self.pairings.get(place).map_or(0, |pairing| pairing.games), place);
        if priority >= self.first_dropped {
            return;
        }
        let Some(json) = json() else { return };
        if place == self.pairings.len() {
            let name_json = embed(&name);
            self.bytes_left -= (name_json.len() + r#"{"name":,"games":[]},"#.len()) as isize;
            self.pairings.push(Pairing { name_json, games: 0 });
            self.places.insert(name, place);
        }
        self.pairings[place].games += 1;
        self.bytes_left -= json.len() as isize + 1;
        self.kept.insert(priority, json);
        while self.bytes_left < 0
            && let Some((dropped, json)) = self.kept.pop_last()
        {
            self.bytes_left += json.len() as isize + 1;
            self.first_dropped = dropped;
        }
    }

    fn note(&self) -> String {
        let (kept, offered) = (self.kept.len() as u64, self.offered);
        if kept == offered {
            return String::new();
        }
        let count = |count: usize| grouped(count as u64);
        let which = match self.first_dropped {
            (usize::MAX, _) => "those with legal moves on record".to_owned(),
            (0, pairings) => format!("one from each of the first {} pairings", count(pairings)),
            (each, longer) => {
                format!("up to the first {} of each pairing", count(each + usize::from(longer > 0)))
            }
        };
        format!("A sample of {} of the {} games: {which}.", grouped(kept), grouped(offered))
    }

    /// The viewer with its style, games and script, or `None` if it has no games.
    pub(crate) fn fragment(&self) -> Option<String> {
        let mut games = BTreeMap::<usize, Vec<&str>>::new();
        for (&(_, place), json) in &self.kept {
            games.entry(place).or_default().push(json);
        }
        let pairings = games.iter().map(|(&place, games)| {
            format!(
                r#"{{"name":{},"games":[{}]}}"#,
                self.pairings[place].name_json,
                games.join(",")
            )
        });
        let pairings = pairings.collect::<Vec<_>>().join(",");
        (!games.is_empty()).then(|| {
            format!(
                "<style>\n{}</style>\n{}<script type=\"application/json\" id=\"viewer-data\">\
                 {{\"note\":{},\"opensAt\":{},\"pairings\":[{pairings}]}}</script>\n\
                 <script type=\"module\">\n{}</script>\n",
                files::style(),
                include_str!("viewer.html"),
                embed(&self.note()),
                self.opens_at,
                files::script(),
            )
        })
    }

    /// A whole HTML page.
    pub fn page(&self, title: &str) -> String {
        format!(
            include_str!("page.html"),
            title = minijinja::HtmlEscape(clip(title)),
            viewer = self.fragment().as_deref().unwrap_or("<p>There are no games to show.</p>"),
        )
    }
}

fn players(record: &Record) -> [&str; 2] {
    [record.player(Color::Black).unwrap_or("Black"), record.player(Color::White).unwrap_or("White")]
}

/// The link within a report that opens an agent's games in its viewer, or a pairing's.
pub(crate) fn games_link(agent: &str, opponent: Option<&str>) -> String {
    let encoded = |name: &str| -> String {
        let spelling = |byte: u8| match byte.is_ascii_alphanumeric() || b"-._".contains(&byte) {
            true => char::from(byte).to_string(),
            false => format!("%{byte:02X}"),
        };
        clip(name).bytes().map(spelling).collect()
    };
    match opponent {
        Some(opponent) => format!("#agent={}&opponent={}", encoded(agent), encoded(opponent)),
        None => format!("#agent={}", encoded(agent)),
    }
}

/// A game as the pages' scripts read it.
#[derive(Clone, Debug, Serialize)]
pub struct ShownGame<'a> {
    number: u64,
    black: &'a str,
    white: &'a str,
    start: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    rules: Option<String>,
    moves: String,
    result: String,
    /// `black`, `white` or `draw`; null if the game is unfinished.
    winner: Option<&'static str>,
    /// How the game ended, if the board does not show it.
    #[serde(skip_serializing_if = "Option::is_none")]
    stated: Option<&'static str>,
    connected: Vec<&'static str>,
    opening: usize,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    scores: Vec<Option<u16>>,
}

impl<'a> ShownGame<'a> {
    /// The record's game, without scores.
    pub fn of(record: &'a Record) -> Self {
        let (game, verdict, [black, white]) = (record.game(), record.verdict(), players(record));
        let mut moves = String::new();
        for mv in game.moves() {
            let _ = write!(moves, "{mv} ");
        }
        moves.pop();
        let stated = verdict.filter(|_| game.outcome().is_none());
        Self {
            number: record.number(),
            black: clip(black),
            white: clip(white),
            start: game.start().short_fen(),
            rules: (*game.rules() != Rules::STANDARD).then(|| game.rules().to_string()),
            moves,
            result: verdict.map_or("Unfinished".to_owned(), |verdict| verdict.to_string()),
            winner: verdict.map(|verdict| verdict.winner_name()),
            stated: stated.map(|verdict| verdict.termination().name()),
            connected: connected_sides(game),
            opening: record.opening_plies().unwrap_or(0),
            scores: Vec::new(),
        }
    }
}

/// The sides whose pieces are ringed, since they ended the game by connecting.
pub fn connected_sides(game: &Game) -> Vec<&'static str> {
    let has_winning_group = |color: Color| {
        game.outcome().is_some_and(|outcome| {
            matches!(outcome.ending(), Ending::Connection | Ending::DoubleConnection)
                && outcome.winner() != Some(!color)
        })
    };
    let sides = [(Color::Black, "black"), (Color::White, "white")];
    sides.iter().filter(|side| has_winning_group(side.0)).map(|side| side.1).collect()
}

fn game_json(number: u64, record: &Record, scores: &mut Scores) -> String {
    // A joint report numbers the games anew, and the scores go by each run's own numbers.
    let scores = scores.of_game(record.number(), record.game());
    embed(&ShownGame { number, scores, ..ShownGame::of(record) })
}

/// JSON that cannot end the `<script>` that holds it.
fn embed(value: &impl Serialize) -> String {
    serde_json::to_string(value)
        .expect("text and whole numbers always serialize")
        .replace('<', "\\u003c")
}

fn clip(text: &str) -> &str {
    if text.len() <= LONGEST_TEXT {
        return text;
    }
    text.char_indices().nth(LONGEST_TEXT).map_or(text, |(end, _)| &text[..end])
}

#[cfg(test)]
mod tests;
