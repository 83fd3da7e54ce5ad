//! Games that wait to be written again under new numbers.
//!
//! A new agent adds pairings to every opening, so games.csv has to be written afresh. The old
//! files move to `carried/N/` and stay there until the run is finished, so that a kill loses
//! nothing. Each holds a subsequence of the new schedule, so one pass over all of them will do.

use std::{
    fs,
    iter::Peekable,
    path::{Path, PathBuf},
};

use loa_files::{Error, entries};

use super::{
    log::GAMES,
    plan::{Plan, damaged},
    stored::{StoredGame, StoredGames},
    timings::{TIMINGS, Timings},
};
use crate::{PlayedGame, Result, Usage, experiment::schedule::Fixture};

const FOLDER: &str = "carried";

pub(crate) struct Backlog(Vec<Source>);

struct Source {
    games: StoredGames,
    next: Option<[StoredGame; 2]>,
    timings: Peekable<Timings>,
}

pub(crate) struct EarlierPair {
    file: PathBuf,
    games: [(StoredGame, [Usage; 2]); 2],
}

impl Backlog {
    /// Moves the folder's games out of the way of their new copy.
    pub(crate) fn set_aside(dir: &Path) -> Result<()> {
        let place = |number: u32| dir.join(FOLDER).join(number.to_string());
        let aside = place((1..).find(|&number| !place(number).join(GAMES).exists()).unwrap_or(0));
        // Games go last: after a kill between the two, the same place is chosen again.
        let mut present = [TIMINGS, GAMES].into_iter().filter(|name| dir.join(name).exists());
        fs::create_dir_all(&aside)
            .and_then(|()| {
                present.try_for_each(|name| fs::rename(dir.join(name), aside.join(name)))
            })
            .map_err(|error| Error::unwritable(&aside, error).into())
    }

    pub(crate) fn open(dir: &Path) -> Result<Self> {
        let dir = dir.join(FOLDER);
        let open = |name: String| {
            let mut games = StoredGames::open(&dir.join(&name))?;
            let next = games.next_pair().transpose()?;
            Ok(Source { games, next, timings: Timings::open(&dir.join(&name))?.peekable() })
        };
        let numbered = entries(&dir)?.into_iter().filter(|name| name.parse::<u32>().is_ok());
        numbered.map(open).collect::<Result<_>>().map(Self)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// This pair, if it was played before. Ask for every pair of the schedule, in order.
    pub(crate) fn take(&mut self, plan: &Plan, pair: u64) -> Result<Option<Box<EarlierPair>>> {
        let mut found = None;
        for source in &mut self.0 {
            if let Some(games) =
                source.next.take_if(|next| plan.is_game(plan.pair(pair)[0], &next[0]))
            {
                source.next = source.games.next_pair().transpose()?;
                let games =
                    games.map(|game| (source.usage_in(&game), game)).map(|(u, game)| (game, u));
                found = Some(Box::new(EarlierPair { file: source.games.path.clone(), games }));
            }
        }
        Ok(found)
    }

    /// Deletes the old files, unless one of them holds a game that found no place.
    pub(crate) fn discard(self, dir: &Path) -> Result<()> {
        let dir = dir.join(FOLDER);
        for source in &self.0 {
            if let Some([game, _]) = &source.next {
                return Err(damaged(&source.games.path, game, "this game is not in the schedule"));
            }
        }
        let discard = |source: Source| {
            let Source { games: StoredGames { path, .. }, .. } = source;
            path.parent().map_or(Ok(()), fs::remove_dir_all)
        };
        self.0.into_iter().try_for_each(discard).map_err(|error| Error::unwritable(&dir, error))?;
        // It stays if someone has put other files there.
        let _ = fs::remove_dir(&dir);
        Ok(())
    }
}

impl Source {
    /// Timings are not worth failing a run for, so a game whose rows are damaged has none.
    fn usage_in(&mut self, game: &StoredGame) -> [Usage; 2] {
        let mut usage = [Usage::default(); 2];
        while let Some(Ok(timing)) =
            self.timings.next_if(|row| row.as_ref().is_ok_and(|row| row.game <= game.number))
        {
            if timing.game == game.number {
                usage[usize::from(timing.agent != game.names[0])] = timing.usage;
            }
        }
        usage
    }
}

impl EarlierPair {
    /// Game `half`, 0 or 1, checked against its new place.
    pub(crate) fn replay(&self, plan: &Plan, half: usize, fixture: Fixture) -> Result<PlayedGame> {
        let (stored, usage) = &self.games[half];
        let played = match plan.is_game(fixture, stored) {
            true => plan.replay(fixture, stored),
            false => Err("this game is not the partner of the one before".to_owned()),
        };
        let played = played.map_err(|fault| damaged(&self.file, stored, &fault))?;
        Ok(PlayedGame { usage: *usage, ..played })
    }
}
