//! Reading positions back, and checking each against the rules.

use std::{
    fmt,
    path::{Path, PathBuf},
    vec,
};

use loa_core::{Action, Bitboard, Color, Move, Position};
use loa_files::{counted, entries};

use super::{
    PositionRow,
    npz::{Array, Npz},
};
use crate::{POSITIONS, ReadError};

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
}

impl PositionReader {
    /// Opens a file, or the `.npz` files of a folder or of its `positions` folder, in order of name.
    pub fn open(path: &Path) -> Result<Self, ReadError> {
        let files = Self::files(path)?.into_iter();
        Ok(Self { files, open: None, last: None })
    }

    /// The files that [`open`](Self::open) reads for `path`.
    fn files(path: &Path) -> Result<Vec<PathBuf>, ReadError> {
        if !path.metadata().map_err(|error| ReadError::new(path, error))?.is_dir() {
            return Ok(vec![path.to_owned()]);
        }
        let dir = Some(path.join(POSITIONS)).filter(|dir| dir.is_dir());
        let dir = dir.as_deref().unwrap_or(path);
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
        loop {
            if let Some((path, arrays)) = &mut self.open {
                if arrays.row < arrays.rows {
                    let at = arrays.row;
                    let row = arrays.read(self.last);
                    let row =
                        row.map_err(|fault| ReadError::new(path, format!("row {at}: {fault}")))?;
                    self.last = Some((row.game, row.ply));
                    return Ok(Some(row));
                }
                arrays.finish().map_err(|fault| ReadError::new(path, fault))?;
                self.open = None;
            }
            let Some(path) = self.files.next() else { return Ok(None) };
            let arrays = Arrays::open(&path).map_err(|fault| ReadError::new(&path, fault))?;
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

struct Arrays {
    required: [Array; 3],
    optional: [Option<Array>; 6],
    policy: Option<Policy>,
    rows: u64,
    row: u64,
    /// Every square that any row has used.
    used: Bitboard,
}

impl Arrays {
    fn open(path: &Path) -> Result<Self, String> {
        let mut file = Npz::open(path)?;
        let mut require = |name| file.array(name)?.ok_or(format!("it has no array `{name}`"));
        let required = [require("black")?, require("white")?, require("turn")?];
        let mut optional = [const { None }; 6];
        let names = ["size", "game", "ply", "action", "score", "result"];
        for (array, name) in optional.iter_mut().zip(names) {
            *array = file.array(name)?;
        }
        let rows = required[0].layout.length.unwrap_or(1);
        for array in required.iter().chain(optional.iter().flatten()) {
            if let Some(length) = array.layout.length.filter(|&length| length != rows) {
                let (name, length) = (array.name, counted(length, "row"));
                return Err(format!(
                    "`{name}` has {length}, but `black` has {}",
                    counted(rows, "row")
                ));
            }
        }
        let policy = Policy::open(&mut file, rows)?;
        Ok(Self { required, optional, policy, rows, row: 0, used: Bitboard::EMPTY })
    }

    fn read(&mut self, last: Option<(u32, u32)>) -> Result<PositionRow, String> {
        let [black, white, turn] = &mut self.required;
        let [size, game, ply, action, score, result] = &mut self.optional;
        let whole = |array: &mut Option<Array>, most: u32| {
            array
                .as_mut()
                .map(|array| Ok::<_, String>(array.whole(most.into())? as u32))
                .transpose()
        };
        let fraction = |array: &mut Option<Array>| array.as_mut().map_or(Ok(None), Array::fraction);
        let (black, white) = (Bitboard(black.bits()?), Bitboard(white.bits()?));
        let (size, turn) = (whole(size, 8)?.unwrap_or(8), Color::ALL[turn.whole(1)? as usize]);
        let position = Position::new(size as u8, black, white, turn).map_err(|e| e.to_string())?;
        let ply = whole(ply, u32::MAX)?.unwrap_or(0);
        let game = whole(game, u32::MAX)?.unwrap_or(match last {
            Some((game, last_ply)) if ply > last_ply => game,
            Some((game, _)) => game.wrapping_add(1),
            None => 0,
        });
        let played = action.as_mut().map(|array| read_move(array, &position)).transpose()?;
        let visits =
            self.policy.as_mut().map_or(Ok(Vec::new()), |policy| policy.read(&position))?;
        let (score, result) = (fraction(score)?, fraction(result)?);
        (self.row, self.used) = (self.row + 1, self.used | position.occupied());
        Ok(PositionRow { position, game, ply, played, score, result, visits })
    }

    fn finish(&mut self) -> Result<(), String> {
        let [size, ..] = &self.optional;
        if size.is_none() && self.rows > 0 && (self.used & FAR_EDGES).is_empty() {
            return Err("it has no array `size`, and its pieces do not show an 8×8 board".into());
        }
        let policy = self.policy.iter_mut().flat_map(|policy| &mut policy.arrays);
        let optional = self.optional.iter_mut().flatten();
        self.required.iter_mut().chain(optional).chain(policy).try_for_each(Array::finish)
    }
}

struct Policy {
    arrays: [Array; 3],
    /// Where the next row's entries start.
    offset: u64,
    entries: u64,
}

impl Policy {
    fn open(file: &mut Npz, rows: u64) -> Result<Option<Self>, String> {
        let names = ["policy_offsets", "policy_actions", "policy_visits"];
        let mut arrays = match names.map(|name| file.array(name)) {
            [Ok(None), Ok(None), Ok(None)] => return Ok(None),
            [offsets, actions, visits] => {
                let lacks = |at: usize| format!("it has a policy, but no array `{}`", names[at]);
                [offsets?.ok_or(lacks(0))?, actions?.ok_or(lacks(1))?, visits?.ok_or(lacks(2))?]
            }
        };
        let [offsets, entries, visits] = arrays.each_ref().map(|a| a.layout.length.unwrap_or(1));
        if offsets.checked_sub(1) != Some(rows) {
            let (offsets, rows) = (counted(offsets, "value"), counted(rows, "row"));
            return Err(format!(
                "`policy_offsets` has {offsets}, but needs one more than the {rows}"
            ));
        }
        if entries != visits {
            return Err("`policy_actions` and `policy_visits` differ in length".into());
        }
        // A slice of a file's rows starts further on.
        let offset = arrays[0].whole(entries)?;
        arrays[1..].iter_mut().try_for_each(|array| array.skip_to(offset))?;
        Ok(Some(Self { arrays, offset, entries }))
    }

    fn read(&mut self, position: &Position) -> Result<Vec<(Move, u32)>, String> {
        let [offsets, actions, counts] = &mut self.arrays;
        let end = offsets.whole(self.entries)?;
        let length = end.checked_sub(self.offset).ok_or("`policy_offsets` falls")?;
        self.offset = end;
        let mut visits = Vec::with_capacity(length.min(Action::COUNT as u64) as usize);
        let mut is_listed = [false; Action::COUNT];
        for _ in 0..length {
            let action = read_action(actions)?;
            if std::mem::replace(&mut is_listed[action.index()], true) {
                return Err(format!("`policy_actions` has {} twice", action.index()));
            }
            // A policy over all actions gives the illegal ones no visits.
            if let count @ 1.. = counts.whole(u32::MAX.into())? {
                visits.push((legal_move(actions, action, position)?, count as u32));
            }
        }
        Ok(visits)
    }
}

fn read_action(array: &mut Array) -> Result<Action, String> {
    let index = array.whole(Action::PASS.index() as u64)?;
    Ok(Action::new(index as usize).expect("the pass is the last action"))
}

fn read_move(array: &mut Array, position: &Position) -> Result<Move, String> {
    let action = read_action(array)?;
    legal_move(array, action, position)
}

fn legal_move(array: &Array, action: Action, position: &Position) -> Result<Move, String> {
    position.move_for(action).map_err(|error| {
        format!("`{}` has {} ({action}), which is illegal: {error}", array.name, action.index())
    })
}
