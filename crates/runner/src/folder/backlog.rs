//! Games that wait to be written again under new numbers.
//!
//! A new agent adds pairings to every opening, so games.csv has to be written afresh. The old
//! files move to `carried/N/` and stay there until the run is finished, so that a kill loses
//! nothing. Each holds a subsequence of the new schedule, so one pass over all of them will do.

use std::{
    collections::HashMap,
    fs,
    io::{BufWriter, Write},
    iter::Peekable,
    path::{Path, PathBuf},
};

use loa_files::{Error, entries};
use loa_records::{MoveNote, MoveNotes};
use tempfile::NamedTempFile;

use super::{
    forfeits::read_reasons,
    log::{GAMES, Rows, SIDE_FILES},
    plan::{Plan, damaged},
    stored::{StoredGame, StoredGames},
    timings::Timings,
};
use crate::{
    Manifest, PlayedGame, Result, Usage, experiment::schedule::Fixture, play::score::points_of,
};

const FOLDER: &str = "carried";

pub(crate) struct Backlog(Vec<Source>);

struct Source {
    games: StoredGames,
    games_per_pair: u64,
    next: Option<Vec<StoredGame>>,
    notes: Option<MoveNotes>,
    timings: Peekable<Timings>,
    reasons: HashMap<u64, String>,
}

pub(crate) struct EarlierPair {
    file: PathBuf,
    games: Vec<EarlierGame>,
}

struct EarlierGame {
    stored: StoredGame,
    usage: [Usage; 2],
    reason: Option<String>,
    notes: Vec<MoveNote>,
}

impl Backlog {
    /// Moves the folder's games out of the way of their new copy.
    pub(crate) fn set_aside(dir: &Path) -> Result<()> {
        let place = |number: u32| dir.join(FOLDER).join(number.to_string());
        let mut number = 1;
        while place(number).join(GAMES).exists() {
            number += 1;
        }
        let aside = place(number);
        let unwritable = |error| Error::unwritable(&aside, error);
        fs::create_dir_all(&aside).map_err(unwritable)?;
        // The games move last, so that after a kill in between the same place is chosen again.
        for name in SIDE_FILES.into_iter().map(|(name, _)| name).chain([GAMES]) {
            if dir.join(name).exists() {
                fs::rename(dir.join(name), aside.join(name)).map_err(unwritable)?;
            }
        }
        Ok(())
    }

    pub(crate) fn open(dir: &Path, manifest: &Manifest) -> Result<Self> {
        let sources = places(dir)?.into_iter().map(|place| Source::open(&place, manifest));
        Ok(Self(sources.collect::<Result<_>>()?))
    }

