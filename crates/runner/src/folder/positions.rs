//! The `.npz` files of a self-play run.
//!
//! Each part holds a fixed range of the rows of games.csv, so the files are the same however the
//! run was stopped, extended or sharded. The last part is saved again as it grows.

use std::{
    fs,
    iter::Peekable,
    ops::Range,
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use loa_files::{Error, Result, refuse, remove_drafts};
pub(crate) use loa_records::GAMES_PER_PART;
use loa_records::{
    POSITIONS, PositionReader, PositionRow, PositionWriter, ReadError, part_file, part_numbers,
};

/// A kill loses the games since the last save.
const SAVE_INTERVAL: Duration = Duration::from_secs(1);
/// On a slow disk the interval is this many times as long as a save.
const PLAY_PER_SAVE: u32 = 100;

/// The rows of games.csv, of the first `games`, whose positions are in `part`.
pub(crate) fn rows_of_part(part: u64, games: u64) -> Range<u64> {
    part * GAMES_PER_PART..games.min((part + 1) * GAMES_PER_PART)
}

/// The positions of one game.
pub(crate) struct GamePositions {
    /// Its row of games.csv. In a shard that is not its number.
    pub(crate) row: u64,
    pub(crate) number: u64,
    pub(crate) positions: Vec<PositionRow>,
}

/// Adds games to the parts, in the order of their rows.
pub(crate) struct PartWriter {
    dir: PathBuf,
    open: Option<PositionWriter>,
    /// A folder that release 2 began goes on without the newer arrays, so that its files agree.
    keeps_marks: bool,
    is_saved: bool,
    next_save: Instant,
}

impl PartWriter {
    pub(crate) fn new(dir: &Path) -> Result<Self> {
        let folder = dir.join(POSITIONS);
        fs::create_dir_all(&folder).map_err(|error| Error::unwritable(&folder, error))?;
        remove_drafts(&folder)?;
        let next_save = Instant::now() + SAVE_INTERVAL;
        Ok(Self {
            dir: dir.to_owned(),
            open: None,
            keeps_marks: !lacks_marks(dir),
            is_saved: true,
            next_save,
        })
    }

    /// Saves the part if this is its last game.
    pub(crate) fn add(&mut self, game: &GamePositions) -> Result<()> {
        let writer = match &mut self.open {
            Some(writer) => writer,
            none => none.insert(continue_part(&self.dir, game)?),
        };
        self.is_saved = false;
        for row in &game.positions {
            let pushed = match self.keeps_marks {
                true => writer.push(row),
                false => writer.push(&row.clone().unmarked()),
            };
            pushed.map_err(Error::failed)?;
        }
        if (game.row + 1).is_multiple_of(GAMES_PER_PART) {
            self.save()?;
            self.open = None;
        }
        Ok(())
    }

    pub(crate) fn is_saved(&self) -> bool {
        self.is_saved
    }

    pub(crate) fn is_due(&self) -> bool {
        Instant::now() >= self.next_save
    }

    pub(crate) fn save(&mut self) -> Result<()> {
        if let Some(writer) = self.open.as_mut().filter(|_| !self.is_saved) {
            let began = Instant::now();
            writer.save().map_err(Error::failed)?;
            self.is_saved = true;
            self.next_save = Instant::now() + SAVE_INTERVAL.max(began.elapsed() * PLAY_PER_SAVE);
        }
        Ok(())
    }
}

/// Whether the first row that the folder holds has no marks. Damage is for [`PartChecker`] to find.
fn lacks_marks(dir: &Path) -> bool {
    let first_row = || {
        let part = *part_numbers(dir).ok()?.first()?;
        PositionReader::open(&part_file(dir, part)).ok()?.next()?.ok()
    };
    first_row().is_some_and(|row| row.marks.is_none())
}

/// A writer that holds the part's games before `next`. A kill may have left later ones in the file.
fn continue_part(dir: &Path, next: &GamePositions) -> Result<PositionWriter> {
    let path = part_file(dir, next.row / GAMES_PER_PART);
    let mut writer = PositionWriter::create(&path).map_err(Error::failed)?;
    if !next.row.is_multiple_of(GAMES_PER_PART) {
        for row in PositionReader::open(&path).map_err(Error::bad_input)? {
            let row = row.map_err(Error::bad_input)?;
            if u64::from(row.game) < next.number {
                writer.push(&row).map_err(Error::failed)?;
            }
        }
    }
    Ok(writer)
}

/// Takes the rows up to the end of game `number` from a stream in which the games rise.
pub(crate) fn take_game(
    rows: &mut Peekable<impl Iterator<Item = Result<PositionRow, ReadError>>>,
    number: u64,
) -> Result<Vec<PositionRow>> {
    let is_due =
        |row: &Result<PositionRow, _>| !row.as_ref().is_ok_and(|row| u64::from(row.game) > number);
    std::iter::from_fn(|| rows.next_if(is_due)).collect::<Result<_, _>>().map_err(Error::bad_input)
}

/// Holds the parts to the games, which come in the order of their rows.
pub(crate) struct PartChecker {
    dir: PathBuf,
    open: Option<(PathBuf, Peekable<PositionReader>)>,
}

impl PartChecker {
    pub(crate) fn new(dir: &Path) -> Self {
        Self { dir: dir.to_owned(), open: None }
    }

    /// Returns whether the game's part exists. Scores and visits count only if it `was_searched`.
    pub(crate) fn check(&mut self, game: &GamePositions, was_searched: bool) -> Result<bool> {
        let path = part_file(&self.dir, game.row / GAMES_PER_PART);
        let is_next = self.open.as_ref().is_some_and(|(open, _)| *open == path);
        if !is_next {
            self.finish()?;
            if !path.exists() {
                return Ok(false);
            }
            let rows = PositionReader::open(&path).map_err(Error::bad_input)?;
            self.open = Some((path, rows.peekable()));
        }
        let Some((path, rows)) = &mut self.open else { return Ok(false) };
        let mut found = take_game(rows, game.number)?;
        if !is_next && !game.row.is_multiple_of(GAMES_PER_PART) {
            found.retain(|row| u64::from(row.game) == game.number);
        }
        let (path, number, due) = (path.display(), game.number, &game.positions);
        for (found, due) in found.iter().zip(due) {
            if let Some(arrays) = difference(found, due, was_searched) {
                refuse!("{path}, game {number}: at ply {}, {arrays} is not the game's", due.ply);
            }
        }
        if found.len() != due.len() {
            refuse!(
                "{path}, game {number}: there are {} rows for {} moves",
                found.len(),
                due.len()
            );
        }
        Ok(true)
    }

    /// Requires that the part in hand has no more rows.
    pub(crate) fn finish(&mut self) -> Result<()> {
        let Some((path, mut rows)) = self.open.take() else { return Ok(()) };
        match rows.next().transpose().map_err(Error::bad_input)? {
            Some(row) => refuse!("{} has a row too many, of game {}", path.display(), row.game),
            None => Ok(()),
        }
    }
}

fn difference(found: &PositionRow, due: &PositionRow, was_searched: bool) -> Option<&'static str> {
    let has_marks = found.marks.is_some();
    let checks = [
        ("`game` or `ply`", (found.game, found.ply) == (due.game, due.ply)),
        ("the position", found.position == due.position),
        ("`action`", found.played == due.played),
        ("`result`", found.result == due.result),
        ("`score`", !was_searched || found.score == due.score),
        ("the policy", !was_searched || found.visits == due.visits),
        ("`forfeit`", !has_marks || found.is_forfeit == due.is_forfeit),
        (
            "`probabilities`",
            !was_searched || !has_marks || found.probabilities == due.probabilities,
        ),
        ("`best`, `points` or a mark", !was_searched || !has_marks || found.marks == due.marks),
    ];
    checks.into_iter().find_map(|(name, is_equal)| (!is_equal).then_some(name))
}
