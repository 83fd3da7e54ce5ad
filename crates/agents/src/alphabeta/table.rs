//! The transposition table.

use std::collections::TryReserveError;

use loa_core::{Move, fast};

use crate::value::PROVEN;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Bound {
    Lower,
    Upper,
    Exact,
}

#[derive(Clone, Copy)]
pub(super) struct Entry {
    key: u32,
    age: u16,
    pub(super) best: Move,
    value: i16,
    pub(super) static_eval: i16,
    pub(super) depth: i8,
    pub(super) bound: Bound,
    more_key: u16,
}

const VACANT: Entry = Entry {
    key: 0,
    age: 0,
    best: Move::PASS,
    value: 0,
    static_eval: 0,
    depth: -1,
    bound: Bound::Exact,
    more_key: 0,
};

#[derive(Default)]
pub(super) struct Table {
    entries: Vec<Entry>,
    age: u16,
}

impl Table {
    /// Readies the table for a search that will store about `wanted` entries.
    pub(super) fn begin_search(
        &mut self,
        wanted: u64,
        megabytes: usize,
    ) -> Result<(), TryReserveError> {
        let most = 1 << ((megabytes << 20) / size_of::<Entry>()).ilog2();
        let length = (wanted.clamp(256, most) as usize).next_power_of_two();
        if length > self.entries.len() {
            self.entries = Vec::new();
            self.entries.try_reserve_exact(length)?;
            self.entries.resize(length, VACANT);
        }
        self.age = self.age.wrapping_add(1);
        Ok(())
    }

    #[inline(always)]
    fn slot(&self, key: u64) -> usize {
        key as usize & (self.entries.len() - 1)
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, key: u64) {
        fast::prefetch(&self.entries[self.slot(key)]);
    }

    #[inline(always)]
    pub(super) fn probe(&self, key: u64) -> Option<Entry> {
        let entry = self.entries[self.slot(key)];
        (entry.holds(key) && entry.depth >= 0).then_some(entry)
    }

    /// The entry's value at this ply, unless it is a proof that may not hold there.
    #[inline(always)]
    pub(super) fn value(&self, entry: &Entry, ply: usize, plies_left: usize) -> Option<i32> {
        let value = i32::from(entry.value);
        if value.abs() < PROVEN {
            return Some(value);
        }
        // An earlier search's proof may lead through a position that has been played since.
        let in_time = ply + (crate::value::WIN - value.abs()) as usize <= plies_left;
        (entry.age == self.age && in_time).then(|| value - value.signum() * ply as i32)
    }

    #[inline(always)]
    pub(super) fn store(&mut self, key: u64, found: NodeResult, ply: usize) {
        let (slot, age) = (self.slot(key), self.age);
        let old = &mut self.entries[slot];
        if old.age == age && i32::from(old.depth) > found.depth + 3 {
            return;
        }
        // Proofs are stored by their distance from this node, not from the root.
        let shift = if found.value.abs() >= PROVEN { found.value.signum() * ply as i32 } else { 0 };
        let keeps_move = found.bound == Bound::Upper && old.holds(key);
        *old = Entry {
            key: (key >> 32) as u32,
            more_key: (key >> 16) as u16,
            age,
            best: if keeps_move { old.best } else { found.best },
            value: (found.value + shift) as i16,
            static_eval: found.static_eval as i16,
            depth: found.depth as i8,
            bound: found.bound,
        };
    }
}

impl Entry {
    #[inline(always)]
    fn holds(&self, key: u64) -> bool {
        self.key == (key >> 32) as u32 && self.more_key == (key >> 16) as u16
    }
}

/// What the search of one node found.
pub(super) struct NodeResult {
    pub(super) best: Move,
    pub(super) value: i32,
    pub(super) static_eval: i32,
    pub(super) depth: i32,
    pub(super) bound: Bound,
}
