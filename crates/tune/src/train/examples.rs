//! The positions that a network learns from, and their files.

use loa_network::Dataset;
use loa_records::PositionRow;

use crate::{
    examples::{ExampleSet, Examples},
    targets::TargetRules,
};

/// The examples in consecutive rows of one game. They run from the last ply back, and the bytes of
/// every network depend on that order.
pub(super) fn dataset_of(rows: &[PositionRow], rules: &TargetRules) -> Dataset {
    let mut dataset = Dataset::default();
    for target in rules.targets(rows).iter().rev() {
        dataset.push(&target.row.position, target.value as f32, &target.policy());
    }
    dataset
}

impl ExampleSet for Dataset {
    fn count(&self) -> usize {
        self.len()
    }

    fn add_all(&mut self, other: &Self) {
        self.append(other);
    }

    /// The length of the held-out part, that part, and the rest.
    fn encode(examples: &Examples<Self>) -> Vec<u8> {
        let held_out = examples.validation.to_bytes();
        let length = (held_out.len() as u64).to_le_bytes();
        [&length[..], &held_out, &examples.training.to_bytes()].concat()
    }

    fn decode(bytes: &[u8]) -> Option<Examples<Self>> {
        let (length, rest) = bytes.split_first_chunk()?;
        let (held_out, rest) =
            rest.split_at_checked(u64::from_le_bytes(*length).try_into().ok()?)?;
        Some(Examples {
            training: Self::from_bytes(rest)?,
            validation: Self::from_bytes(held_out)?,
        })
    }
}
