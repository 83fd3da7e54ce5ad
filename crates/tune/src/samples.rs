//! The positions that a fit learns from, and their files.

use loa_core::{Bitboard, Color, Position, Rules};

/// A position and what it turned out to be worth to its side to move, from 0 to 1.
///
/// Coefficients are worked out anew on each pass, which takes a twentieth of the memory.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Sample {
    pub(crate) us: Bitboard,
    pub(crate) them: Bitboard,
    pub(crate) size: u8,
    pub(crate) target: f32,
}

impl Sample {
    pub(crate) fn new(position: &Position, target: f64) -> Self {
        Self {
            us: position.us(),
            them: position.them(),
            size: position.size(),
            target: target as f32,
        }
    }
}

/// Positions from whole games: no game has some in each part.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Samples {
    pub(crate) training: Vec<Sample>,
    pub(crate) validation: Vec<Sample>,
}

/// The mover's and the other side's pieces, the target, the board's size, and 1 if held out.
const RECORD_BYTES: usize = 8 + 8 + 4 + 1 + 1;

/// A search never evaluates a position in which a side is about to connect, so none is fitted.
pub(crate) fn is_quiet(position: &Position, rules: &Rules) -> bool {
    position.winning_move(rules).is_none() && position.passed().winning_move(rules).is_none()
}

pub(crate) fn digest(bytes: &[u8]) -> String {
    loa_files::sha256(bytes).expect("reading from memory cannot fail")
}

/// Whether `number` is in an evenly spread `share` of all numbers.
pub(crate) fn is_in_share(number: u64, share: f64) -> bool {
    let before = |count: u64| (count as f64 * share) as u64;
    before(number + 1) > before(number)
}

impl Samples {
    /// Adds a game's positions. It holds out an evenly spread `share` of the openings, since games
    /// from one opening are alike, or even the same.
    pub(crate) fn add_game(&mut self, opening: u64, share: f64, positions: Vec<Sample>) {
        let is_held = is_in_share(opening, share);
        if is_held { &mut self.validation } else { &mut self.training }.extend(positions);
    }

    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        for (part, is_held) in [(&self.training, 0), (&self.validation, 1)] {
            for sample in part {
                bytes.extend(sample.us.0.to_le_bytes());
                bytes.extend(sample.them.0.to_le_bytes());
                bytes.extend(sample.target.to_le_bytes());
                bytes.extend([sample.size, is_held]);
            }
        }
        bytes
    }

    pub(crate) fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let mut samples = Self::default();
        for record in bytes.chunks(RECORD_BYTES) {
            let (us, rest) = record.split_first_chunk()?;
            let (them, rest) = rest.split_first_chunk()?;
            let (target, &[size, is_held]) = rest.split_first_chunk()? else { return None };
            let [us, them] = [us, them].map(|bytes| Bitboard(u64::from_le_bytes(*bytes)));
            let position = Position::new(size, us, them, Color::Black).ok()?;
            let target = Some(f32::from_le_bytes(*target)).filter(|t| (0.0..=1.0).contains(t))?;
            let part = if is_held == 1 { &mut samples.validation } else { &mut samples.training };
            part.push(Sample::new(&position, target.into()));
        }
        Some(samples)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whole_games_are_held_out_and_files_read_back() {
        let mut samples = Samples::default();
        for game in 0..20 {
            let sample = Sample::new(&Position::start(), game as f64 / 20.0);
            samples.add_game(game, 0.25, vec![sample; 3]);
        }
        assert_eq!((samples.training.len(), samples.validation.len()), (45, 15));
        assert!(samples.validation.iter().all(|held| !samples.training.contains(held)));
        let bytes = samples.to_bytes();
        assert_eq!(Samples::from_bytes(&bytes), Some(samples));
        assert_eq!(Samples::from_bytes(&bytes[1..]), None);
    }
}
