//! The transposition table, which all threads share without locks.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::{
    hints,
    numbers::{HELD, MOST, Numbers},
};

/// An entry's data, and its key exclusive-or its data, so that a torn write matches no key.
#[derive(Default)]
struct Slot([AtomicU64; 2]);

impl Slot {
    #[inline(always)]
    fn load(&self) -> (u64, Data) {
        let data = self.0[0].load(Relaxed);
        (self.0[1].load(Relaxed) ^ data, Data(data))
    }
}

#[derive(Default)]
#[repr(align(64))]
struct Bucket([Slot; 4]);

/// The work done below a node in 16 bits, then φ and δ in 24 each: the leading bits of floats.
/// Where one of those two is zero, the other holds the result: `HELD_BIT` and the epoch, or else
/// `WON_BIT`, the last bits of the best child's key, and the height.
#[derive(Clone, Copy)]
struct Data(u64);

const FIELD: u32 = (1 << 24) - 1;
const HELD_BIT: u32 = 1 << 23;
const WON_BIT: u32 = 1 << 22;
const HEIGHTS: u32 = 1 << 10;
const HINTS: u32 = WON_BIT / HEIGHTS;

impl Data {
    #[inline(always)]
    fn new(numbers: Numbers, best_key: u64, work: f32, epoch: u32) -> Self {
        let result = match numbers.height {
            HELD => held_in(epoch),
            height => {
                WON_BIT + best_key as u32 % HINTS * HEIGHTS + u32::from(height).min(HEIGHTS - 1)
            }
        };
        let field =
            |number: f32| if number == f32::INFINITY { result } else { number.to_bits() >> 7 };
        let fields = u64::from(field(numbers.phi)) << 24 | u64::from(field(numbers.delta));
        Self(u64::from(work.to_bits() >> 15) << 48 | fields)
    }

    #[inline(always)]
    fn work(self) -> f32 {
        f32::from_bits(((self.0 >> 48) as u32) << 15)
    }

    #[inline(always)]
    fn fields(self) -> (u32, u32) {
        ((self.0 >> 24) as u32 & FIELD, self.0 as u32 & FIELD)
    }

    /// `None` if it is empty, or was held in another epoch.
    #[inline(always)]
    fn numbers(self, epoch: u32) -> Option<Numbers> {
        let (phi, delta) = self.fields();
        if phi != 0 && delta != 0 {
            Some(Numbers::open(f32::from_bits(phi << 7), f32::from_bits(delta << 7)))
        } else if self.is_decisive() {
            Some(Numbers::solved(phi == 0, ((phi | delta) % HEIGHTS) as u16))
        } else {
            (phi | delta == held_in(epoch)).then(|| Numbers::solved(phi == 0, HELD))
        }
    }

    #[inline(always)]
    fn is_decisive(self) -> bool {
        let (phi, delta) = self.fields();
        (phi == 0 || delta == 0) && (phi | delta) & (HELD_BIT | WON_BIT) == WON_BIT
    }

    /// A win is needed again when the proof is gathered, so it outranks open nodes of like work.
    #[inline(always)]
    fn worth(self) -> f32 {
        self.work() * if self.is_decisive() { 4.0 } else { 1.0 }
    }
}

#[inline(always)]
fn held_in(epoch: u32) -> u32 {
    HELD_BIT + epoch % HELD_BIT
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
    fn find(&self, key: u64) -> Option<Data> {
        self.bucket(key).0.iter().map(Slot::load).find(|&(held, _)| held == key).map(|it| it.1)
    }

    #[inline(always)]
    pub(super) fn probe(&self, key: u64) -> Option<Numbers> {
        self.find(key)?.numbers(self.epoch)
    }

    /// If the mover wins, a test that the winning child's key passes, and few others do.
    #[inline(always)]
    pub(super) fn winning_child(&self, key: u64) -> Option<impl Fn(u64) -> bool> {
        let (phi, result) = self.find(key).filter(|data| data.is_decisive())?.fields();
        (phi == 0).then_some(move |child: u64| child as u32 % HINTS == result / HEIGHTS % HINTS)
    }

    /// The nodes that have been searched below a position.
    #[inline(always)]
    pub(super) fn work(&self, key: u64) -> f32 {
        self.find(key).map_or(0.0, Data::work)
    }

    /// Adds `work` to what the position has had, and says whether it is new.
    #[inline(always)]
    pub(super) fn store(&self, key: u64, numbers: Numbers, best_key: u64, work: f32) -> bool {
        let (slot, old) = self.slot_for(key);
        // Another thread may have solved it meanwhile. A win keeps its first height, on which the
        // heights of other wins rest.
        let stands = |old: Numbers| old.is_decisive() || old.is_solved() && !numbers.is_solved();
        if !old.and_then(|old| old.numbers(self.epoch)).is_some_and(stands) {
            write(
                slot,
                key,
                Data::new(numbers, best_key, work + old.map_or(0.0, Data::work), self.epoch),
            );
        }
        old.is_none()
    }

    /// The key's own slot with its data, or else the one that is worth least.
    #[inline(always)]
    fn slot_for(&self, key: u64) -> (&Slot, Option<Data>) {
        let slots = &self.bucket(key).0;
        let (mut victim, mut least) = (&slots[0], f32::INFINITY);
        for slot in slots {
            let (held, data) = slot.load();
            if held == key {
                return (slot, Some(data));
            } else if data.worth() < least {
                (victim, least) = (slot, data.worth());
            }
        }
        (victim, None)
    }

    /// The keys and data that are worth at least so many nodes, without stale results.
    pub(crate) fn entries(&self, least_worth: f32) -> impl Iterator<Item = [u64; 2]> {
        let entries = self.buckets.iter().flat_map(|bucket| &bucket.0).map(Slot::load);
        let is_kept =
            move |data: Data| data.worth() >= least_worth && data.numbers(self.epoch).is_some();
        entries.filter(move |&(_, data)| is_kept(data)).map(|(key, data)| [key, data.0])
    }

    /// Puts back one of `entries`, unless it is so damaged that no search could get past it.
    pub(crate) fn restore(&self, [key, data]: [u64; 2]) {
        let (slot, (phi, delta)) = (self.slot_for(key).0, Data(data).fields());
        let is_sound = phi == 0 || delta == 0 || phi.max(delta) <= MOST.to_bits() >> 7;
        if is_sound && Data(data).work().is_finite() && slot.load().1.worth() <= Data(data).worth()
        {
            write(slot, key, Data(data));
        }
    }
}

#[inline(always)]
fn write(slot: &Slot, key: u64, data: Data) {
    slot.0[0].store(data.0, Relaxed);
    slot.0[1].store(key ^ data.0, Relaxed);
}
