//! Reading positions back, and checking each against the rules.

use std::{
    fmt,
    path::{Path, PathBuf},
    vec,
};

use loa_core::{Bitboard, Color, Move, Position};
use loa_files::{counted, entries};

use super::{
    npz::{Array, Npz},
    parts::{POSITIONS, part_files, run_of},
    row::{Marks, PositionRow},
    sparse::{PROBABILITIES, SparseReader, VISITS, read_move},
};
use crate::ReadError;

/// The eighth rank and the h file, which only the full board has.
const FAR_EDGES: Bitboard = Bitboard(0xff80_8080_8080_8080);

/// Streams the rows of an `.npz` file, or of a folder of them, and ends after the first error.
///
/// Only `black`, `white` and `turn` are required, and an array may have any numeric type that holds
/// its values. Every position and move is checked. A checksum is checked after its file's last row.
///
/// ```no_run
/// for row in loa_records::PositionReader::open("results/selfplay".as_ref())? {
///     let row = row?;
///     println!("{} {:?}", row.position, row.result);
/// }
/// # Ok::<(), loa_records::ReadError>(())
/// ```
pub struct PositionReader {
    files: vec::IntoIter<PathBuf>,
    open: Option<(PathBuf, Arrays)>,
    /// The last row's game and ply, from which a file without `game` gets its numbers.
    last: Option<(u32, u32)>,
    /// Whether it reads a whole run, which can make a damaged file again.
    is_of_run: bool,
}

impl PositionReader {
    /// Opens a file, or the `.npz` files of a folder or of its `positions` folder, in order of name.
    pub fn open(path: &Path) -> Result<Self, ReadError> {
        let files = Self::files(path)?;
        let is_of_run = path.is_dir() && files[0].parent().and_then(run_of).is_some();
        Ok(Self { files: files.into_iter(), open: None, last: None, is_of_run })
    }

    /// The files that [`open`](Self::open) reads for `path`. A run's folder must have them all.
    fn files(path: &Path) -> Result<Vec<PathBuf>, ReadError> {
        if !path.metadata().map_err(|error| ReadError::new(path, error))?.is_dir() {
            return Ok(vec![path.to_owned()]);
        }
        let dir = Some(path.join(POSITIONS)).filter(|dir| dir.is_dir());
        let dir = dir.as_deref().unwrap_or(path);
        if let Some(run) = run_of(dir) {
            part_files(run)?;
        }
        let names = entries(dir).map_err(|error| ReadError::new(dir, error))?;
        // macOS puts a hidden `._NAME` beside each file that it copies.
        let is_npz =
            |name: &&String| name.to_lowercase().ends_with(".npz") && !name.starts_with('.');
        let files: Vec<_> = names.iter().filter(is_npz).map(|name| dir.join(name)).collect();
        if files.is_empty() {
            return Err(ReadError::new(dir, "this folder holds no .npz file"));
        }
        Ok(files)
    }

    fn read(&mut self) -> Result<Option<PositionRow>, ReadError> {
        let cure = match self.is_of_run {
            true => "; delete it and run the same self-play again, which writes it anew",
            false => "",
        };
        let damaged = |path: &Path, fault: String| ReadError::new(path, fault + cure);
        loop {
            if let Some((path, arrays)) = &mut self.open {
                if arrays.row < arrays.rows {
                    let at = arrays.row;
                    let row = arrays.read(self.last);
                    let row = row.map_err(|fault| damaged(path, format!("row {at}: {fault}")))?;
                    self.last = Some((row.game, row.ply));
                    return Ok(Some(row));
                }
                arrays.finish().map_err(|fault| damaged(path, fault))?;
                self.open = None;
            }
            let Some(path) = self.files.next() else { return Ok(None) };
            let arrays = Arrays::open(&path).map_err(|fault| damaged(&path, fault))?;
            self.open = Some((path, arrays));
        }
    }
}

impl Iterator for PositionReader {
    type Item = Result<PositionRow, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.read().inspect_err(|_| (self.files, self.open) = Default::default()).transpose()
    }
}

impl fmt::Debug for PositionReader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PositionReader").field("files", &self.files).finish_non_exhaustive()
    }
}

/// One file, at its next row.
struct Arrays {
    black: Array,
    white: Array,
    turn: Array,
    size: Option<Array>,
    game: Option<Array>,
    ply: Option<Array>,
    action: Option<Array>,
    score: Option<Array>,
    result: Option<Array>,
    forfeit: Option<Array>,
    marks: Option<MarkArrays>,
    visits: Option<SparseReader>,
    probabilities: Option<SparseReader>,
    rows: u64,
    row: u64,
    /// Every square that any row has used.
    used: Bitboard,
}

impl Arrays {
    fn open(path: &Path) -> Result<Self, String> {
        let file = &mut Npz::open(path)?;
        let lacks = |name| format!("it has no array `{name}`");
        let black = file.array("black")?.ok_or_else(|| lacks("black"))?;
        let rows = black.length();
        Ok(Self {
            black,
            white: column(file, "white", rows)?.ok_or_else(|| lacks("white"))?,
            turn: column(file, "turn", rows)?.ok_or_else(|| lacks("turn"))?,
            size: column(file, "size", rows)?,
            game: column(file, "game", rows)?,
            ply: column(file, "ply", rows)?,
            action: column(file, "action", rows)?,
            score: column(file, "score", rows)?,
            result: column(file, "result", rows)?,
            forfeit: column(file, "forfeit", rows)?,
            marks: MarkArrays::open(file, rows)?,
            visits: SparseReader::open(file, &VISITS, rows)?,
            probabilities: match file.has(PROBABILITIES.offsets) {
                true => SparseReader::open(file, &PROBABILITIES, rows)?,
                // Another program's file may have an array `probabilities` of its own.
                false => None,
            },
            rows,
            row: 0,
            used: Bitboard::EMPTY,
        })
    }

