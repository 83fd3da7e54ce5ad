//! Writing positions, in bytes that depend on the rows alone.

use std::{
    io::{self, BufWriter, Seek, Write},
    path::{Path, PathBuf},
};

use loa_core::{Action, Color, Move, Position};
use loa_files::{Draft, Error};
use tempfile::{SpooledTempFile, spooled_tempfile_in};
use zip::{CompressionMethod, System, ZipWriter, write::SimpleFileOptions};

use super::{
    npy,
    row::{Marks, PositionRow},
    sparse::{PROBABILITIES, SparseNames, VISITS},
};

/// A longer array waits in a temporary file.
const BYTES_IN_MEMORY: usize = 4 << 20;
/// numpy's own NaN. The bits of `f32::NAN` are not promised.
const NAN: f32 = f32::from_bits(0x7fc0_0000);

/// Writes an `.npz` file of any length in bounded memory. Nothing appears until it is saved.
///
/// The file has the arrays of [`Marks`] only if every row has them. After an error it must be dropped.
#[derive(Debug)]
pub struct PositionWriter {
    path: PathBuf,
    black: Column,
    white: Column,
    size: Column,
    turn: Column,
    game: Column,
    ply: Column,
    action: Column,
    score: Column,
    result: Column,
    visits: SparseColumns,
    marks: MarkColumns,
    forfeit: Column,
    probabilities: SparseColumns,
    has_forfeit: bool,
}

impl PositionWriter {
    /// Starts the file `path`, whose folder must exist.
    pub fn create(path: &Path) -> io::Result<Self> {
        // The system's temporary folder is often in memory, so long arrays wait beside the file.
        let draft = Draft::of(path)?;
        let dir = draft.folder();
        Ok(Self {
            path: path.to_owned(),
            black: Column::new(dir, "black", "<u8"),
            white: Column::new(dir, "white", "<u8"),
            size: Column::new(dir, "size", "|u1"),
            turn: Column::new(dir, "turn", "|u1"),
            game: Column::new(dir, "game", "<u4"),
            ply: Column::new(dir, "ply", "<u4"),
            action: Column::new(dir, "action", "<u2"),
            score: Column::new(dir, "score", "<f4"),
            result: Column::new(dir, "result", "<f4"),
            visits: SparseColumns::new(dir, &VISITS)?,
            marks: MarkColumns::new(dir),
            forfeit: Column::new(dir, "forfeit", "|b1"),
            probabilities: SparseColumns::new(dir, &PROBABILITIES)?,
            has_forfeit: false,
        })
    }

    /// Adds a row, and refuses one that has no move or that could not be read back.
    pub fn push(&mut self, row: &PositionRow) -> io::Result<()> {
        Ok(self.append(row).map_err(|error| Error::unwritable(&self.path, error))?)
    }

    /// Replaces the file, in one step, with all the rows so far. More may follow.
    pub fn save(&mut self) -> io::Result<()> {
        let mut draft = Draft::of(&self.path)?;
        self.pack(draft.seekable()).map_err(|error| Error::unwritable(&self.path, error))?;
        draft.sync()?;
        Ok(draft.finish()?)
    }

    fn append(&mut self, row: &PositionRow) -> io::Result<()> {
        let PositionRow { position, played, .. } = row;
        let unfit =
            |fault| io::Error::other(format!("game {}, ply {}: {fault}", row.game, row.ply));
        let played = played.ok_or_else(|| unfit("it has no move".to_owned()))?;
        check(row, played).map_err(unfit)?;
        self.black.push(position.pieces(Color::Black).0.to_le_bytes())?;
        self.white.push(position.pieces(Color::White).0.to_le_bytes())?;
        self.size.push([position.size()])?;
        self.turn.push([position.turn().index() as u8])?;
        self.game.push(row.game.to_le_bytes())?;
        self.ply.push(row.ply.to_le_bytes())?;
        self.action.push(action_bytes(played))?;
        self.score.push(row.score.unwrap_or(NAN).to_le_bytes())?;
        self.result.push(row.result.unwrap_or(NAN).to_le_bytes())?;
        let visited = row.visits.iter().filter(|(_, count)| *count > 0);
        self.visits.push(visited.map(|&(mv, count)| (mv, count.to_le_bytes())))?;
        let likely = row.probabilities.iter().filter(|(_, share)| *share > 0.0);
        self.probabilities.push(likely.map(|&(mv, share)| (mv, share.to_le_bytes())))?;
        self.forfeit.push([row.is_forfeit.into()])?;
        self.has_forfeit |= row.is_forfeit;
        match &row.marks {
            Some(marks) => self.marks.push(marks),
            None => Ok(()),
        }
    }

    /// The arrays that the file is to have, in their order.
    fn columns(&mut self) -> Vec<&mut Column> {
        let has_marks = self.black.length > 0 && self.marks.best.length == self.black.length;
        let mut columns = vec![
            &mut self.black,
            &mut self.white,
            &mut self.size,
            &mut self.turn,
            &mut self.game,
            &mut self.ply,
            &mut self.action,
            &mut self.score,
            &mut self.result,
        ];
        columns.extend(self.visits.columns());
        if has_marks {
            columns.extend(self.marks.columns());
        }
        if has_marks || self.has_forfeit {
            columns.push(&mut self.forfeit);
        }
        if self.probabilities.actions.length > 0 {
            columns.extend(self.probabilities.columns());
        }
        columns
    }

