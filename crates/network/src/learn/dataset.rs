//! The positions that a network learns from.

use loa_core::{Bitboard, Color, Move, Position, Square, Symmetry};

/// Positions with their targets, in about 36 bytes each.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Dataset {
    samples: Vec<Sample>,
    shares: Vec<Share>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Sample {
    us: Bitboard,
    them: Bitboard,
    value: f32,
    /// Where its part of `shares` starts, and its length.
    first_share: usize,
    shares: u8,
    size: u8,
}

/// A move's squares, and its part of the policy in 65,535ths.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Share([u8; 2], u16);

/// One sample, turned by a symmetry.
#[derive(Clone, Copy)]
pub(super) struct Example<'a> {
    sample: Sample,
    shares: &'a [Share],
    symmetry: Symmetry,
}

impl Dataset {
    /// Adds a position, its value to the mover from 0 to 1, and the weights of its good moves.
    /// Without any, it teaches the value alone.
    pub fn push(&mut self, position: &Position, value: f32, policy: &[(Move, f64)]) {
        let total: f64 = policy.iter().map(|&(_, weight)| weight).sum();
        let share = |&(mv, weight): &(Move, f64)| {
            let (origin, target) = mv.squares()?;
            let part = (weight / total * f64::from(u16::MAX)).round() as u16;
            (part > 0).then_some(Share([origin.index() as u8, target.index() as u8], part))
        };
        self.add(position, value, policy.iter().filter_map(share).take(u8::MAX.into()));
    }

    fn add(&mut self, position: &Position, value: f32, shares: impl Iterator<Item = Share>) {
        let first = self.shares.len();
        self.shares.extend(shares);
        self.samples.push(Sample {
            us: position.us(),
            them: position.them(),
            value,
            first_share: first,
            shares: (self.shares.len() - first) as u8,
            size: position.size(),
        });
    }

    /// Adds all of `other`.
    pub fn append(&mut self, other: &Self) {
        let shift = self.shares.len();
        let shifted =
            |sample: &Sample| Sample { first_share: sample.first_share + shift, ..*sample };
        self.samples.extend(other.samples.iter().map(shifted));
        self.shares.extend(&other.shares);
    }

    /// The number of positions.
    pub fn len(&self) -> usize {
        self.samples.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.samples.is_empty()
    }

    pub(super) fn example(&self, index: usize, symmetry: Symmetry) -> Example<'_> {
        let sample = self.samples[index];
        let shares = &self.shares[sample.first_share..][..sample.shares.into()];
        Example { sample, shares, symmetry }
    }

    /// Each position's pieces, value, size and number of moves, then those moves.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(22 * self.len() + 4 * self.shares.len());
        for index in 0..self.len() {
            let Example { sample, shares, .. } = self.example(index, Symmetry::ALL[0]);
            bytes.extend(sample.us.0.to_le_bytes());
            bytes.extend(sample.them.0.to_le_bytes());
            bytes.extend(sample.value.to_le_bytes());
            bytes.extend([sample.size, sample.shares]);
            shares
                .iter()
                .for_each(|share| bytes.extend([share.0, share.1.to_le_bytes()].as_flattened()));
        }
        bytes
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote, unless it is damaged.
    pub fn from_bytes(mut bytes: &[u8]) -> Option<Self> {
        let mut dataset = Self::default();
        while !bytes.is_empty() {
            let (us, rest) = bytes.split_first_chunk()?;
            let (them, rest) = rest.split_first_chunk()?;
            let (value, rest) = rest.split_first_chunk()?;
            let (&[size, count], rest) = rest.split_first_chunk()?;
            let shares;
            (shares, bytes) = rest.split_at_checked(4 * usize::from(count))?;
            let [us, them] = [us, them].map(|bytes| Bitboard(u64::from_le_bytes(*bytes)));
            let share = |&[origin, target, low, high]: &[u8; 4]| {
                Share([origin % 64, target % 64], u16::from_le_bytes([low, high]))
            };
            dataset.add(
                &Position::new(size, us, them, Color::Black).ok()?,
                Some(f32::from_le_bytes(*value)).filter(|value| (0.0..=1.0).contains(value))?,
                shares.as_chunks().0.iter().map(share),
            );
        }
        Some(dataset)
    }
}

impl Example<'_> {
    pub(super) fn position(&self) -> Position {
        let Sample { us, them, size, .. } = self.sample;
        let [us, them] = [us, them].map(|pieces| self.symmetry.apply(pieces, size));
        Position::new(size, us, them, Color::Black).expect("it was a position when it was added")
    }

    pub(super) fn value(&self) -> f32 {
        self.sample.value
    }

    pub(super) fn has_policy(&self) -> bool {
        !self.shares.is_empty()
    }

    /// Each good move's squares, and its probability.
    pub(super) fn policy(&self) -> impl Iterator<Item = (Option<(Square, Square)>, f32)> {
        let image = |index: u8| {
            self.symmetry.apply(Bitboard(1 << index), self.sample.size).into_iter().next()
        };
        self.shares.iter().map(move |&Share([origin, target], part)| {
            (image(origin).zip(image(target)), f32::from(part) / f32::from(u16::MAX))
        })
    }
}
