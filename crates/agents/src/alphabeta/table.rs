//! The transposition table, which a search's threads share without locks.

use std::{
    collections::TryReserveError,
    sync::atomic::{AtomicU64, Ordering::Relaxed},
};

use loa_core::{Move, fast};

use crate::value::{PROVEN, WIN};

/// The bits of a slot's `tag` that hold the age. The others check the key and the data.
const AGE: u64 = 0xffff;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Bound {
    Lower,
    Upper,
    Exact,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Entry {
    /// Which search stored it.
    age: u16,
    pub(super) best: Move,
    value: i16,
    pub(super) static_eval: i16,
    pub(super) depth: i8,
    pub(super) bound: Bound,
}

/// What the search of one node found.
pub(super) struct NodeResult {
    pub(super) best: Move,
    pub(super) value: i32,
    pub(super) static_eval: i32,
    pub(super) depth: i32,
    pub(super) bound: Bound,
}

/// An entry in two words, by Hyatt and Mann's lockless hashing.
///
/// Two threads may each write one of the words. The tag holds the key mixed with the data, so such
/// a slot matches no key, and one position's proof is never taken for another's.
#[derive(Default)]
struct Slot {
    tag: AtomicU64,
    data: AtomicU64,
}

#[derive(Default)]
pub(super) struct Table {
    slots: Vec<Slot>,
    age: u16,
}

impl Table {
    /// Readies the table for a search that will store about `wanted` entries.
    pub(super) fn begin_search(
        &mut self,
        wanted: u64,
        megabytes: usize,
    ) -> Result<(), TryReserveError> {
        let most = 1 << ((megabytes << 20) / size_of::<Slot>()).ilog2();
        let length = (wanted.clamp(256, most) as usize).next_power_of_two();
        if length > self.slots.len() {
            self.slots = Vec::new();
            self.slots.try_reserve_exact(length)?;
            self.slots.resize_with(length, Slot::default);
        }
        self.age = self.age.wrapping_add(1);
        Ok(())
    }

    #[inline(always)]
    fn slot(&self, key: u64) -> &Slot {
        &self.slots[key as usize & (self.slots.len() - 1)]
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, key: u64) {
        fast::prefetch(self.slot(key));
    }

    #[inline(always)]
    pub(super) fn probe(&self, key: u64) -> Option<Entry> {
        let (entry, is_keys) = self.slot(key).read(key);
        is_keys.then_some(entry)
    }

    /// The entry's value at this ply, unless it is a proof that may not hold there.
    #[inline(always)]
    pub(super) fn value(&self, entry: &Entry, ply: usize, plies_left: usize) -> Option<i32> {
        let value = i32::from(entry.value);
        if value.abs() < PROVEN {
            return Some(value);
        }
        // An earlier search's proof may lead through a position that has been played since.
        let in_time = ply + (WIN - value.abs()) as usize <= plies_left;
        (entry.age == self.age && in_time).then(|| value - value.signum() * ply as i32)
    }

    #[inline(always)]
    pub(super) fn store(&self, key: u64, found: NodeResult, ply: usize) {
        let slot = self.slot(key);
        let (old, is_keys) = slot.read(key);
        if old.age == self.age && i32::from(old.depth) > found.depth + 3 {
            return;
        }
        // Proofs are stored by their distance from this node, not from the root.
        let shift = if found.value.abs() >= PROVEN { found.value.signum() * ply as i32 } else { 0 };
        let keeps_move = found.bound == Bound::Upper && is_keys;
        let entry = Entry {
            age: self.age,
            best: if keeps_move { old.best } else { found.best },
            value: (found.value + shift) as i16,
            static_eval: found.static_eval as i16,
            depth: found.depth as i8,
            bound: found.bound,
        };
        slot.write(key, entry);
    }
}

impl Slot {
    /// The entry, and whether it is whole and was stored under `key`.
    #[inline(always)]
    fn read(&self, key: u64) -> (Entry, bool) {
        let (tag, data) = (self.tag.load(Relaxed), self.data.load(Relaxed));
        let entry = Entry {
            age: tag as u16,
            best: Move::from_bits(data as u16),
            value: (data >> 16) as i16,
            static_eval: (data >> 32) as i16,
            depth: (data >> 48) as i8,
            bound: match data >> 56 {
                0 => Bound::Lower,
                1 => Bound::Upper,
                _ => Bound::Exact,
            },
        };
        (entry, tag ^ signature(key, data) <= AGE)
    }

    #[inline(always)]
    fn write(&self, key: u64, entry: Entry) {
        let data = u64::from(entry.best.to_bits())
            | u64::from(entry.value as u16) << 16
            | u64::from(entry.static_eval as u16) << 32
            | u64::from(entry.depth as u8) << 48
            | (entry.bound as u64) << 56;
        self.tag.store(signature(key, data) & !AGE | u64::from(entry.age), Relaxed);
        self.data.store(data, Relaxed);
    }
}

/// The product carries every bit of the data up into the 48 that a tag keeps.
#[inline(always)]
fn signature(key: u64, data: u64) -> u64 {
    key ^ data.wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

#[cfg(test)]
mod tests {
    use loa_core::Game;

    use super::*;

    const KEY: u64 = 0x0123_4567_89ab_cdef;

    fn entry(bound: Bound) -> Entry {
        let best = Game::default().parse_move("c1xa3").unwrap();
        Entry { age: u16::MAX, best, value: -29_990, static_eval: i16::MIN, depth: 127, bound }
    }

    #[test]
    fn an_entry_reads_back_under_its_own_key_alone() {
        let slot = Slot::default();
        assert!(!slot.read(KEY).1);
        for bound in [Bound::Lower, Bound::Upper, Bound::Exact] {
            slot.write(KEY, entry(bound));
            assert_eq!(slot.read(KEY), (entry(bound), true));
            assert!((16..64).all(|bit| !slot.read(KEY ^ 1 << bit).1));
        }
    }

    #[test]
    fn a_slot_that_two_threads_each_wrote_half_of_matches_no_key() {
        for bit in 0..64 {
            let slot = Slot::default();
            slot.write(KEY, entry(Bound::Exact));
            slot.data.fetch_xor(1 << bit, Relaxed);
            assert!(!slot.read(KEY).1, "{bit}");
        }
    }
}
