//! The pass over the rows, which matches games into pairs.

use std::{
    collections::{BTreeMap, HashMap},
    path::Path,
};

use loa_core::Color;
use loa_records::{GameRow, RatedGames, ReadError, ReadOptions, RecordReader};
use loa_stats::{Fingerprint, GameResult, Pair, PairedGame, ResultsBuilder};

use super::{
    Agent, Summary,
    overlap::{Kinship, Overlap},
};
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
        Self::read_together(&[path], false)
    }

    /// The same for several runs' files. A game that an earlier one holds too counts once. Where
    /// their `adjudications_differ`, so does a game that one of them stopped sooner.
    #[doc(hidden)]
    pub fn read_together(paths: &[&Path], adjudications_differ: bool) -> Result<Self, ReadError> {
        let open = |path: &&Path| {
            Ok((RecordReader::open(path, ReadOptions::default())?, Scores::beside(path)))
        };
        let overlap = match paths {
            [] | [_] => None,
            _ if adjudications_differ => Some(Overlap::of_adjudicated(paths)?),
            _ => Some(Overlap::default()),
        };
        Self::of_files(paths.iter().map(open), overlap)
    }

    /// As [`read`](Self::read), from a reader that has given no game yet.
    pub fn of_records(records: RecordReader) -> Result<Self, ReadError> {
        Self::of_files([Ok((records, Scores::default()))].into_iter(), None)
    }

    fn of_files(
        files: impl Iterator<Item = Result<(RecordReader, Scores), ReadError>>,
        mut overlap: Option<Overlap>,
    ) -> Result<Self, ReadError> {
        let (mut builder, mut viewer) = (Builder::default(), Viewer::for_report());
        let mut file_warnings = Vec::new();
        for file in files {
            let (records, mut scores) = file?;
            let (mut rows, mut last) = (RatedGames::new(records), None);
            while let Some(row) = rows.next_row()? {
                let kinship = overlap.as_mut().map_or(Kinship::New, |overlap| overlap.add(&row));
                if kinship == Kinship::Copy {
                    continue;
                }
                last = last.max(row.game());
                viewer.add_row(&row, builder.first_number, &mut scores);
                let common_part = overlap.as_ref().and_then(|overlap| overlap.common_part(&row));
                builder.add_row(&row, common_part, kinship)?;
            }
            builder.end_file();
            builder.first_number +=
                last.map_or(0, |last| last.saturating_add(1)).min(u32::MAX.into());
            file_warnings.extend(rows.warnings().into_iter().chain(scores.warning()));
        }
        file_warnings.extend(overlap.iter().flat_map(Overlap::warnings));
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
    /// Whether it was played before, under other rules.
    is_twin: bool,
    /// Its pair's number, or else its own place in the file.
    number: u64,
}

#[derive(Default)]
struct Builder {
    summary: Summary,
    results: ResultsBuilder,
    indices: HashMap<String, usize>,
    /// The numbers of this file's games go on from those of the files before.
    first_number: u64,
    /// The key ends with the game's place in the file.
    awaiting_partner: BTreeMap<(Link, Seats, u64), Played>,
}

impl Builder {
    /// A `common_part` stands for the game in place of all its moves.
    fn add_row(
        &mut self,
        row: &GameRow<'_>,
        common_part: Option<Fingerprint>,
        kinship: Kinship,
    ) -> Result<(), ReadError> {
        let place = self.summary.games();
        let mut played = self.describe(row, place);
        played.game.fingerprint = common_part.or(played.game.fingerprint);
        played.is_twin = kinship == Kinship::Twin;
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
                if opening.is_some() {
                    self.summary.openings.add_pair([first.game.for_black, played.game.for_black]);
                }
                self.results.add(swapped, first.number, pair.twin_if(first.is_twin));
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
            self.summary.openings.add(row, plies, for_black);
            let moves: Vec<_> = moves.unwrap_or_default().split_whitespace().take(plies).collect();
            Fingerprint::of((row.fen(), moves))
        });
        let is_from_start = is_layout && plies == Some(0);
        Played {
            game,
            opening,
            is_from_start,
            is_twin: false,
            number: row.pair().map_or(place, |pair| pair.saturating_add(self.first_number)),
        }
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
        let single = Pair::new(opening, [Some(played.game), None]);
        self.results.add(seats, played.number, single.twin_if(played.is_twin));
    }

    fn end_file(&mut self) {
        for ((_, seats, _), played) in std::mem::take(&mut self.awaiting_partner) {
            self.add_single(seats, played);
        }
    }

    fn finish(self) -> Summary {
        Summary { results: self.results.finish(self.summary.agents.len()), ..self.summary }
    }
}
