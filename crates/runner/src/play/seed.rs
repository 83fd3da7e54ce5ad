//! Every random stream comes from the master seed by hashing, so none depends on another's length.

use loa_core::Color;
use loa_files::derive_seed;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

/// The seed of the game that `black` and `white` play from opening number `opening`.
pub(crate) fn game_seed(master: u64, [black, white]: [&str; 2], opening: u64) -> u64 {
    derive_seed(master, &["game", black, white], opening)
}

/// The generator of one seat in the game with this seed.
pub(crate) fn seat_rng(game_seed: u64, seat: Color) -> ChaCha8Rng {
    let mut rng = ChaCha8Rng::seed_from_u64(game_seed);
    rng.set_stream(u64::from(seat == Color::White));
    rng
}

#[cfg(test)]
mod tests {
    use rand::RngCore;

    use super::*;

    #[test]
    fn every_input_changes_the_seed() {
        let mut seeds = vec![
            game_seed(1, ["ab", "c"], 0),
            game_seed(2, ["ab", "c"], 0),
            game_seed(1, ["a", "bc"], 0),
            game_seed(1, ["c", "ab"], 0),
            game_seed(1, ["ab", "c"], 1),
        ];
        assert!(seeds.iter().all(|&seed| seed < 1 << 48));
        seeds.sort_unstable();
        seeds.dedup();
        assert_eq!(seeds.len(), 5);
    }

    #[test]
    fn the_seats_have_separate_streams() {
        assert_ne!(seat_rng(7, Color::Black).next_u64(), seat_rng(7, Color::White).next_u64());
    }
}
