//! The positions that a fit learns from, and their files.

use loa_core::{Bitboard, Color, Position, Rules};
use loa_records::PositionRow;

use crate::{
    examples::{ExampleSet, Examples},
    targets::TargetRules,
};

/// The mover's and the other side's pieces, the target, the board's size, and 1 if held out.
const RECORD_BYTES: usize = 8 + 8 + 4 + 1 + 1;

/// A position and what it turned out to be worth to its side to move, from 0 to 1.
///
/// Coefficients are worked out anew on each pass, which takes a twentieth of the memory.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Sample {
    pub(super) us: Bitboard,
    pub(super) them: Bitboard,
    pub(super) size: u8,
    pub(super) target: f32,
}

impl Sample {
    pub(super) fn new(position: &Position, target: f64) -> Self {
        Self {
            us: position.us(),
            them: position.them(),
            size: position.size(),
            target: target as f32,
        }
    }
}

/// The quiet positions of one game, with its result and a `blend` of their scores as their targets.
pub(super) fn samples_of(game: &[PositionRow], rules: &Rules, blend: f64) -> Vec<Sample> {
    let targets = TargetRules::of_results(blend).targets(game);
    let quiet = targets.iter().filter(|target| is_quiet(&target.row.position, rules));
    quiet.map(|target| Sample::new(&target.row.position, target.value)).collect()
}

/// A search never evaluates a position in which a side is about to connect, so none is fitted.
fn is_quiet(position: &Position, rules: &Rules) -> bool {
    position.winning_move(rules).is_none() && position.passed().winning_move(rules).is_none()
}

impl ExampleSet for Vec<Sample> {
    fn count(&self) -> usize {
        self.len()
    }

    fn add_all(&mut self, other: &Self) {
        self.extend_from_slice(other);
    }

    fn encode(examples: &Examples<Self>) -> Vec<u8> {
        let mut bytes = Vec::new();
        for (part, is_held_out) in [(&examples.training, 0), (&examples.validation, 1)] {
            for sample in part {
                bytes.extend(sample.us.0.to_le_bytes());
                bytes.extend(sample.them.0.to_le_bytes());
                bytes.extend(sample.target.to_le_bytes());
                bytes.extend([sample.size, is_held_out]);
            }
        }
        bytes
    }

    fn decode(bytes: &[u8]) -> Option<Examples<Self>> {
        let mut examples = Examples::<Self>::default();
        for record in bytes.chunks(RECORD_BYTES) {
            let (us, rest) = record.split_first_chunk()?;
            let (them, rest) = rest.split_first_chunk()?;
            let (target, &[size, is_held_out]) = rest.split_first_chunk()? else { return None };
            let [us, them] = [us, them].map(|bytes| Bitboard(u64::from_le_bytes(*bytes)));
            let position = Position::new(size, us, them, Color::Black).ok()?;
            let target = Some(f32::from_le_bytes(*target)).filter(|t| (0.0..=1.0).contains(t))?;
            examples.part(is_held_out == 1).push(Sample::new(&position, target.into()));
        }
        Some(examples)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::examples::is_in_share;

    #[test]
    fn whole_games_are_held_out_and_files_read_back() {
        let mut examples = Examples::default();
        for game in 0..20 {
            let sample = Sample::new(&Position::start(), game as f64 / 20.0);
            examples.add_game(&vec![sample; 3], is_in_share(game, 0.25));
        }
        assert_eq!((examples.training.len(), examples.validation.len()), (45, 15));
        assert!(examples.validation.iter().all(|held| !examples.training.contains(held)));
        let bytes = Vec::encode(&examples);
        assert_eq!(Vec::decode(&bytes), Some(examples));
        assert_eq!(Vec::<Sample>::decode(&bytes[1..]), None);
    }
}
