//! What the table keeps of a position, in 64 bits. Checkpoints hold the same bits.
//!
//! | Bits | Field |
//! |---|---|
//! | 48 to 63 | The work done below the node |
//! | 24 to 47 | φ |
//! | 0 to 23 | δ |
//!
//! Each is a positive float without its sign and its last bits. In a solved node one of φ and δ is
//! zero and the other would be infinite, so its field holds a [`Solved`] instead.

use super::numbers::{HELD, MOST, Numbers};

const NUMBER_BITS: u32 = 24;
const WORK_SHIFT: u32 = 2 * NUMBER_BITS;
/// How many of a float's last bits a proof number loses, and how many the work loses.
const NUMBER_BITS_DROPPED: u32 = 31 - NUMBER_BITS;
const WORK_BITS_DROPPED: u32 = 31 - (64 - WORK_SHIFT);

const HELD_FLAG: u32 = 1 << 23;
const WON_FLAG: u32 = 1 << 22;
const HINT_BITS: u32 = 12;
const HEIGHT_BITS: u32 = 10;

/// A win is needed again when the proof is gathered, so it outranks open nodes of like work.
const PRIORITY_OF_WIN: f32 = 4.0;

const fn low_bits(count: u32) -> u32 {
    (1 << count) - 1
}

/// How a node was solved.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Solved {
    /// The attacker fails, by a draw or a repetition that was found in this epoch of the table.
    Held { epoch: u32 },
    /// One side wins within `height` plies. The key of the best child ends in `hint`.
    Won { hint: u32, height: u32 },
}

impl Solved {
    #[inline(always)]
    fn held_in(epoch: u32) -> Self {
        Self::Held { epoch: epoch & (HELD_FLAG - 1) }
    }

    #[inline(always)]
    fn pack(self) -> u32 {
        match self {
            Self::Held { epoch } => HELD_FLAG | epoch,
            Self::Won { hint, height } => WON_FLAG | hint << HEIGHT_BITS | height,
        }
    }

    /// `None` for the field of an empty entry.
    #[inline(always)]
    fn unpack(field: u32) -> Option<Self> {
        if field & HELD_FLAG != 0 {
            Some(Self::held_in(field))
        } else if field & WON_FLAG != 0 {
            let hint = field >> HEIGHT_BITS & low_bits(HINT_BITS);
            Some(Self::Won { hint, height: field & low_bits(HEIGHT_BITS) })
        } else {
            None
        }
    }
}

/// The last bits of a key, which tell a node's best child from most of its others.
#[inline(always)]
pub(super) fn hint_of(key: u64) -> u32 {
    key as u32 & low_bits(HINT_BITS)
}

/// A position's numbers and work. All bits are zero in an empty one.
#[derive(Clone, Copy)]
pub(super) struct Entry(pub(super) u64);

impl Entry {
    #[inline(always)]
    pub(super) fn new(numbers: Numbers, best_key: u64, work: f32, epoch: u32) -> Self {
        let solved = if numbers.height == HELD {
            Solved::held_in(epoch)
        } else {
            let height = u32::from(numbers.height).min(low_bits(HEIGHT_BITS));
            Solved::Won { hint: hint_of(best_key), height }
        };
        let field = |number: f32| {
            if number == f32::INFINITY { solved.pack() } else { pack_number(number) }
        };
        let work = u64::from(work.to_bits() >> WORK_BITS_DROPPED);
        let (phi, delta) = (u64::from(field(numbers.phi)), u64::from(field(numbers.delta)));
        Self(work << WORK_SHIFT | phi << NUMBER_BITS | delta)
    }

    /// The nodes that have been searched below it.
    #[inline(always)]
    pub(super) fn work(self) -> f32 {
        f32::from_bits(((self.0 >> WORK_SHIFT) as u32) << WORK_BITS_DROPPED)
    }

    #[inline(always)]
    fn phi_field(self) -> u32 {
        (self.0 >> NUMBER_BITS) as u32 & low_bits(NUMBER_BITS)
    }

    #[inline(always)]
    fn delta_field(self) -> u32 {
        self.0 as u32 & low_bits(NUMBER_BITS)
    }

    #[inline(always)]
    fn is_open(self) -> bool {
        self.phi_field() != 0 && self.delta_field() != 0
    }

    #[inline(always)]
    fn solved(self) -> Option<Solved> {
        if self.is_open() { None } else { Solved::unpack(self.phi_field() | self.delta_field()) }
    }

