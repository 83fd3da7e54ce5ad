//! What a game teaches: a value and a policy for each of its positions.

use loa_core::{Move, Position};
use loa_network::Dataset;

use super::plan::Train;

/// A position in which a move was chosen.
pub(super) struct Ply {
    pub(super) position: Position,
    /// The search's expectation for the mover.
    pub(super) score: Option<f64>,
    /// Whether the game went on by the best move. If not, what follows says nothing of this position.
    pub(super) leads_on: bool,
    pub(super) policy: Vec<(Move, u32)>,
}

/// Positions from whole games: no game has some in each part.
#[derive(Default)]
pub(super) struct Examples {
    pub(super) training: Dataset,
    pub(super) validation: Dataset,
}

impl Examples {
    pub(super) fn add_game(&mut self, game: &Dataset, is_held_out: bool) {
        if is_held_out { &mut self.validation } else { &mut self.training }.append(game);
    }

    /// The length of the held-out part, that part, and the rest.
    pub(super) fn to_bytes(&self) -> Vec<u8> {
        let held = self.validation.to_bytes();
        [&(held.len() as u64).to_le_bytes()[..], &held, &self.training.to_bytes()].concat()
    }

    pub(super) fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let (length, rest) = bytes.split_first_chunk()?;
        let (held, rest) = rest.split_at_checked(u64::from_le_bytes(*length).try_into().ok()?)?;
        Some(Self { training: Dataset::from_bytes(rest)?, validation: Dataset::from_bytes(held)? })
    }
}

impl Train {
    /// The examples in a run of consecutive plies, after which the last mover got `result`.
    pub(super) fn examples(&self, plies: &[Ply], result: Option<f64>) -> Dataset {
        let mut dataset = Dataset::default();
        for (ply, target) in plies.iter().rev().zip(self.targets(plies, result)) {
            if let Some(target) = target {
                dataset.push(&ply.position, target as f32, &ply.policy);
            }
        }
        dataset
    }

    /// From the last ply back: the λ-return of the scores, blended with the ply's own.
    fn targets<'a>(
        &'a self,
        plies: &'a [Ply],
        result: Option<f64>,
    ) -> impl Iterator<Item = Option<f64>> {
        plies.iter().rev().scan(result, |future, ply| {
            let later = future.filter(|_| ply.leads_on);
            let back = match (ply.score, later) {
                (Some(score), Some(later)) => Some(score + self.lambda * (later - score)),
                (score, later) => score.or(later),
            };
            *future = back.map(|value| 0.5 - self.discount * (value - 0.5));
            Some(back.map(|back| back + self.blend * (ply.score.unwrap_or(back) - back)))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn targets(plies: &[(Option<f64>, bool)], result: Option<f64>) -> Vec<Option<f64>> {
        let ply = |&(score, leads_on)| Ply {
            position: Position::start(),
            score,
            leads_on,
            policy: Vec::new(),
        };
        let train = Train { lambda: 0.5, blend: 0.25, discount: 1.0, ..Train::default() };
        train.targets(&Vec::from_iter(plies.iter().map(ply)), result).collect()
    }

    #[test]
    fn returns_alternate_sides_and_stop_at_a_random_move() {
        let game = [(Some(0.25), false), (Some(0.5), true), (None, true), (Some(0.5), true)];
        // The last ply's return is 0.75, the one before has no score, and the next is 0.625.
        assert_eq!(targets(&game, Some(1.0)), [0.6875, 0.25, 0.59375, 0.25].map(Some));
        assert_eq!(targets(&[(None, true), (None, true)], Some(0.0)), [Some(0.0), Some(1.0)]);
        assert_eq!(targets(&[(Some(0.5), true), (None, true)], None), [None, Some(0.5)]);
    }
}
