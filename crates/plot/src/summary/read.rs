//! The pass over the rows, which matches games into pairs.

use std::{
    collections::{BTreeMap, HashMap},
    path::Path,
};

use loa_core::Color;
use loa_records::{GameRow, RatedGames, ReadError, ReadOptions, RecordReader};
use loa_stats::{Fingerprint, GameResult, Pair, PairedGame, ResultsBuilder};

use super::{Agent, Summary};
use crate::{Scores, Viewer};

/// Ratings take time that grows with the cube of this.
const MAX_AGENTS: usize = 500;
const MAX_NAME_BYTES: usize = 4096;

impl Summary {
    /// Reads any CSV file with `black`, `white` and `winner` columns, or PGN, SGF or move lists.
    /// Games without names or a result are left out, and the report warns of them.
    ///
    /// Two games form a pair if they have the same `pair`, or failing that the same opening, and
    /// the same agents in swapped colours. With a `moves` column, deterministic agents' repeats
    /// narrow no interval.
    pub fn read(path: &Path) -> Result<Self, ReadError> {
        Self::of_scored(RecordReader::open(path, ReadOptions::default())?, Scores::beside(path))
    }

    /// The same from a reader that has given no game yet.
    #[doc(hidden)]
    pub fn of_records(records: RecordReader) -> Result<Self, ReadError> {
        Self::of_scored(records, Scores::default())
    }

    fn of_scored(records: RecordReader, mut scores: Scores) -> Result<Self, ReadError> {
        let mut rows = RatedGames::new(records);
        let (mut builder, mut viewer) = (Builder::default(), Viewer::for_report());
        while let Some(row) = rows.next_row()? {
            viewer.add_row(&row, &mut scores);
            builder.add_row(&row)?;
        }
        let file_warnings = rows.warnings().into_iter().chain(scores.warning()).collect();
        Ok(Self { file_warnings, viewer: viewer.fragment(), ..builder.finish() })
    }
}

/// What the two games of a pair have in common.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Link {
    Number(u64),
    Opening(Fingerprint),
}

/// Black's and White's indices. None if they have the same name.
type Seats = Option<[u16; 2]>;

#[derive(Clone, Copy)]
struct Played {
    game: PairedGame,
    opening: Option<Fingerprint>,
    /// Whether play began at a layout's start, which is an opening only to a run's pairs. The
    /// games of a club all begin there, and have nothing else in common.
    is_from_start: bool,
    /// Its pair's number, or else its own place in the file.
    number: u64,
}

#[derive(Default)]
struct Builder {
    summary: Summary,
    results: ResultsBuilder,
    indices: HashMap<String, usize>,
    /// The key ends with the game's place in the file.
    awaiting_partner: BTreeMap<(Link, Seats, u64), Played>,
}

impl Builder {
    fn add_row(&mut self, row: &GameRow<'_>) -> Result<(), ReadError> {
        let place = self.summary.games();
        let played = self.describe(row, place);
        let seats = self.count(row, played.game)?;
        let by_opening = played.opening.filter(|_| !played.is_from_start).map(Link::Opening);
        let Some(link) = row.pair().map(Link::Number).or(by_opening) else {
            self.add_single(seats, played);
            return Ok(());
        };
        let swapped = seats.map(|[black, white]| [white, black]);
        let mut waiting = self.awaiting_partner.range((link, swapped, 0)..(link, swapped, place));
        let key = waiting.next().map(|(&key, _)| key);
        match key.and_then(|key| self.awaiting_partner.remove(&key)) {
            Some(first) => {
                let opening = first.opening.filter(|_| first.opening == played.opening);
                let pair = Pair::new(opening, [Some(first.game), Some(played.game)]);
                self.results.add(swapped, first.number, pair);
            }
            None => drop(self.awaiting_partner.insert((link, seats, place), played)),
        }
        Ok(())
    }

    fn describe(&mut self, row: &GameRow<'_>, place: u64) -> Played {
        let for_black = match row.winner() {
            Some(Color::Black) => GameResult::Win,
            Some(Color::White) => GameResult::Loss,
            None => GameResult::Draw,
        };
        let moves = row.moves().filter(|moves| !moves.is_empty());
        let game = PairedGame {
            for_black,
            fingerprint: moves.map(|moves| Fingerprint::of((row.fen(), moves, for_black))),
            is_forfeit: row.winner().is_some() && row.termination().is_some_and(|t| t.is_forfeit()),
        };
        let is_layout = self.summary.setups.add(row);
        let plies = row.opening_plies().or((!is_layout).then_some(0));
        let opening = plies.filter(|&plies| plies == 0 || moves.is_some()).map(|plies| {
            let moves: Vec<_> = moves.unwrap_or_default().split_whitespace().take(plies).collect();
            Fingerprint::of((row.fen(), moves))
        });
        let is_from_start = is_layout && plies == Some(0);
        Played { game, opening, is_from_start, number: row.pair().unwrap_or(place) }
    }

    /// Adds the game to the plain counts.
    fn count(&mut self, row: &GameRow<'_>, game: PairedGame) -> Result<Seats, ReadError> {
        let summary = &mut self.summary;
        summary.black.add(game.for_black);
        if let Some(plies) = row.plies() {
            *summary.lengths.entry(plies).or_default() += 1;
        }
        if let Some(ending) = row.termination() {
            *summary.endings.entry((ending, row.winner().is_none())).or_default() += 1;
        }
        summary.games_without_moves += u64::from(game.fingerprint.is_none());
        if row.black() == row.white() {
            summary.self_play_games += 1;
            return Ok(None);
        }
        let seats @ [black, white] = [self.index(row.black(), row)?, self.index(row.white(), row)?];
        self.summary.by_seats.entry((black, white)).or_default().add(game.for_black);
        for (color, result) in [game.for_black, game.for_black.reversed()].into_iter().enumerate() {
            let agent = &mut self.summary.agents[seats[color]];
            agent.by_color[color].add(result);
            agent.forfeits += u64::from(game.is_forfeit && result == GameResult::Loss);
        }
        Ok(Some(seats.map(|index| index as u16)))
    }

    fn index(&mut self, name: &str, row: &GameRow<'_>) -> Result<usize, ReadError> {
        if let Some(&index) = self.indices.get(name) {
            return Ok(index);
        }
        let index = self.indices.len();
        if index == MAX_AGENTS {
            return Err(row.error(format!("a report can rate no more than {MAX_AGENTS} agents")));
        }
        if name.len() > MAX_NAME_BYTES {
            return Err(row.error(format!("a name is longer than {MAX_NAME_BYTES} bytes")));
        }
        self.indices.insert(name.to_owned(), index);
        self.summary.agents.push(Agent { name: name.to_owned(), ..Agent::default() });
        Ok(index)
    }

    fn add_single(&mut self, seats: Seats, played: Played) {
        let opening = played.opening.filter(|_| !played.is_from_start);
        self.summary.lone_games += u64::from(opening.is_none());
        self.results.add(seats, played.number, Pair::new(opening, [Some(played.game), None]));
    }

    fn finish(mut self) -> Summary {
        for ((_, seats, _), played) in std::mem::take(&mut self.awaiting_partner) {
            self.add_single(seats, played);
        }
        Summary { results: self.results.finish(self.summary.agents.len()), ..self.summary }
    }
}
