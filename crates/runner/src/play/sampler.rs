//! Drawing random openings that differ up to symmetry.

use std::collections::HashSet;

use loa_core::{Bitboard, Game, Move, Position, Rules};
use loa_files::derive_seed;
use rand::{Rng, SeedableRng, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;

/// After this many repeats in a row so few openings are left that listing them beats drawing.
const REPEATS_BEFORE_LISTING: u32 = 32;
/// After this many finished games in a row, the draws are given up.
const MOST_FINISHED_DRAWS: u32 = 100_000;

/// The moves of each opening in turn, until none is left.
#[derive(Debug)]
pub(super) struct Sampler {
    root: Game,
    plies: u32,
    rng: ChaCha8Rng,
    seen: HashSet<[Bitboard; 2]>,
    /// All that remain, once drawing has been given up.
    rest: Option<std::vec::IntoIter<Vec<Move>>>,
}

impl Sampler {
    pub(super) fn new(root: Game, plies: u32, seed: u64) -> Self {
        let rng = ChaCha8Rng::seed_from_u64(derive_seed(seed, &["openings"], 0));
        Self { root, plies, rng, seen: HashSet::new(), rest: None }
    }
}

impl Iterator for Sampler {
    type Item = Vec<Move>;

    fn next(&mut self) -> Option<Vec<Move>> {
        let (mut repeats, mut finished) = (0, 0);
        while self.rest.is_none() {
            match draw(&self.root, self.plies, &mut self.rng) {
                Some(game) if self.seen.insert(identity(&game)) => {
                    return Some(game.moves().to_vec());
                }
                Some(_) => (repeats, finished) = (repeats + 1, 0),
                None => finished += 1,
            }
            if repeats == REPEATS_BEFORE_LISTING {
                let mut rest = list_unseen(&self.root, self.plies, std::mem::take(&mut self.seen));
                rest.shuffle(&mut self.rng);
                self.rest = Some(rest.into_iter());
            } else if finished == MOST_FINISHED_DRAWS {
                self.rest = Some(Default::default());
            }
        }
        self.rest.as_mut()?.next()
    }
}

/// What symmetric positions share, among those after the same number of plies.
pub(super) fn identity(game: &Game) -> [Bitboard; 2] {
    let position = game.position().canonical();
    [position.us(), position.them()]
}

pub(super) fn replay(start: Position, rules: Rules, moves: &[Move]) -> Option<Game> {
    let mut game = Game::new(start, rules);
    moves.iter().try_for_each(|&mv| game.play(mv)).ok().map(|()| game)
}

/// Sorted, so that no opening depends on the order in which the move generator works.
fn sorted_moves(game: &Game) -> loa_core::MoveList {
    let mut moves = game.legal_moves();
    moves.sort_unstable();
    moves
}

/// Plays random moves; `None` if that ends the game.
fn draw(root: &Game, plies: u32, rng: &mut ChaCha8Rng) -> Option<Game> {
    let mut game = root.clone();
    for _ in 0..plies {
        let mut moves = game.legal_moves();
        let rank = rng.random_range(0..moves.len().max(1) as u32) as usize;
        moves.first()?;
        // The entry of `sorted_moves`, without the sorting.
        game.play(*moves.select_nth_unstable(rank).1).ok()?;
    }
    game.outcome().is_none().then_some(game)
}

/// A way to each unfinished position after `plies` that is not in `seen`.
fn list_unseen(root: &Game, plies: u32, mut seen: HashSet<[Bitboard; 2]>) -> Vec<Vec<Move>> {
    let mut lines = if plies == 0 { Vec::new() } else { vec![Vec::new()] };
    for ply in 1..=plies {
        let mut reached = if ply == plies { std::mem::take(&mut seen) } else { HashSet::new() };
        let parents = std::mem::take(&mut lines);
        for parent in parents.iter().filter_map(|line| replay(*root.start(), *root.rules(), line)) {
            for &mv in &sorted_moves(&parent) {
                let mut game = parent.clone();
                if game.play(mv).is_ok()
                    && game.outcome().is_none()
                    && reached.insert(identity(&game))
                {
                    lines.push(game.moves().to_vec());
                }
            }
        }
    }
    lines
}
