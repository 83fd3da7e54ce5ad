//! A list of moves for each row, kept as three arrays in the manner of a sparse matrix.

use loa_core::{Action, Move, Position};
use loa_files::counted;

use super::npz::{Array, Npz};

/// The names of the three arrays, and the type of the values.
pub(super) struct SparseNames {
    /// One more than the rows: where each row's entries start.
    pub(super) offsets: &'static str,
    pub(super) actions: &'static str,
    pub(super) values: &'static str,
    pub(super) value_type: &'static str,
}

pub(super) const VISITS: SparseNames = SparseNames {
    offsets: "policy_offsets",
    actions: "policy_actions",
    values: "policy_visits",
    value_type: "<u4",
};

pub(super) const PROBABILITIES: SparseNames = SparseNames {
    offsets: "probability_offsets",
    actions: "probability_actions",
    values: "probabilities",
    value_type: "<f4",
};

pub(super) struct SparseReader {
    offsets: Array,
    actions: Array,
    values: Array,
    /// Where the next row's entries start.
    offset: u64,
    entries: u64,
}

impl SparseReader {
    /// Returns `None` if the file has none of the three arrays.
    pub(super) fn open(
        file: &mut Npz,
        names: &SparseNames,
        rows: u64,
    ) -> Result<Option<Self>, String> {
        let offsets = file.array(names.offsets)?;
        let actions = file.array(names.actions)?;
        let values = file.array(names.values)?;
        if offsets.is_none() && actions.is_none() && values.is_none() {
            return Ok(None);
        }
        let lacks = |name| format!("it has a policy, but no array `{name}`");
        let mut offsets = offsets.ok_or_else(|| lacks(names.offsets))?;
        let mut actions = actions.ok_or_else(|| lacks(names.actions))?;
        let mut values = values.ok_or_else(|| lacks(names.values))?;
        if offsets.length().checked_sub(1) != Some(rows) {
            return Err(format!(
                "`{}` has {}, but needs one more than the {}",
                names.offsets,
                counted(offsets.length(), "value"),
                counted(rows, "row")
            ));
        }
        let entries = actions.length();
        if entries != values.length() {
            return Err(format!("`{}` and `{}` differ in length", names.actions, names.values));
        }
        // A slice of a file's rows starts further on.
        let offset = offsets.whole(entries)?;
        actions.skip_to(offset)?;
        values.skip_to(offset)?;
        Ok(Some(Self { offsets, actions, values, offset, entries }))
    }

    /// The next row's moves, but for those to which `read_value` gives nothing.
    pub(super) fn read<T>(
        &mut self,
        position: &Position,
        read_value: impl Fn(&mut Array) -> Result<Option<T>, String>,
    ) -> Result<Vec<(Move, T)>, String> {
        let end = self.offsets.whole(self.entries)?;
        let Some(length) = end.checked_sub(self.offset) else {
            return Err(format!("`{}` falls", self.offsets.name));
        };
        self.offset = end;
        let mut moves = Vec::with_capacity(length.min(Action::COUNT as u64) as usize);
        let mut is_listed = [false; Action::COUNT];
        for _ in 0..length {
            let action = read_action(&mut self.actions)?;
            if std::mem::replace(&mut is_listed[action.index()], true) {
                return Err(format!("`{}` has {} twice", self.actions.name, action.index()));
            }
            // A policy over all actions gives the illegal ones nothing, so those are not checked.
            if let Some(value) = read_value(&mut self.values)? {
                moves.push((legal_move(&self.actions, action, position)?, value));
            }
        }
        Ok(moves)
    }

    pub(super) fn arrays(&mut self) -> [&mut Array; 3] {
        [&mut self.offsets, &mut self.actions, &mut self.values]
    }
}

pub(super) fn read_move(array: &mut Array, position: &Position) -> Result<Move, String> {
    let action = read_action(array)?;
    legal_move(array, action, position)
}

fn read_action(array: &mut Array) -> Result<Action, String> {
    let index = array.whole(Action::PASS.index() as u64)?;
    Ok(Action::new(index as usize).expect("the pass is the last action"))
}

fn legal_move(array: &Array, action: Action, position: &Position) -> Result<Move, String> {
    position.move_for(action).map_err(|error| {
        format!("`{}` has {} ({action}), which is illegal: {error}", array.name, action.index())
    })
}
