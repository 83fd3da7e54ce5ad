//! Where an experiment's openings come from.

use std::{
    collections::{BTreeMap, HashSet},
    path::Path,
};

use loa_core::{Game, Move, Position, Rules};
use loa_files::{Setting, counted, derive_seed};
use loa_records::{BookReader, ReadError};
use rand::{SeedableRng, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;

use crate::{Error, Openings, Result, limits};

/// Of a longer book a manifest keeps only what its run plays, or it would be slow to open.
const BOOK_KEPT_WHOLE: usize = 100_000;

/// Where openings come from, in the form that a manifest stores.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum OpeningSource {
    /// Seeded random plies.
    Plies(u32),
    /// A line per opening: its moves, after `FEN;` if it does not start from the layout.
    Book(Vec<String>),
}

impl Default for OpeningSource {
    fn default() -> Self {
        Self::Plies(4)
    }
}

impl OpeningSource {
    /// An `[openings]` table: random `plies`, or a book in `file`, cut to `plies` if that is given.
    /// The flag is whether it is to be [`shuffled`](Self::shuffled), once the seed is settled.
    pub fn read(
        setting: &Setting,
        layout: Position,
        rules: Rules,
    ) -> loa_files::Result<(Self, bool)> {
        let table = setting.table(&["plies", "file", "order"])?;
        let order =
            table.read("order", |it| it.choice(&[("sequential", false), ("shuffled", true)]))?;
        let plies = table.read("plies", |plies| plies.whole(0..=limits::OPENING_PLIES.into()))?;
        let plies = plies.map(|plies| plies as u32);
        let source = match table.get("file") {
            Some(file) => {
                Self::read_book(&file.path()?, plies, layout, rules).map_err(|e| file.error(e))
            }
            None => Ok(plies.map_or_else(Self::default, Self::Plies)),
        };
        Ok((source?, order.unwrap_or(false)))
    }

    /// A book in an order that the seed decides. Random openings are in such an order already.
    #[must_use]
    pub fn shuffled(mut self, seed: u64) -> Self {
        if let Self::Book(lines) = &mut self {
            lines.shuffle(&mut ChaCha8Rng::seed_from_u64(derive_seed(seed, &["book order"], 0)));
        }
        self
    }

    /// Says so if a run that plays only this many openings gets the head of a sorted book.
    pub(crate) fn warning_on_order(&self, openings: u64) -> Option<String> {
        let Self::Book(lines) = self else { return None };
        let is_cut = (openings as usize) < lines.len() || self.may_be_cut(openings);
        (is_cut && is_sorted(lines)).then(|| {
            format!(
                "the book is sorted and the run plays only its first {}, which are no fair sample; \
                 shuffle it, as order = \"shuffled\" under [openings] does",
                counted(openings, "opening")
            )
        })
    }

    /// Whether this may be only the head of a book, as [`kept_for`](Self::kept_for) leaves it.
    pub(crate) fn may_be_cut(&self, openings: u64) -> bool {
        matches!(self, Self::Book(lines) if lines.len() == BOOK_KEPT_WHOLE.max(openings as usize))
    }

    pub(crate) fn read_book(
        path: &Path,
        plies: Option<u32>,
        layout: Position,
        rules: Rules,
    ) -> Result<Self> {
        let read = || {
            let games = BookReader::open(path, layout, rules, plies.map(|plies| plies as usize))?;
            games.map(|game| Ok(Self::book_line(&game?, layout))).collect::<Result<_, ReadError>>()
        };
        read().map(Self::Book).map_err(Error::bad_input)
    }

    /// Without each line of a book that ends in an earlier line's position, or in an image of it.
    pub(crate) fn without_repeats(self, layout: Position, rules: Rules) -> Result<Self> {
        let Self::Book(lines) = self else { return Ok(self) };
        let (mut seen, mut kept) = (HashSet::new(), Vec::new());
        for line in lines {
            let end = read_line(&line, layout, rules)?.position().canonical();
            kept.extend(seen.insert((end.us(), end.them(), end.size())).then_some(line));
        }
        Ok(Self::Book(kept))
    }

    /// As the manifest of a run that plays this many keeps it.
    pub(crate) fn kept_for(&self, openings: u64) -> Self {
        match self {
            Self::Book(lines) => Self::Book(
                lines.iter().take(BOOK_KEPT_WHOLE.max(openings as usize)).cloned().collect(),
            ),
            random => random.clone(),
        }
    }

    /// The whole book, or the first `count` random openings.
    pub fn openings(
        &self,
        layout: Position,
        rules: Rules,
        seed: u64,
        count: u64,
    ) -> Result<Openings> {
        match self {
            Self::Plies(plies) => Openings::random(layout, rules, *plies, seed, count),
            Self::Book(lines) => {
                let mut fault = None;
                let games = (1..).zip(lines).map_while(|(number, line)| {
                    let within = |e: Error| e.within(format!("opening {number} of the book"));
                    read_line(line, layout, rules).map_err(|e| fault = Some(within(e))).ok()
                });
                let book = Openings::book(rules, games);
                fault.map_or(book, Err)
            }
        }
    }

    pub(crate) fn book_line(game: &Game, layout: Position) -> String {
        let start = (*game.start() != layout).then(|| format!("{};", game.start().short_fen()));
        let words: Vec<_> =
            start.into_iter().chain(game.moves().iter().map(Move::to_string)).collect();
        words.join(" ")
    }
}

/// Whether the lines are in order of their text, or grouped by their first move as a tree lists them.
fn is_sorted(lines: &[String]) -> bool {
    // Fewer could be in order by chance.
    if lines.len() < 12 {
        return false;
    }
    let share = |holds: fn(&str, &str) -> bool| {
        lines.windows(2).filter(|pair| holds(&pair[0], &pair[1])).count() as f64
            / (lines.len() - 1) as f64
    };
    fn first_move(line: &str) -> Option<&str> {
        line.split(' ').next()
    }
    let mut counts = BTreeMap::<_, f64>::new();
    lines
        .iter()
        .for_each(|line| *counts.entry(first_move(line)).or_default() += 1.0 / lines.len() as f64);
    let by_chance: f64 = counts.values().map(|share| share * share).sum();
    share(|a, b| a < b).max(share(|a, b| a > b)) > 0.9
        || by_chance < 0.9 && share(|a, b| first_move(a) == first_move(b)) > (1.0 + by_chance) / 2.0
}

fn read_line(line: &str, layout: Position, rules: Rules) -> Result<Game> {
    let (start, moves) = match line.split_once(';') {
        Some((fen, moves)) => (fen.parse().map_err(Error::bad_input)?, moves),
        None => (layout, line),
    };
    let mut game = Game::new(start, rules);
    for text in moves.split_whitespace() {
        game.parse_move(text).and_then(|mv| game.play(mv)).map_err(Error::bad_input)?;
    }
    Ok(game)
}
