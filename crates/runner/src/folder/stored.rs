//! Games read back from a games.csv.

use std::{
    fmt::Display,
    path::{Path, PathBuf},
};

use loa_core::{Game, Position, Rules};
use loa_records::{GameRow, GamesReader, Verdict, replay_moves};

use crate::{Error, Result};

/// A row as the file has it, not yet checked.
#[derive(Clone, Debug)]
pub(crate) struct StoredGame {
    pub(crate) line: u64,
    pub(crate) number: u64,
    pub(crate) pair: u64,
    pub(crate) names: [String; 2],
    pub(crate) verdict: Verdict,
    pub(crate) plies: usize,
    pub(crate) opening_plies: usize,
    pub(crate) seed: u64,
    pub(crate) moves: String,
    pub(crate) start: Position,
    pub(crate) rules: Option<Rules>,
}

impl StoredGame {
    fn from_row(row: &GameRow<'_>) -> Result<Self> {
        let lacks = |column| {
            Error::bad_input(
                row.error(format!("column `{column}` is missing, or not as a run writes it")),
            )
        };
        let termination = row.termination().ok_or_else(|| lacks("termination"))?;
        Ok(Self {
            line: row.line(),
            number: row.game().ok_or_else(|| lacks("game"))?,
            pair: row.pair().ok_or_else(|| lacks("pair"))?,
            names: [row.black(), row.white()].map(str::to_owned),
            verdict: Verdict::new(row.winner(), termination),
            plies: row.plies().ok_or_else(|| lacks("plies"))?,
            opening_plies: row.opening_plies().ok_or_else(|| lacks("opening_plies"))?,
            seed: row.seed().ok_or_else(|| lacks("seed"))?,
            moves: row.moves().ok_or_else(|| lacks("moves"))?.to_owned(),
            start: row.start().map_err(Error::bad_input)?,
            rules: row.rules().map_err(Error::bad_input)?,
        })
    }

    /// Plays the moves through, and requires the ending that the row states. `off_the_board` gives
    /// the verdict that is due where they stop early, if they may.
    pub(crate) fn replay(
        &self,
        rules: Rules,
        off_the_board: impl FnOnce(&Game) -> Option<Verdict>,
    ) -> Result<Game, String> {
        let game = replay_moves(Game::new(self.start, rules), &self.moves, Some(self.plies))?;
        let due = game.outcome().map(Verdict::from).or_else(|| off_the_board(&game));
        let due =
            due.ok_or_else(|| format!("its moves stop after ply {}, unfinished", self.plies))?;
        expect("winner", self.verdict.winner_name(), due.winner_name())?;
        expect("termination", self.verdict.termination(), due.termination())?;
        Ok(game)
    }
}

pub(crate) fn expect<T: Display + PartialEq>(column: &str, found: T, due: T) -> Result<(), String> {
    if found == due { Ok(()) } else { Err(format!("`{column}` is {found}, but should be {due}")) }
}

/// Streams the games of a run's folder, and ends after the first error.
pub(crate) struct StoredGames {
    pub(crate) path: PathBuf,
    reader: Option<GamesReader>,
}

impl StoredGames {
    /// A missing file has no games, nor has one that a kill cut within its header.
    pub(crate) fn open(dir: &Path) -> Result<Self> {
        let path = loa_records::games_file(dir);
        let header = loa_records::GAMES_HEADER.as_bytes();
        let is_blank = !path.exists()
            || path.metadata().is_ok_and(|file| file.len() <= header.len() as u64)
                && std::fs::read(&path).is_ok_and(|bytes| header.starts_with(&bytes));
        let reader = (!is_blank).then(|| GamesReader::open(&path));
        Ok(Self { reader: reader.transpose().map_err(Error::bad_input)?, path })
    }

    /// Leaves out a last row that has no line end, since nothing shows that it is whole.
    pub(crate) fn whole_lines_only(self) -> Self {
        Self { reader: self.reader.map(GamesReader::whole_lines_only), ..self }
    }

    /// The next pair, which has this many games. Half a pair at the end is left out.
    pub(crate) fn next_pair(&mut self, games: u64) -> Option<Result<Vec<StoredGame>>> {
        let pair = self.take(games as usize).collect::<Result<Vec<_>>>();
        pair.map(|pair| (pair.len() as u64 == games).then_some(pair)).transpose()
    }
}

impl Iterator for StoredGames {
    type Item = Result<StoredGame>;

    fn next(&mut self) -> Option<Self::Item> {
        let reader = self.reader.as_mut()?;
        let row = reader.next_row().map_err(Error::bad_input).transpose()?;
        let game = row.and_then(|row| StoredGame::from_row(&row));
        if game.is_err() {
            self.reader = None;
        }
        Some(game)
    }
}