    /// `None` if it is empty, or was held in another epoch.
    #[inline(always)]
    pub(super) fn numbers(self, epoch: u32) -> Option<Numbers> {
        let (phi, delta) = (self.phi_field(), self.delta_field());
        if self.is_open() {
            return Some(Numbers::open(unpack_number(phi), unpack_number(delta)));
        }
        match self.solved()? {
            Solved::Won { height, .. } => Some(Numbers::solved(phi == 0, height as u16)),
            held => (held == Solved::held_in(epoch)).then(|| Numbers::solved(phi == 0, HELD)),
        }
    }

    /// If the mover wins, the [hint](hint_of) of the child by which it does.
    #[inline(always)]
    pub(super) fn winning_hint(self) -> Option<u32> {
        match self.solved()? {
            Solved::Won { hint, .. } if self.phi_field() == 0 => Some(hint),
            _ => None,
        }
    }

    /// In a full bucket, the entry with the least priority is replaced.
    #[inline(always)]
    pub(super) fn priority(self) -> f32 {
        let is_won = matches!(self.solved(), Some(Solved::Won { .. }));
        self.work() * if is_won { PRIORITY_OF_WIN } else { 1.0 }
    }

    /// Whether its numbers are finite, as they may not be in a damaged checkpoint.
    pub(super) fn is_sound(self) -> bool {
        let greatest = self.phi_field().max(self.delta_field());
        self.work().is_finite() && (!self.is_open() || greatest <= pack_number(MOST))
    }
}

#[inline(always)]
fn pack_number(number: f32) -> u32 {
    number.to_bits() >> NUMBER_BITS_DROPPED
}

#[inline(always)]
fn unpack_number(field: u32) -> f32 {
    f32::from_bits(field << NUMBER_BITS_DROPPED)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn open_numbers_and_work_lose_only_their_last_bits() {
        let values = [1e-12, 0.04, 1.0, 1.001, 3.3, 12_345.678, 2.5e11, MOST];
        for (phi, delta) in values.into_iter().flat_map(|phi| values.map(|delta| (phi, delta))) {
            let entry = Entry::new(Numbers::open(phi, delta), u64::MAX, phi, 7);
            let read = entry.numbers(8).unwrap();
            assert!(entry.is_sound() && !read.is_solved() && entry.winning_hint().is_none());
            for (read, written, precision) in [
                (read.phi, phi, 65_536.0),
                (read.delta, delta, 65_536.0),
                (entry.work(), phi, 256.0),
            ] {
                assert!(read <= written && written - read < written / precision, "{written}");
            }
        }
    }

    #[test]
    fn a_win_keeps_its_side_height_and_child_in_every_epoch() {
        for (height, kept) in [(0, 0), (1, 1), (1023, 1023), (1024, 1023), (HELD - 1, 1023)] {
            for (key, hint) in [(0, 0), (0xdead_beef, 0xeef), (u64::MAX, 0xfff)] {
                for mover_wins in [true, false] {
                    let entry = Entry::new(Numbers::solved(mover_wins, height), key, 8.0, 1);
                    assert_eq!(entry.numbers(2), Some(Numbers::solved(mover_wins, kept)));
                    assert_eq!(entry.winning_hint(), mover_wins.then_some(hint));
                    assert_eq!(entry.priority(), 32.0);
                }
            }
        }
    }

    #[test]
    fn a_held_result_lasts_for_its_epoch_and_is_never_taken_for_a_win() {
        for epoch in [0, 1, WON_FLAG, HELD_FLAG - 1, HELD_FLAG + 5] {
            for mover_holds in [true, false] {
                let held = Numbers::solved(mover_holds, HELD);
                let entry = Entry::new(held, u64::MAX, 8.0, epoch);
                assert_eq!((entry.numbers(epoch), entry.numbers(epoch + 1)), (Some(held), None));
                assert_eq!((entry.winning_hint(), entry.priority()), (None, 8.0));
            }
        }
        assert_eq!(Entry(0).numbers(0), None);
    }

    #[test]
    fn the_bits_are_those_of_released_checkpoints() {
        assert_eq!(Entry::new(Numbers::open(1.0, 2.0), 0, 4.0, 0).0, 0x8100_7f00_0080_0000);
        assert_eq!(Entry::new(Numbers::solved(true, 5), 0x123, 4.0, 0).0, 0x8100_0000_0044_8c05);
        assert_eq!(Entry::new(Numbers::solved(false, HELD), 0, 4.0, 3).0, 0x8100_8000_0300_0000);
    }
}
