//! The positions that games start from.

use std::{
    iter::Take,
    sync::{Arc, Mutex, OnceLock, PoisonError},
};

use loa_core::{Game, Move, Position, Rules};
use loa_files::refuse;

use super::sampler::{Sampler, replay};
use crate::{Result, limits};

/// Random openings are drawn this many at a time, when the first of them is asked for.
const BLOCK: u64 = 4096;

/// Unfinished games to play on from, numbered from 0. After the last they go round again.
#[derive(Clone, Debug)]
pub struct Openings {
    rules: Rules,
    blocks: Arc<[OnceLock<Block>]>,
    /// Fills the blocks in order. A book's are full from the start.
    sampler: Arc<Mutex<Option<Source>>>,
}

type Source = (Position, Take<Sampler>);

#[derive(Debug, Default)]
struct Block {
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
        let wanted = count.clamp(1, limits::GAMES_PER_PAIRING);
        let sampler =
            (start, Sampler::new(Game::new(start, rules), plies, seed).take(wanted as usize));
        let blocks = (0..wanted.div_ceil(BLOCK)).map(|_| OnceLock::new()).collect();
        let openings = Self { rules, blocks, sampler: Arc::new(Mutex::new(Some(sampler))) };
        if openings.find(0).is_none() {
            refuse!(
                "every game is over within the opening's {plies} plies, so none is left to play"
            );
        }
        Ok(openings)
    }

    /// A book: these games in this order, each played on under `rules`.
    pub fn book(rules: Rules, games: impl IntoIterator<Item = Game>) -> Result<Self> {
        let mut blocks: Vec<Block> = Vec::new();
        for (place, game) in (0..).zip(games) {
            if place == limits::BOOK_OPENINGS {
                refuse!("a book may hold at most {} openings", limits::BOOK_OPENINGS);
            }
            if replay(*game.start(), rules, game.moves())
                .is_none_or(|game| game.outcome().is_some())
            {
                refuse!(
                    "opening {} of the book is a finished game under the rules {rules}",
                    place + 1
                );
            }
            blocks.resize_with(place / BLOCK as usize + 1, Block::default);
            blocks[place / BLOCK as usize].push(game.start(), game.moves());
        }
        if blocks.is_empty() {
            refuse!("the book holds no openings");
        }
        Ok(Self {
            rules,
            blocks: blocks.into_iter().map(OnceLock::from).collect(),
            sampler: Arc::default(),
        })
    }

    /// How many there are before they go round again; at least one.
    pub fn count(&self) -> u64 {
        self.count_up_to(u64::MAX)
    }

    /// The same or `most`, whichever is less, without drawing the rest.
    pub(crate) fn count_up_to(&self, most: u64) -> u64 {
        let blocks = (0..most.div_ceil(BLOCK)).map_while(|number| self.block(number));
        blocks.map(|block| block.index.len() as u64).sum::<u64>().min(most)
    }

    /// Opening `number`, ready to play on from.
    pub fn game(&self, number: u64) -> Game {
        let (start, moves) = self.get(number);
        replay(*start, self.rules, moves).expect("each opening was played when it was added")
    }

    pub(crate) fn get(&self, number: u64) -> (&Position, &[Move]) {
        self.find(number)
            .or_else(|| self.find(number % self.count()))
            .expect("there is at least one")
    }

    fn find(&self, number: u64) -> Option<(&Position, &[Move])> {
        let (block, place) = (self.block(number / BLOCK)?, (number % BLOCK) as usize);
        let &(start, end) = block.index.get(place)?;
        let begin = place.checked_sub(1).map_or(0, |before| block.index[before].1);
        Some((&block.starts[start as usize], &block.moves[begin as usize..end as usize]))
    }

    /// `None` past the last opening.
    fn block(&self, number: u64) -> Option<&Block> {
        let wanted = self.blocks.get(number as usize)?;
        if wanted.get().is_none() {
            let mut sampler = self.sampler.lock().unwrap_or_else(PoisonError::into_inner);
            for block in &self.blocks[..=number as usize] {
                block.get_or_init(|| {
                    let mut block = Block::default();
                    if let Some((start, lines)) = sampler.as_mut() {
                        lines.take(BLOCK as usize).for_each(|moves| block.push(start, &moves));
                    }
                    block
                });
            }
            // The positions that it has seen take more memory than the openings do.
            sampler.take_if(|_| number + 1 == self.blocks.len() as u64);
        }
        wanted.get().filter(|block| !block.index.is_empty())
    }
}

impl Block {
    fn push(&mut self, start: &Position, moves: &[Move]) {
        if self.starts.last() != Some(start) {
            self.starts.push(*start);
        }
        self.moves.extend(moves);
        self.index.push((self.starts.len() as u32 - 1, self.moves.len() as u32));
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::{OpeningSource, play::sampler::identity};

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
    fn openings_are_drawn_only_when_asked_for_and_the_same_in_any_order() {
        let many =
            || Openings::random(Position::start(), Rules::STANDARD, 6, 1, 5_000_000).unwrap();
        let (forwards, backwards, numbers) = (many(), many(), [0, BLOCK - 1, BLOCK, 2 * BLOCK + 7]);
        let found: Vec<_> = numbers.iter().rev().map(|&number| backwards.get(number)).collect();
        assert!(numbers.iter().map(|&number| forwards.get(number)).eq(found.into_iter().rev()));
        assert_eq!(forwards.blocks.iter().filter(|block| block.get().is_some()).count(), 3);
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
