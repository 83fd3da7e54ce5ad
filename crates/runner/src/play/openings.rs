//! The positions that games start from.

use std::collections::HashSet;

use loa_core::{Bitboard, Game, Move, Position, Rules};
use rand::{Rng, SeedableRng, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;

use loa_files::{derive_seed, refuse};

use crate::{Result, limits};

/// After this many repeats in a row so few openings are left that listing them beats drawing.
const REPEATS_BEFORE_LISTING: u32 = 32;
/// After this many finished games in a row, the draws are given up.
const MOST_FINISHED_DRAWS: u32 = 100_000;

/// Unfinished games to play on from, numbered from 0. After the last they go round again.
#[derive(Clone, Debug)]
pub struct Openings {
    rules: Rules,
    starts: Vec<Position>,
    moves: Vec<Move>,
    /// For each opening, its entry in `starts` and where its `moves` end.
    index: Vec<(u32, u32)>,
}

impl Openings {
    /// The first `count` openings of `plies` random moves, distinct up to symmetry, or all that
    /// exist. Opening k depends on `seed` but not on `count`.
    pub fn random(
        start: Position,
        rules: Rules,
        plies: u32,
        seed: u64,
        count: u64,
    ) -> Result<Self> {
        if plies > limits::OPENING_PLIES {
            refuse!("an opening may have at most {} plies, not {plies}", limits::OPENING_PLIES);
        }
        let count = count.clamp(1, limits::GAMES_PER_PAIRING / 2) as usize;
        let mut rng = ChaCha8Rng::seed_from_u64(derive_seed(seed, &["openings"], 0));
        let mut openings = Self::empty(rules);
        let root = Game::new(start, rules);
        let mut seen = HashSet::new();
        let (mut repeats, mut finished) = (0, 0);
        while openings.index.len() < count
            && repeats < REPEATS_BEFORE_LISTING
            && finished < MOST_FINISHED_DRAWS
        {
            let Some(game) = draw(&root, plies, &mut rng) else {
                finished += 1;
                continue;
            };
            finished = 0;
            if seen.insert(identity(&game)) {
                openings.push(&start, game.moves());
                repeats = 0;
            } else {
                repeats += 1;
            }
        }
        if repeats == REPEATS_BEFORE_LISTING {
            let mut rest = list_unseen(&root, plies, seen);
            rest.shuffle(&mut rng);
            rest.truncate(count - openings.index.len());
            rest.iter().for_each(|moves| openings.push(&start, moves));
        }
        if openings.index.is_empty() {
            refuse!(
                "every game is over within the opening's {plies} plies, so none is left to play"
            );
        }
        Ok(openings)
    }

    /// A book: these games in this order, each played on under `rules`.
    pub fn book(rules: Rules, games: impl IntoIterator<Item = Game>) -> Result<Self> {
        let mut openings = Self::empty(rules);
        for (number, game) in (1..).zip(games) {
            if number > limits::BOOK_OPENINGS {
                refuse!("a book may hold at most {} openings", limits::BOOK_OPENINGS);
            }
            let replayed = replay(*game.start(), rules, game.moves());
            if replayed.is_none_or(|game| game.outcome().is_some()) {
                refuse!("opening {number} of the book is a finished game under the rules {rules}");
            }
            openings.push(game.start(), game.moves());
        }
        if openings.index.is_empty() {
            refuse!("the book holds no openings");
        }
        Ok(openings)
    }

    /// How many there are before they go round again; at least one.
    pub fn count(&self) -> u64 {
        self.index.len() as u64
    }

    /// Opening `number`, ready to play on from.
    pub fn game(&self, number: u64) -> Game {
        let (start, moves) = self.get(number);
        replay(*start, self.rules, moves).expect("each opening was played when it was added")
    }

    pub(crate) fn get(&self, number: u64) -> (&Position, &[Move]) {
        let place = (number % self.count()) as usize;
        let begin = place.checked_sub(1).map_or(0, |before| self.index[before].1);
        let (start, end) = self.index[place];
        (&self.starts[start as usize], &self.moves[begin as usize..end as usize])
    }

    fn empty(rules: Rules) -> Self {
        Self { rules, starts: Vec::new(), moves: Vec::new(), index: Vec::new() }
    }

    fn push(&mut self, start: &Position, moves: &[Move]) {
        if self.starts.last() != Some(start) {
            self.starts.push(*start);
        }
        self.moves.extend(moves);
        self.index.push((self.starts.len() as u32 - 1, self.moves.len() as u32));
    }
}

/// What symmetric positions share, among those after the same number of plies.
fn identity(game: &Game) -> [Bitboard; 2] {
    let position = game.position().canonical();
    [position.us(), position.them()]
}

fn replay(start: Position, rules: Rules, moves: &[Move]) -> Option<Game> {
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
        let moves = sorted_moves(&game);
        let mv = moves.get(rng.random_range(0..moves.len().max(1) as u32) as usize)?;
        game.play(*mv).ok()?;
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::OpeningSource;

    fn small(plies: u32, seed: u64, count: u64) -> Openings {
        Openings::random(Position::standard(4).unwrap(), Rules::STANDARD, plies, seed, count)
            .unwrap()
    }

    #[test]
    fn every_opening_comes_once_before_they_go_round() {
        let mut games = vec![Game::new(Position::standard(4).unwrap(), Rules::STANDARD)];
        for _ in 0..4 {
            let children = |game: &Game| {
                let after =
                    |&mv| replay(*game.start(), *game.rules(), &[game.moves(), &[mv]].concat());
                game.legal_moves().iter().filter_map(after).collect::<Vec<_>>()
            };
            games =
                games.iter().flat_map(children).filter(|game| game.outcome().is_none()).collect();
        }
        // The known count is up to mirroring, the first four symmetries.
        let mirrored = |game: &Game| {
            let images =
                loa_core::Symmetry::ALL[..4].iter().map(|&s| game.position().transformed(s));
            images.map(|image| [image.us(), image.them()]).min()
        };
        assert_eq!(games.iter().map(mirrored).collect::<HashSet<_>>().len(), 1086);

        let exist: HashSet<_> = games.iter().map(identity).collect();
        let all = small(4, 1, 5000);
        assert_eq!(all.count(), exist.len() as u64);
        assert_eq!((0..all.count()).map(|k| identity(&all.game(k))).collect::<HashSet<_>>(), exist);
        assert_eq!(all.get(all.count() + 5), all.get(5));
        assert_eq!(small(0, 1, 10).count(), 1);
    }

    #[test]
    fn an_opening_depends_on_the_seed_and_not_on_the_count() {
        let all = small(4, 1, 5000);
        for count in [1, 100, 1080] {
            let some = small(4, 1, count);
            assert_eq!(some.count(), count);
            assert!((0..count).all(|k| some.get(k) == all.get(k)));
        }
        assert!((0..10).any(|k| small(4, 2, 10).get(k) != all.get(k)));
    }

    #[test]
    fn openings_that_outlast_every_game_are_refused() {
        let rules = Rules::STANDARD.with("max_plies", "1").unwrap();
        assert!(Openings::random(Position::start(), rules, 1, 0, 1).is_err());
    }

    #[test]
    fn a_stored_book_reads_back() {
        let games = [small(3, 1, 1).game(0), small(0, 1, 1).game(0), Game::default()];
        let lines = games.iter().map(|game| OpeningSource::book_line(game, Position::start()));
        let book = OpeningSource::Book(lines.collect());
        let book = book.openings(Position::start(), Rules::STANDARD, 0, 1).unwrap();
        assert!((0..).zip(&games).all(|(k, game)| book.get(k) == (game.start(), game.moves())));
    }
}
