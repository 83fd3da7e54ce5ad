//! Move categories and their transition probabilities (Winands 2004, ch. 8).
//!
//! A category says whether a move captures, which of five regions it leaves and lands in, and how
//! much nearer it comes to its side's centre of mass. Its transition probability is the share of
//! the positions with such a move in which one was played. Winands counted in masters' games, and
//! did not publish the table. Ours is counted in our own alpha-beta's, by the test below.

use std::sync::LazyLock;

use loa_core::{Move, Position, Square};

/// Corners, edges, and then the rings inward.
const REGIONS: usize = 5;
/// A change in the distance to the centre of mass counts up to this many squares.
const FARTHEST: i32 = 3;
const CHANGES: usize = 2 * FARTHEST as usize + 1;
const CATEGORIES: usize = 2 * REGIONS * REGIONS * CHANGES;

static PROBABILITIES: LazyLock<Vec<f32>> = LazyLock::new(|| {
    let probability = |row: &str| {
        let mut counts = row.rsplit(',').map(|count| count.parse::<f32>().expect("it is a count"));
        let (played, possible) = (counts.next()?, counts.next()?);
        // A category that was seldom possible gets about the chance of an average move.
        Some((played + 1.0) / (possible + 30.0))
    };
    let rows = include_str!("../../weights/move-categories.csv").lines().skip(1);
    let probabilities = Vec::from_iter(rows.filter_map(probability));
    assert_eq!(probabilities.len(), CATEGORIES);
    probabilities
});

/// Sorts one position's moves into categories.
pub(super) struct Classifier {
    last_line: u8,
    centre: Square,
    probabilities: &'static [f32],
}

impl Classifier {
    pub(super) fn new(position: &Position) -> Self {
        let (last_line, centre) = (position.size() - 1, position.us().centre_of_mass());
        Self { last_line, centre, probabilities: &PROBABILITIES }
    }

    #[inline]
    pub(super) fn transition_probability(&self, mv: Move) -> f32 {
        self.category(mv).map_or(1.0, |category| self.probabilities[category])
    }

    /// A pass has none.
    #[inline]
    fn category(&self, mv: Move) -> Option<usize> {
        let (from, to) = mv.squares()?;
        let change = to.distance(self.centre) as i32 - from.distance(self.centre) as i32;
        let change = (change.clamp(-FARTHEST, FARTHEST) + FARTHEST) as usize;
        let origin = usize::from(mv.is_capture()) * REGIONS + self.region(from);
        Some((origin * REGIONS + self.region(to)) * CHANGES + change)
    }

    #[inline]
    fn region(&self, square: Square) -> usize {
        let from_edge = |line: u8| line.min(self.last_line - line);
        match (from_edge(square.file()), from_edge(square.rank())) {
            (0, 0) => 0,
            (file, rank) => 1 + usize::from(file.min(rank)),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use loa_core::Game;
    use rand::{Rng as _, SeedableRng};

    use super::*;
    use crate::{Registry, Rng};

    #[test]
    fn a_step_to_the_centre_is_likelier_than_one_to_a_corner() {
        let game = Game::default();
        let probability = |text: &str| {
            Classifier::new(game.position()).transition_probability(game.parse_move(text).unwrap())
        };
        assert!(probability("b1-b3") > 10.0 * probability("b1-h1"));
    }

    /// `just move-categories` runs this. It plays 1,000 games, each after four random plies.
    #[test]
    #[ignore = "it takes a minute, and writes the table"]
    fn count_the_move_categories() {
        // Decided while compiling, so that the unit tests need not compile every search again.
        if const { option_env!("LOA_WRITE_CATEGORIES").is_none() } {
            panic!("run this with `just move-categories`");
        }
        let spec = "alphabeta:network=default,nodes=5000".parse().unwrap();
        let agent = Registry::builtin().prepare(&spec, "".as_ref()).unwrap();
        let (mut possible, mut played) = ([0; CATEGORIES], [0; CATEGORIES]);
        for seed in 0..1000 {
            let (mut game, mut rng) = (Game::default(), Rng::seed_from_u64(seed));
            for _ in 0..4 {
                game.play(game.pick_move(|count| rng.random_range(0..count))).unwrap();
            }
            let mut player = agent.spawn(rng).unwrap();
            while game.outcome().is_none() {
                let classifier = Classifier::new(game.position());
                let moves = game.legal_moves();
                let present =
                    BTreeSet::from_iter(moves.iter().flat_map(|&mv| classifier.category(mv)));
                present.into_iter().for_each(|category| possible[category] += 1);
                let mv = player.choose(&game, agent.limits()).unwrap().mv;
                classifier.category(mv).into_iter().for_each(|category| played[category] += 1);
                game.play(mv).unwrap();
            }
        }
        let mut table = "captures,from,to,change,possible,played\n".to_owned();
        for category in 0..CATEGORIES {
            let (regions, change) = (category / CHANGES, (category % CHANGES) as i32 - FARTHEST);
            let (origin, to) = (regions / REGIONS, regions % REGIONS);
            let (captures, from) = (origin / REGIONS, origin % REGIONS);
            table += &format!(
                "{captures},{from},{to},{change},{},{}\n",
                possible[category], played[category]
            );
        }
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/weights/move-categories.csv");
        std::fs::write(path, table).unwrap();
    }
}