    fn pack(&mut self, file: impl Write + Seek) -> io::Result<()> {
        // Not deflated, since deflate's bytes vary with its library. The date is always 1980.
        let options = SimpleFileOptions::DEFAULT
            .compression_method(CompressionMethod::STORE)
            .system(System::Unix);
        let mut zip = ZipWriter::new(file);
        for Column { name, numpy_type, values, length } in self.columns() {
            let bytes = values.stream_position()?;
            values.rewind()?;
            zip.start_file(format!("{name}.npy"), options.large_file(bytes >= 1 << 31))?;
            zip.write_all(&npy::header(numpy_type, *length))?;
            io::copy(values.get_mut(), &mut zip)?;
        }
        zip.finish()?;
        Ok(())
    }
}

/// One array, as far as it has been written.
#[derive(Debug)]
struct Column {
    name: &'static str,
    numpy_type: &'static str,
    values: BufWriter<SpooledTempFile>,
    length: u64,
}

impl Column {
    fn new(dir: &Path, name: &'static str, numpy_type: &'static str) -> Self {
        let values = BufWriter::new(spooled_tempfile_in(BYTES_IN_MEMORY, dir));
        Self { name, numpy_type, values, length: 0 }
    }

    fn push<const WIDTH: usize>(&mut self, value: [u8; WIDTH]) -> io::Result<()> {
        self.length += 1;
        self.values.write_all(&value)
    }
}

#[derive(Debug)]
struct SparseColumns {
    offsets: Column,
    actions: Column,
    values: Column,
}

impl SparseColumns {
    fn new(dir: &Path, names: &SparseNames) -> io::Result<Self> {
        let mut offsets = Column::new(dir, names.offsets, "<u8");
        offsets.push(0_u64.to_le_bytes())?;
        Ok(Self {
            offsets,
            actions: Column::new(dir, names.actions, "<u2"),
            values: Column::new(dir, names.values, names.value_type),
        })
    }

    fn push(&mut self, row: impl Iterator<Item = (Move, [u8; 4])>) -> io::Result<()> {
        for (mv, value) in row {
            self.actions.push(action_bytes(mv))?;
            self.values.push(value)?;
        }
        self.offsets.push(self.actions.length.to_le_bytes())
    }

    fn columns(&mut self) -> [&mut Column; 3] {
        [&mut self.offsets, &mut self.actions, &mut self.values]
    }
}

#[derive(Debug)]
struct MarkColumns {
    best: Column,
    random: Column,
    sampled: Column,
    proven: Column,
    stale: Column,
    points: Column,
}

impl MarkColumns {
    fn new(dir: &Path) -> Self {
        Self {
            best: Column::new(dir, "best", "<u2"),
            random: Column::new(dir, "random", "|b1"),
            sampled: Column::new(dir, "sampled", "|b1"),
            proven: Column::new(dir, "proven", "|b1"),
            stale: Column::new(dir, "stale", "|b1"),
            points: Column::new(dir, "points", "<f4"),
        }
    }

    fn push(&mut self, marks: &Marks) -> io::Result<()> {
        self.best.push(action_bytes(marks.best))?;
        self.random.push([marks.is_random.into()])?;
        self.sampled.push([marks.is_sampled.into()])?;
        self.proven.push([marks.is_proven.into()])?;
        self.stale.push([marks.is_stale.into()])?;
        // A float has a value for "none", and is exact far beyond the points of a certain win.
        self.points.push(marks.points.map_or(NAN, |points| points as f32).to_le_bytes())
    }

    fn columns(&mut self) -> [&mut Column; 6] {
        let Self { best, random, sampled, proven, stale, points } = self;
        [best, random, sampled, proven, stale, points]
    }
}

fn action_bytes(mv: Move) -> [u8; 2] {
    (mv.action().index() as u16).to_le_bytes()
}

/// The rows may come from anyone's agent.
fn check(row: &PositionRow, played: Move) -> Result<(), String> {
    check_legal(&row.position, played)?;
    if let Some(marks) = row.marks.filter(|marks| marks.best != played) {
        check_legal(&row.position, marks.best)?;
    }
    check_moves(&row.position, &row.visits, "visits")?;
    check_moves(&row.position, &row.probabilities, "probabilities")?;
    let is_out_of_range = |value: &f32| !(0.0..=1.0).contains(value);
    if let Some(share) = row.probabilities.iter().map(|&(_, share)| share).find(is_out_of_range) {
        return Err(format!("a probability of {share} is not from 0 to 1"));
    }
    match [row.score, row.result].into_iter().flatten().find(is_out_of_range) {
        Some(value) => Err(format!("a score or result of {value} is not from 0 to 1")),
        None => Ok(()),
    }
}

fn check_moves<T>(position: &Position, moves: &[(Move, T)], list: &str) -> Result<(), String> {
    if moves.is_empty() {
        return Ok(());
    }
    let mut is_listed = [false; Action::COUNT];
    for &(mv, _) in moves {
        check_legal(position, mv).map_err(|fault| format!("in its {list}, {fault}"))?;
        if std::mem::replace(&mut is_listed[mv.action().index()], true) {
            return Err(format!("its {list} have {mv} twice"));
        }
    }
    Ok(())
}

fn check_legal(position: &Position, mv: Move) -> Result<(), String> {
    position.play(mv).map(drop).map_err(|why| format!("{mv} is illegal: {why}"))
}