    fn read(&mut self, last: Option<(u32, u32)>) -> Result<PositionRow, String> {
        let (black, white) = (Bitboard(self.black.bits()?), Bitboard(self.white.bits()?));
        let size = whole(&mut self.size, 8)?.unwrap_or(8);
        let turn = Color::ALL[self.turn.whole(1)? as usize];
        let position = Position::new(size as u8, black, white, turn).map_err(|e| e.to_string())?;
        let ply = whole(&mut self.ply, u32::MAX)?.unwrap_or(0);
        let game = whole(&mut self.game, u32::MAX)?.unwrap_or(match last {
            Some((game, last_ply)) if ply > last_ply => game,
            Some((game, _)) => game.wrapping_add(1),
            None => 0,
        });
        let mut row = PositionRow::new(position, game, ply, Move::PASS);
        row.played = self.action.as_mut().map(|array| read_move(array, &position)).transpose()?;
        if let Some(visits) = &mut self.visits {
            row.visits = visits.read(&position, |counts| {
                Ok(Some(counts.whole(u32::MAX.into())? as u32).filter(|&count| count > 0))
            })?;
        }
        if let Some(probabilities) = &mut self.probabilities {
            row.probabilities = probabilities
                .read(&position, |shares| Ok(shares.fraction()?.filter(|&share| share > 0.0)))?;
        }
        row.score = self.score.as_mut().map_or(Ok(None), Array::fraction)?;
        row.result = self.result.as_mut().map_or(Ok(None), Array::fraction)?;
        row.is_forfeit = switch(&mut self.forfeit)?.unwrap_or(false);
        row.marks = self.marks.as_mut().map(|marks| marks.read(&row)).transpose()?;
        self.row += 1;
        self.used = self.used | position.occupied();
        Ok(row)
    }

    fn finish(&mut self) -> Result<(), String> {
        if self.size.is_none() && self.rows > 0 && (self.used & FAR_EDGES).is_empty() {
            return Err("it has no array `size`, and its pieces do not show an 8×8 board".into());
        }
        let Self { size, game, ply, action, score, result, forfeit, .. } = self;
        let mut arrays = vec![&mut self.black, &mut self.white, &mut self.turn];
        arrays.extend([size, game, ply, action, score, result, forfeit].into_iter().flatten());
        arrays.extend(self.marks.iter_mut().flat_map(MarkArrays::arrays));
        arrays.extend(self.visits.iter_mut().flat_map(SparseReader::arrays));
        arrays.extend(self.probabilities.iter_mut().flat_map(SparseReader::arrays));
        arrays.into_iter().try_for_each(Array::finish)
    }
}

/// The arrays behind [`Marks`]. A file has marks if it has `best`.
struct MarkArrays {
    best: Array,
    random: Option<Array>,
    sampled: Option<Array>,
    proven: Option<Array>,
    stale: Option<Array>,
    points: Option<Array>,
}

impl MarkArrays {
    fn open(file: &mut Npz, rows: u64) -> Result<Option<Self>, String> {
        let Some(best) = column(file, "best", rows)? else { return Ok(None) };
        Ok(Some(Self {
            best,
            random: column(file, "random", rows)?,
            sampled: column(file, "sampled", rows)?,
            proven: column(file, "proven", rows)?,
            stale: column(file, "stale", rows)?,
            points: column(file, "points", rows)?,
        }))
    }

    /// What the file leaves out is inferred from the rest of `row`.
    fn read(&mut self, row: &PositionRow) -> Result<Marks, String> {
        let best = read_move(&mut self.best, &row.position)?;
        let is_random = switch(&mut self.random)?.unwrap_or(false);
        let looks_sampled = !is_random && row.played.is_some_and(|played| played != best);
        Ok(Marks {
            best,
            is_random,
            is_sampled: switch(&mut self.sampled)?.unwrap_or(looks_sampled),
            is_proven: switch(&mut self.proven)?.unwrap_or(row.is_proven()),
            is_stale: switch(&mut self.stale)?.unwrap_or(false),
            points: self.points.as_mut().map_or(Ok(None), Array::rounded)?,
        })
    }

    fn arrays(&mut self) -> impl Iterator<Item = &mut Array> {
        let Self { best, random, sampled, proven, stale, points } = self;
        [random, sampled, proven, stale, points].into_iter().flatten().chain([best])
    }
}

/// The array of this name, if there is one. It must have a value for each row, or a single value.
fn column(file: &mut Npz, name: &'static str, rows: u64) -> Result<Option<Array>, String> {
    let array = file.array(name)?;
    match array.as_ref().and_then(|array| array.layout.length) {
        Some(length) if length != rows => Err(format!(
            "`{name}` has {}, but `black` has {}",
            counted(length, "row"),
            counted(rows, "row")
        )),
        _ => Ok(array),
    }
}

fn whole(array: &mut Option<Array>, most: u32) -> Result<Option<u32>, String> {
    let Some(array) = array else { return Ok(None) };
    Ok(Some(array.whole(most.into())? as u32))
}

fn switch(array: &mut Option<Array>) -> Result<Option<bool>, String> {
    Ok(whole(array, 1)?.map(|value| value == 1))
}
