//! Writing positions, in bytes that depend on the rows alone.

use std::{
    io::{self, BufWriter, Seek, Write},
    path::{Path, PathBuf},
};

use loa_core::{Action, Color, Move};
use loa_files::{Draft, Error};
use tempfile::{SpooledTempFile, spooled_tempfile_in};
use zip::{CompressionMethod, System, ZipWriter, write::SimpleFileOptions};

use super::{PositionRow, npy};

/// Each array's name, numpy type and width.
const ARRAYS: [(&str, &str, u64); 12] = [
    ("black", "<u8", 8),
    ("white", "<u8", 8),
    ("size", "|u1", 1),
    ("turn", "|u1", 1),
    ("game", "<u4", 4),
    ("ply", "<u4", 4),
    ("action", "<u2", 2),
    ("score", "<f4", 4),
    ("result", "<f4", 4),
    ("policy_offsets", "<u8", 8),
    ("policy_actions", "<u2", 2),
    ("policy_visits", "<u4", 4),
];
const OFFSETS: usize = 9;
/// A longer array waits in a temporary file.
const BYTES_IN_MEMORY: usize = 4 << 20;
/// numpy's own NaN. The bits of `f32::NAN` are not promised.
const NAN: f32 = f32::from_bits(0x7fc0_0000);

/// Writes an `.npz` file of any length in bounded memory. Nothing appears until it is saved.
///
/// After an error it must be dropped.
#[derive(Debug)]
pub struct PositionWriter {
    path: PathBuf,
    arrays: [BufWriter<SpooledTempFile>; ARRAYS.len()],
    policy_entries: u64,
}

impl PositionWriter {
    /// Starts the file `path`, whose folder must exist.
    pub fn create(path: &Path) -> io::Result<Self> {
        let draft = Draft::of(path)?;
        // The system's temporary folder is often in memory.
        let spool = |_| BufWriter::new(spooled_tempfile_in(BYTES_IN_MEMORY, draft.folder()));
        let mut arrays = ARRAYS.map(spool);
        arrays[OFFSETS].write_all(&0_u64.to_le_bytes())?;
        Ok(Self { path: path.to_owned(), arrays, policy_entries: 0 })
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
        let [black, white, size, turn, game, ply, action, score, result, offsets, actions, visits] =
            &mut self.arrays;
        black.write_all(&position.pieces(Color::Black).0.to_le_bytes())?;
        white.write_all(&position.pieces(Color::White).0.to_le_bytes())?;
        size.write_all(&[position.size()])?;
        turn.write_all(&[position.turn().index() as u8])?;
        game.write_all(&row.game.to_le_bytes())?;
        ply.write_all(&row.ply.to_le_bytes())?;
        action.write_all(&(played.action().index() as u16).to_le_bytes())?;
        score.write_all(&row.score.unwrap_or(NAN).to_le_bytes())?;
        result.write_all(&row.result.unwrap_or(NAN).to_le_bytes())?;
        for (mv, count) in row.visits.iter().filter(|(_, count)| *count > 0) {
            actions.write_all(&(mv.action().index() as u16).to_le_bytes())?;
            visits.write_all(&count.to_le_bytes())?;
            self.policy_entries += 1;
        }
        offsets.write_all(&self.policy_entries.to_le_bytes())
    }

    fn pack(&mut self, file: impl Write + Seek) -> io::Result<()> {
        // Not deflated, since deflate's bytes vary with its library. The date is always 1980.
        let options = SimpleFileOptions::DEFAULT
            .compression_method(CompressionMethod::STORE)
            .system(System::Unix);
        let mut zip = ZipWriter::new(file);
        for ((name, descr, width), array) in ARRAYS.into_iter().zip(&mut self.arrays) {
            let bytes = array.stream_position()?;
            array.rewind()?;
            zip.start_file(format!("{name}.npy"), options.large_file(bytes >= 1 << 31))?;
            zip.write_all(&npy::header(descr, bytes / width))?;
            io::copy(array.get_mut(), &mut zip)?;
        }
        zip.finish()?;
        Ok(())
    }
}

/// The rows may come from anyone's agent.
fn check(row: &PositionRow, played: Move) -> Result<(), String> {
    let legal =
        |mv| row.position.play(mv).map(drop).map_err(|why| format!("{mv} is illegal: {why}"));
    legal(played)?;
    let mut is_listed = [false; Action::COUNT];
    for &(mv, _) in &row.visits {
        legal(mv).map_err(|fault| format!("in its visits, {fault}"))?;
        if std::mem::replace(&mut is_listed[mv.action().index()], true) {
            return Err(format!("its visits have {mv} twice"));
        }
    }
    match [row.score, row.result].into_iter().flatten().find(|value| !(0.0..=1.0).contains(value)) {
        Some(value) => Err(format!("a score or result of {value} is not from 0 to 1")),
        None => Ok(()),
    }
}
