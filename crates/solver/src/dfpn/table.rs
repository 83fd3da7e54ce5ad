//! The transposition table, which all threads share without locks.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::{entry::Entry, hints, numbers::Numbers};

/// A torn write leaves two words that do not belong together, and so matches no key.
#[derive(Default)]
#[repr(C)]
struct Slot {
    entry: AtomicU64,
    key_xor_entry: AtomicU64,
}

impl Slot {
    /// Its key and its entry.
    #[inline(always)]
    fn load(&self) -> (u64, Entry) {
        let bits = self.entry.load(Relaxed);
        (self.key_xor_entry.load(Relaxed) ^ bits, Entry(bits))
    }

    #[inline(always)]
    fn store(&self, key: u64, Entry(bits): Entry) {
        self.entry.store(bits, Relaxed);
        self.key_xor_entry.store(key ^ bits, Relaxed);
    }
}

/// The slots that a key may take, which fill one cache line.
#[derive(Default)]
#[repr(align(64))]
struct Bucket([Slot; 4]);

/// An entry on its way to a larger table, or to a checkpoint and back.
#[derive(Clone, Copy)]
pub(crate) struct SavedEntry {
    pub(crate) key: u64,
    pub(crate) bits: u64,
}

pub(crate) struct Table {
    buckets: Vec<Bucket>,
    /// Held results depend on who attacks, and on the path by which they were found. Those of
    /// other epochs are ignored.
    epoch: u32,
}

impl Table {
    /// `None` if the machine has not that much memory.
    pub(crate) fn new(bytes: usize) -> Option<Self> {
        let (mut buckets, count) = (Vec::new(), (bytes / size_of::<Bucket>()).max(1));
        buckets.try_reserve_exact(count).ok()?;
        hints::ask_for_huge_pages(buckets.spare_capacity_mut());
        buckets.resize_with(count, Bucket::default);
        Some(Self { buckets, epoch: 0 })
    }

    /// A table of another size with the same entries.
    pub(crate) fn resized(&self, bytes: usize) -> Option<Self> {
        let table = Self { epoch: self.epoch, ..Self::new(bytes)? };
        self.entries(0.0).for_each(|entry| table.restore(entry));
        Some(table)
    }

    pub(crate) fn bytes(&self) -> usize {
        size_of_val(&self.buckets[..])
    }

    pub(crate) fn slots(&self) -> u64 {
        (self.bytes() / size_of::<Slot>()) as u64
    }

    pub(crate) fn begin_epoch(&mut self) {
        self.epoch += 1;
    }

    #[inline(always)]
    fn bucket(&self, key: u64) -> &Bucket {
        &self.buckets[((u128::from(key) * self.buckets.len() as u128) >> 64) as usize]
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, key: u64) {
        loa_core::fast::prefetch(self.bucket(key));
    }

    #[inline(always)]
    fn find(&self, key: u64) -> Option<Entry> {
        let mut slots = self.bucket(key).0.iter().map(Slot::load);
        slots.find_map(|(held, entry)| (held == key).then_some(entry))
    }

    #[inline(always)]
    pub(super) fn probe(&self, key: u64) -> Option<Numbers> {
        self.find(key)?.numbers(self.epoch)
    }

    /// If the mover wins, the last bits of the key of the child by which it does.
    #[inline(always)]
    pub(super) fn winning_hint(&self, key: u64) -> Option<u32> {
        self.find(key)?.winning_hint()
    }

    /// The nodes that have been searched below a position.
    #[inline(always)]
    pub(super) fn work(&self, key: u64) -> f32 {
        self.find(key).map_or(0.0, Entry::work)
    }

    /// Adds `work` to what the position has had, and says whether it is new.
    #[inline(always)]
    pub(super) fn store(&self, key: u64, numbers: Numbers, best_key: u64, work: f32) -> bool {
        let (slot, old) = self.slot_for(key);
        // Another thread may have solved it meanwhile. A win keeps its first height, on which the
        // heights of other wins rest.
        let old_numbers_stand = old
            .and_then(|old| old.numbers(self.epoch))
            .is_some_and(|old| old.is_decisive() || old.is_solved() && !numbers.is_solved());
        if !old_numbers_stand {
            let work = work + old.map_or(0.0, Entry::work);
            slot.store(key, Entry::new(numbers, best_key, work, self.epoch));
        }
        old.is_none()
    }

    /// The key's own slot with its entry, or else the slot of least priority.
    #[inline(always)]
    fn slot_for(&self, key: u64) -> (&Slot, Option<Entry>) {
        let slots = &self.bucket(key).0;
        let (mut victim, mut least) = (&slots[0], f32::INFINITY);
        for slot in slots {
            let (held, entry) = slot.load();
            if held == key {
                return (slot, Some(entry));
            }
            if entry.priority() < least {
                (victim, least) = (slot, entry.priority());
            }
        }
        (victim, None)
    }

    /// The entries of at least this priority, but for the results of other epochs.
    pub(crate) fn entries(&self, least_priority: f32) -> impl Iterator<Item = SavedEntry> {
        let slots = self.buckets.iter().flat_map(|bucket| &bucket.0);
        slots.map(Slot::load).filter_map(move |(key, entry)| {
            let is_kept = entry.priority() >= least_priority && entry.numbers(self.epoch).is_some();
            is_kept.then_some(SavedEntry { key, bits: entry.0 })
        })
    }

    /// Puts back one of `entries`, unless it is so damaged that no search could get past it.
    pub(crate) fn restore(&self, SavedEntry { key, bits }: SavedEntry) {
        let entry = Entry(bits);
        let (slot, _) = self.slot_for(key);
        let (_, occupant) = slot.load();
        if entry.is_sound() && occupant.priority() <= entry.priority() {
            slot.store(key, entry);
        }
    }
}