    /// The games in its longest file. The files overlap, so that is the least that it holds.
    pub(crate) fn count_games(dir: &Path) -> Result<u64> {
        let mut most = 0;
        for place in places(dir)? {
            most = most.max(StoredGames::open(&place)?.whole_lines_only().count() as u64);
        }
        Ok(most)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// This pair, if it was played before. Ask for every pair of the schedule, in order.
    pub(crate) fn take(&mut self, plan: &Plan, pair: u64) -> Result<Option<Box<EarlierPair>>> {
        let (mut found, first) = (None, plan.schedule.fixture(plan.schedule.rows_of(pair).start));
        for source in &mut self.0 {
            if let Some(games) = source.next.take_if(|next| plan.is_game(first, &next[0])) {
                source.next = source.games.next_pair(source.games_per_pair).transpose()?;
                let games = games.into_iter().map(|game| source.complete(game, plan));
                let games = games.collect::<Result<_>>()?;
                found = Some(Box::new(EarlierPair { file: source.games.path.clone(), games }));
            }
        }
        Ok(found)
    }

    /// The folder's games and those that wait here, as one games.csv in the new schedule's order.
    pub(crate) fn join(mut self, plan: &mut Plan, dir: &Path) -> Result<NamedTempFile> {
        let unwritable = |error| Error::unwritable(&std::env::temp_dir(), error);
        let mut joined = NamedTempFile::new().map_err(unwritable)?;
        let mut out = BufWriter::new(joined.as_file_mut());
        out.write_all(loa_records::GAMES_HEADER.as_bytes()).map_err(unwritable)?;
        self.0.push(Source::open(dir, &plan.manifest)?);
        for pair in 0..plan.schedule.pairs() {
            if self.0.iter().all(|source| source.next.is_none()) {
                break;
            }
            let Some(earlier) = self.take(plan, pair)? else { continue };
            let mut rows = Rows::default();
            for (half, fixture) in plan.pair(pair).enumerate() {
                plan.write(fixture, &earlier.replay(plan, half, fixture)?, &mut rows);
            }
            plan.schedule.record(points_of(earlier.games.iter().map(|game| game.stored.verdict)));
            out.write_all(&rows.games).map_err(unwritable)?;
        }
        out.flush().map_err(unwritable)?;
        drop(out);
        Ok(joined)
    }

    /// Deletes the old files, unless one of them holds a game that found no place.
    pub(crate) fn discard(self, dir: &Path) -> Result<()> {
        let dir = dir.join(FOLDER);
        for source in &self.0 {
            if let Some([game, ..]) = source.next.as_deref() {
                return Err(damaged(&source.games.path, game, "this game is not in the schedule"));
            }
        }
        // Collected first, so that the files are closed before they are removed.
        let files: Vec<_> = self.0.into_iter().map(|source| source.games.path).collect();
        let removed =
            files.iter().filter_map(|file| file.parent()).try_for_each(fs::remove_dir_all);
        removed.map_err(|error| Error::unwritable(&dir, error))?;
        // It stays if someone has put other files there.
        let _ = fs::remove_dir(&dir);
        Ok(())
    }
}

/// The numbered folders that games have been set aside in.
fn places(dir: &Path) -> Result<Vec<PathBuf>> {
    let dir = dir.join(FOLDER);
    let numbered = entries(&dir)?.into_iter().filter(|name| name.parse::<u32>().is_ok());
    Ok(numbered.map(|name| dir.join(name)).collect())
}

impl Source {
    fn open(dir: &Path, manifest: &Manifest) -> Result<Self> {
        let mut games = StoredGames::open(dir)?.whole_lines_only();
        let games_per_pair = manifest.format.games_per_pair();
        let next = games.next_pair(games_per_pair).transpose()?;
        Ok(Self {
            games,
            games_per_pair,
            next,
            notes: MoveNotes::of_moves_csv(dir).map_err(Error::bad_input)?,
            timings: Timings::open(dir)?.peekable(),
            reasons: read_reasons(dir),
        })
    }

    /// Adds the game's rows from the other files.
    fn complete(&mut self, stored: StoredGame, plan: &Plan) -> Result<EarlierGame> {
        let mut notes = Vec::new();
        // A game that does not replay is refused later, with its line.
        if let Some(reader) = &mut self.notes
            && let Ok(game) = stored.replay(plan.manifest.rules, |_| Some(stored.verdict))
        {
            notes = reader.of_game(stored.number, &game).map_err(Error::bad_input)?;
        }
        let (usage, reason) = (self.usage_in(&stored), self.reasons.remove(&stored.number));
        Ok(EarlierGame { stored, usage, reason, notes })
    }

    /// Timings are not worth failing a run for, so a game whose rows are damaged has none.
    fn usage_in(&mut self, game: &StoredGame) -> [Usage; 2] {
        let mut usage = [Usage::default(); 2];
        while let Some(Ok(timing)) =
            self.timings.next_if(|row| row.as_ref().is_ok_and(|row| row.game <= game.number))
        {
            if timing.game == game.number {
                // An agent that plays itself has the first row as Black.
                let is_white = timing.agent != game.names[0] || usage[0] != Usage::default();
                usage[usize::from(is_white)] = timing.usage;
            }
        }
        usage
    }
}

impl EarlierPair {
    /// Game `half`, 0 or 1, checked against its new place.
    pub(crate) fn replay(&self, plan: &Plan, half: usize, fixture: Fixture) -> Result<PlayedGame> {
        let EarlierGame { stored, usage, reason, notes } = &self.games[half];
        let played = match plan.is_game(fixture, stored) {
            true => plan.replay(fixture, stored),
            false => Err("this game is not the partner of the one before".to_owned()),
        };
        let played = played.map_err(|fault| damaged(&self.file, stored, &fault))?;
        Ok(PlayedGame { usage: *usage, complaint: reason.clone(), notes: notes.clone(), ..played })
    }
}
