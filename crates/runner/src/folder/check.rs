//! Checking the games that a folder holds against its plan, before it is resumed or merged.

use std::{iter, ops::ControlFlow, path::Path};

use loa_files::refuse;
use loa_records::{MOVES, MOVES_HEADER, MoveNotes, moves_file};

use super::{
    log::{GAMES, Rows, Verbatim, has_header},
    lost_parts::LostParts,
    plan::{Plan, damaged},
    positions::PartChecker,
    stored::{StoredGame, StoredGames},
};
use crate::{
    Error, PlayedGame, Result, Workers,
    standing::{PairResult, Standing},
};

/// The whole pairs that a games.csv holds.
#[derive(Debug, Default)]
pub(crate) struct Verified {
    pub(crate) standing: Standing,
    /// Their length in the file, unless that was `resaved`.
    pub(crate) bytes: u64,
    /// A file that another program has saved in a form of its own.
    pub(crate) resaved: Option<&'static str>,
    pub(crate) lost_parts: LostParts,
}

/// A stored pair whose games are legal, with the rows that a run would write for them.
struct ReplayedPair {
    pair: u64,
    played: Vec<PlayedGame>,
    rows: Rows,
}

impl Plan {
    /// Checks every game in the folder, move by move, with what was recorded of it, and counts them.
    pub(crate) fn check_folder(&self, dir: &Path, workers: &Workers) -> Result<Verified> {
        let mut games = StoredGames::open(dir)?.whole_lines_only();
        let path = games.path.clone();
        for file in [&path, &moves_file(dir)] {
            if loa_records::is_compressed(file) {
                refuse!(
                    "{} is compressed; gunzip it to resume, extend or merge the run",
                    file.display()
                );
            }
        }
        let resaved = (!has_header(&dir.join(MOVES), MOVES_HEADER)).then_some(MOVES);
        let mut held = Verified { resaved, ..Verified::default() };
        let (mut verbatim, mut parts) = (Verbatim::open(&path), PartChecker::new(dir));
        let mut notes = MoveNotes::of_moves_csv(dir).map_err(Error::bad_input)?;
        workers.in_order(
            (0..).zip(iter::from_fn(|| games.next_pair(self.schedule.games_per_pair))),
            |(pair, stored), _| self.replay_pair(&path, pair, &stored?),
            |ReplayedPair { pair, played, rows }| {
                if let Some(notes) = &mut notes {
                    for (fixture, played) in self.pair(pair).zip(&played) {
                        notes.of_game(fixture.game, &played.game).map_err(Error::bad_input)?;
                    }
                }
                if let Some(game) = &rows.positions
                    && !parts.check(game, false).map_err(|fault| self.advise_on_part(fault))?
                {
                    held.lost_parts.add(game.row, &rows.games);
                }
                match verbatim.continues_with(&rows.games) {
                    Some(bytes) => held.bytes = bytes,
                    None => held.resaved = Some(GAMES),
                }
                held.standing.add(self, PairResult::of(self, pair, &played));
                Ok(ControlFlow::Continue(()))
            },
        )?;
        Ok(held)
    }

    fn replay_pair(&self, path: &Path, pair: u64, stored: &[StoredGame]) -> Result<ReplayedPair> {
        let (mut played, mut rows) = (Vec::new(), Rows::default());
        for (row, stored) in self.schedule.rows_of(pair).zip(stored) {
            let refusal = |fault: String| damaged(path, stored, &fault);
            let fixture = self.identify(row, stored).map_err(refusal)?;
            let game = self.replay(fixture, stored).map_err(refusal)?;
            self.write(fixture, &game, &mut rows);
            played.push(game);
        }
        if self.manifest.is_self_play() {
            rows.positions = Some(self.positions(pair, &mut played[0]));
        }
        Ok(ReplayedPair { pair, played, rows })
    }

    fn advise_on_part(&self, fault: Error) -> Error {
        match self.manifest.reproducible {
            true => Error::bad_input(format!("{fault}; delete that file to have it made again")),
            false => fault,
        }
    }
}
